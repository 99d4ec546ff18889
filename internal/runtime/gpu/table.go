package gpu

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// A table is mirrors that do not overlap, in address order.
type table []*mirror

func (t table) endingAfter(p uintptr) int {
	return sort.Search(len(t), func(i int) bool { return t[i].Hi > p })
}

// meeting returns the mirrors that overlap s.
func (t table) meeting(s Span) table {
	from := t.endingAfter(s.Lo)
	to := from
	for to < len(t) && t[to].Lo < s.Hi {
		to++
	}
	return t[from:to]
}

// holding returns the mirror that contains s, or nil.
func (t table) holding(s Span) *mirror {
	if met := t.meeting(s); len(met) == 1 && met[0].contains(s) {
		return met[0]
	}
	return nil
}

func (t *table) insert(mirrors ...*mirror) {
	if len(mirrors) == 1 {
		*t = slices.Insert(*t, t.endingAfter(mirrors[0].Lo), mirrors[0])
		return
	}
	*t = append(*t, mirrors...)
	slices.SortFunc(*t, func(a, b *mirror) int { return cmp.Compare(a.Lo, b.Lo) })
}

// drop forgets the mirrors that match, with whatever only the device holds of them.
func (e *Engine) drop(t *table, match func(*mirror) bool) {
	*t = slices.DeleteFunc(*t, func(m *mirror) bool {
		if !match(m) {
			return false
		}
		m.block.release()
		e.version, e.placement = e.version+1, e.placement+1
		return true
	})
}

// A need is host memory that must be in one mirror, and the objects that it consists of.
type need struct {
	Span
	objects []unsafe.Pointer
}

// A space is where one call, or one Keep, finds mirrors: among those that are kept, and then its own.
type space struct {
	*Engine
	own table
}

// holding returns the one mirror of s. There are two where another goroutine has since kept it, or widened a kept mirror over it.
func (sp *space) holding(s Span) *mirror {
	switch {
	case len(sp.kept.meeting(s)) == 0:
		return sp.own.holding(s)
	case len(sp.own.meeting(s)) == 0:
		return sp.kept.holding(s)
	}
	return nil
}

func (sp *space) meeting(s Span) table {
	// The address of an array that became garbage may since have gone to another.
	if slices.ContainsFunc(sp.own.meeting(s), (*mirror).isGarbage) {
		sp.drop(&sp.own, (*mirror).isGarbage)
	}
	if kept := sp.kept.meeting(s); len(kept) > 0 {
		return slices.Concat(sp.own.meeting(s), kept)
	}
	return sp.own.meeting(s)
}

// cover gives each need a mirror with a place on the device. A mirror that is too short grows.
func (sp *space) cover(needs []need) {
	slices.SortFunc(needs, func(a, b need) int { return cmp.Compare(a.Lo, b.Lo) })
	var fresh, homeless []*mirror
	for _, n := range needs {
		last := len(fresh) - 1
		if sp.meeting(n.Span); last < 0 || fresh[last].Hi <= n.Lo {
			if m := sp.holding(n.Span); m != nil {
				if m.used = true; m.block == nil && (homeless == nil || homeless[len(homeless)-1] != m) {
					homeless = append(homeless, m)
				}
				continue
			}
			fresh, last = append(fresh, newMirror(n.objects[0], n.Span, onHost)), last+1
		}
		m := fresh[last]
		m.Hi, m.anchors, m.used = max(m.Hi, n.Hi), append(m.anchors, n.objects...), true
		for before := (Span{}); before != m.Span; {
			before = m.Span
			for _, old := range sp.meeting(m.Span) {
				if m.Hi = max(m.Hi, old.Hi); old.Lo < m.Lo {
					m.Lo, m.base = old.Lo, old.start()
				}
			}
		}
		m.runs[0].end = m.Hi
	}
	if len(fresh)+len(homeless) == 0 {
		return
	}
	sp.drop(&sp.own, (*mirror).isGarbage)
	sp.place(slices.Concat(fresh, homeless))
	sp.adopt(fresh)
}

// packedBytes is the size below which mirrors share a block, and so their transfers.
const packedBytes = 64 << 10

// place gives each mirror a block, or fails and gives none.
func (sp *space) place(mirrors []*mirror) {
	var packed []*mirror
	var total uint64
	pack := func() {
		b := sp.heap.allocate(total)
		b.users, total = len(packed), 0
		for _, m := range packed {
			m.block, m.at = b, b.at+Address(total)+Address(m.Lo%mirrorAlignment)
			total += m.room()
		}
		packed, total = nil, 0
	}
	err := attempt(func() {
		for i, m := range mirrors {
			packed, total = append(packed, m), total+m.room()
			if i == len(mirrors)-1 || m.size() >= packedBytes || mirrors[i+1].size() >= packedBytes || total >= roomySlab {
				pack()
			}
		}
	})
	if err != nil {
		for _, m := range mirrors {
			m.block.release()
			m.block = nil
		}
	}
	must(err)
}

// adopt enters new mirrors in the tables, in place of those that they contain.
func (sp *space) adopt(fresh table) {
	absorbed := map[*mirror]bool{}
	var own, kept table
	for _, m := range fresh {
		for _, old := range sp.meeting(m.Span) {
			sp.absorb(m, old)
			absorbed[old] = true
		}
		if sp.countLazyKeeps(m); m.isKept() {
			kept = append(kept, m)
		} else {
			own = append(own, m)
		}
	}
	for t, added := range map[*table]table{&sp.own: own, &sp.kept: kept} {
		if len(absorbed) > 0 {
			sp.drop(t, func(m *mirror) bool { return absorbed[m] })
		}
		if len(added) > 0 {
			t.insert(added...)
		}
	}
	if len(kept) > 0 {
		sp.surveyKept()
	}
}

func (sp *space) absorb(m, old *mirror) {
	if sp.joinPulls(); old.patches != nil {
		sp.giveBack(table{old}, whole)
	}
	m.anchors, m.temporary = append(append(m.anchors, old.anchors...), old.start()), m.temporary || old.temporary
	sp.transfer.flush()
	for i, r := range old.runs {
		// Where two old mirrors overlap, the one that has more on the device knows best.
		m.change(old.spanOf(i), func(part Span, st state) state {
			if r.holder > st.holder && r.holder != allZero {
				must(sp.driver.Copy(m.address(part.Lo), old.address(part.Lo), part.size()))
			}
			return state{max(st.holder, r.holder), st.keeps + r.keeps}
		})
	}
}
