package gpu

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// An Array is some of the host's memory.
type Array struct {
	Base  unsafe.Pointer
	Bytes uintptr
}

// A Keep is arrays whose mirrors outlast calls.
type Keep struct {
	engine *Engine
	spans  []Span
}

// Keep uploads arrays and leaves them on the device. What is kept already stays as it is.
func (e *Engine) Keep(arrays []Array) (*Keep, error) {
	k, needs := e.newKeep(arrays)
	return k, e.use(func() {
		if e.keepsEnded {
			return
		}
		sp := space{Engine: e}
		sp.cover(needs)
		e.kept.insert(sp.own...)
		e.version++
		k.count(1)
		k.each(e.send)
		e.transfer.flush()
	})
}

// KeepLazily leaves on the device whatever parts of arrays later calls bring there. An engine has Keeps of one kind only.
func (e *Engine) KeepLazily(arrays []Array) (*Keep, error) {
	k, _ := e.newKeep(arrays)
	return k, e.use(func() {
		if !e.keepsEnded {
			e.lazy = append(e.lazy, k)
			k.count(1)
		}
	})
}

// countLazyKeeps is for a new mirror.
func (e *Engine) countLazyKeeps(m *mirror) {
	if len(e.lazy) > 0 {
		m.change(m.Span, func(_ Span, st state) state { return state{holder: st.holder} })
	}
	for _, k := range e.lazy {
		first := sort.Search(len(k.spans), func(i int) bool { return k.spans[i].Hi > m.Lo })
		for i := first; i < len(k.spans) && k.spans[i].Lo < m.Hi; i++ {
			m.change(k.spans[i], func(_ Span, st state) state { return state{st.holder, st.keeps + 1} })
		}
	}
}

func (e *Engine) newKeep(arrays []Array) (*Keep, []need) {
	arrays = slices.Clone(arrays)
	slices.SortFunc(arrays, func(a, b Array) int { return cmp.Compare(uintptr(a.Base), uintptr(b.Base)) })
	k := &Keep{engine: e}
	var needs []need
	for _, a := range arrays {
		s, last := spanAt(a.Base, a.Bytes), len(needs)-1
		if last >= 0 && s.Lo <= needs[last].Hi {
			needs[last] = need{Span{needs[last].Lo, max(needs[last].Hi, s.Hi)}, append(needs[last].objects, a.Base)}
		} else {
			needs = append(needs, need{s, []unsafe.Pointer{a.Base}})
		}
	}
	for _, n := range needs {
		k.spans = append(k.spans, n.Span)
	}
	e.keeps.Add(1)
	return k, needs
}

func (k *Keep) each(visit func(*mirror, Span)) {
	if k.engine.keepsEnded {
		return
	}
	for _, s := range k.spans {
		for _, m := range k.engine.kept.meeting(s) {
			visit(m, s)
		}
	}
}

func (k *Keep) count(by int) {
	k.each(func(m *mirror, s Span) {
		m.change(s, func(_ Span, st state) state { return state{st.holder, st.keeps + by} })
	})
	k.engine.surveyKept()
}

func (e *Engine) surveyKept() {
	e.partlyKept = slices.ContainsFunc(e.kept, func(m *mirror) bool {
		return m.isKept() && slices.ContainsFunc(m.runs, func(r run) bool { return r.keeps == 0 })
	})
}

// Pull brings the host's copies up to date.
func (k *Keep) Pull() error { return k.engine.use(k.pull) }

// PullSome does so for parts of them.
func (k *Keep) PullSome(parts []Array) error {
	some := Keep{engine: k.engine}
	for _, part := range parts {
		some.spans = append(some.spans, spanAt(part.Base, part.Bytes))
	}
	return some.Pull()
}

func (k *Keep) pull() {
	k.each(k.engine.fetch)
	k.engine.transfer.finish()
}

// Push replaces the device's copies with the host's.
func (k *Keep) Push() error {
	e := k.engine
	return e.use(func() {
		k.each(e.outdate)
		k.each(e.send)
		e.transfer.flush()
	})
}

// Release pulls the arrays and frees their place, unless another Keep needs it.
func (k *Keep) Release() error {
	e := k.engine
	defer e.keeps.Add(-1)
	return e.use(func() {
		k.pull()
		k.count(-1)
		e.lazy = slices.DeleteFunc(e.lazy, func(other *Keep) bool { return other == k })
		e.giveBack(e.kept, notKept)
		e.drop(&e.kept, func(m *mirror) bool { return !m.isKept() })
	})
}

// ReleaseAll releases every Keep, and makes later ones do nothing. Calls in progress go on with mirrors of their own.
// It waits for their kernels only if something is kept.
func (e *Engine) ReleaseAll() error {
	if e.keeps.Load() == 0 {
		return nil
	}
	return e.use(func() {
		e.giveBack(e.kept, whole)
		e.drop(&e.kept, func(*mirror) bool { return true })
		e.keepsEnded, e.partlyKept, e.lazy = true, false, nil
	})
}
