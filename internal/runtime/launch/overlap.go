package launch

import (
	"cmp"
	"slices"
)

// An OverlapTest finds launches that write memory which they also reach in another way.
// It keeps its buffers between launches; the zero value is ready to use.
type OverlapTest struct {
	spans []span
	reach []uintptr
	// Scattered rows must be sorted, which can cost more than the kernel, so each kernel's
	// last few harmless arrangements are remembered.
	cleared map[*Kernel]*arrangements
	era     uint64
}

// A span is a range of addresses in the footprint of one view.
type span struct {
	lo, hi uintptr
	view   int
}

type arrangements struct {
	recent [4]arrangement
	next   int
	// narrowUntil is the era after the last one in which the whole arrays were found to overlap.
	narrowUntil uint64
}

// An arrangement is the spans of some views. They still are while the test's era is the same.
type arrangement struct {
	spans []span
	views []viewAddress
	era   uint64
	bytes uint64
}

// A viewAddress is a View that does not keep its memory alive.
type viewAddress struct {
	base   uintptr
	lo, hi int
}

func (a viewAddress) hasBaseOf(v View) bool { return a.base == uintptr(v.Base) }

func (a viewAddress) covers(v View) bool {
	return a.hasBaseOf(v) && (v.Hi <= v.Lo || a.lo <= v.Lo && v.Hi <= a.hi)
}

// Rearranged says that slices or pointers in memory may have changed, so that rows must be followed again.
func (o *OverlapTest) Rearranged() { o.era++ }

// fewSpans is the most spans that are compared in pairs.
const fewSpans = 24

// Overlaps reports whether l's written views share memory with its other views, or with themselves.
func (o *OverlapTest) Overlaps(l *Launch) bool {
	if l.Kernel.Rank > 0 && l.Box.Hi[0] <= l.Box.Lo[0] {
		// Nothing runs, and the footprints of a loop with a run-time stride then mean nothing.
		l.Bytes = 0
		return false
	}
	nested := false
	for i := range l.Kernel.Views {
		nested = nested || len(l.Kernel.Views[i].Hops) > 0
	}
	if nested && (o.stillClear(l) || o.wholeIsClear(l) && o.stillClear(l)) {
		return false
	}
	return o.compare(l, nested)
}

func (o *OverlapTest) compare(l *Launch, nested bool) bool {
	o.spans = o.spans[:0]
	for i, v := range l.Views {
		if shape := &l.Kernel.Views[i]; len(shape.Hops) > 0 {
			o.addRows(i, v, shape)
		} else if base := uintptr(v.Base); base != 0 && v.Lo < v.Hi && shape.ElemSize > 0 {
			o.spans = append(o.spans, span{base + uintptr(v.Lo)*shape.ElemSize, base + uintptr(v.Hi)*shape.ElemSize, i})
		}
	}
	l.Bytes = 0
	for _, s := range o.spans {
		l.Bytes += uint64(s.hi - s.lo)
	}
	if nested || len(o.spans) > fewSpans {
		return o.scatteredOverlap(l)
	}
	for i, a := range o.spans {
		for _, b := range o.spans[:i] {
			if a.lo < b.hi && b.lo < a.hi && l.mustBeApart(a.view, b.view) {
				return true
			}
		}
	}
	return false
}

func (o *OverlapTest) addRows(view int, v View, shape *ViewShape) {
	// Dense rows collapse to one span.
	open := span{view: view}
	add := func(lo, hi uintptr) {
		if lo == hi {
			return
		} else if lo != open.hi {
			if open.hi > 0 {
				o.spans = append(o.spans, open)
			}
			open.lo = lo
		}
		open.hi = hi
	}
	if last := len(shape.Hops) - 1; shape.IsNested() {
		v.Tables(shape, last, func(t Table) {
			for rows := t.Rows; t.Level == last && len(rows) > 0; {
				n, bytes := adjacent(rows, shape.Hops[last])
				add(uintptr(rows[0].Base), uintptr(rows[0].Base)+bytes)
				rows = rows[n:]
			}
		})
	} else {
		v.Walk(shape, func(p Piece) {
			if p.Hops == len(shape.Hops) {
				add(uintptr(p.Base), uintptr(p.Base)+p.Bytes)
			}
		})
	}
	if open.hi > 0 {
		o.spans = append(o.spans, open)
	}
}

func (l *Launch) mustBeApart(i, j int) bool {
	a, b := &l.Kernel.Views[i], &l.Kernel.Views[j]
	identical := i != j && a.Class != 0 && a.Class == b.Class && l.Views[i].Base == l.Views[j].Base
	return (a.Written || b.Written) && !identical
}

func (o *OverlapTest) scatteredOverlap(l *Launch) bool {
	// Which views share a base is part of the arrangement.
	footprints := len(o.spans)
	for i, v := range l.Views {
		o.spans = append(o.spans, span{lo: uintptr(v.Base), view: i})
	}
	known := o.arrangementsOf(l.Kernel)
	at := slices.IndexFunc(known.recent[:], func(a arrangement) bool { return slices.Equal(a.spans, o.spans) })
	if at < 0 {
		at = known.next
		slot := &known.recent[at]
		slot.spans, slot.views = append(slot.spans[:0], o.spans...), slot.views[:0]
		if o.sweep(l, o.spans[:footprints]) {
			slot.spans = slot.spans[:0]
			return true
		}
		known.next = (at + 1) % len(known.recent)
	}
	slot := &known.recent[at]
	slot.views, slot.era, slot.bytes = slot.views[:0], o.era, l.Bytes
	for _, v := range l.Views {
		slot.views = append(slot.views, viewAddress{uintptr(v.Base), v.Lo, v.Hi})
	}
	return false
}

func (o *OverlapTest) stillClear(l *Launch) bool {
	known := o.arrangementsOf(l.Kernel)
	for i := range known.recent {
		if a := &known.recent[i]; a.era == o.era && slices.EqualFunc(a.views, l.Views, viewAddress.covers) {
			tested, used := 1.0, 1.0
			for i, v := range l.Views {
				tested, used = tested+float64(max(a.views[i].hi-a.views[i].lo, 0)), used+float64(max(v.Hi-v.Lo, 0))
			}
			l.Bytes = uint64(float64(a.bytes) * used / tested)
			return true
		}
	}
	return false
}

// wholeIsClear tests the whole of each array, once a kernel comes back to other parts of the same ones, as a wavefront does.
func (o *OverlapTest) wholeIsClear(l *Launch) bool {
	known := o.arrangementsOf(l.Kernel)
	if o.era < known.narrowUntil || len(l.Lens) != len(l.Views) || !slices.ContainsFunc(known.recent[:], func(a arrangement) bool {
		return a.era == o.era && slices.EqualFunc(a.views, l.Views, viewAddress.hasBaseOf)
	}) {
		return false
	}
	whole := Launch{Kernel: l.Kernel, Views: slices.Clone(l.Views)}
	for i, n := range l.Lens {
		whole.Views[i].Lo, whole.Views[i].Hi = 0, n
	}
	if o.compare(&whole, true) {
		known.narrowUntil = o.era + 1
	}
	return o.era >= known.narrowUntil
}

func (o *OverlapTest) arrangementsOf(k *Kernel) *arrangements {
	if o.cleared == nil {
		o.cleared = map[*Kernel]*arrangements{}
	}
	if o.cleared[k] == nil {
		o.cleared[k] = new(arrangements)
	}
	return o.cleared[k]
}

// sweep visits spans in address order, tracking how far each view has reached.
func (o *OverlapTest) sweep(l *Launch, spans []span) bool {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	o.reach = append(o.reach[:0], make([]uintptr, len(l.Views))...)
	for _, s := range spans {
		for view, end := range o.reach {
			if end > s.lo && l.mustBeApart(view, s.view) {
				return true
			}
		}
		o.reach[s.view] = max(o.reach[s.view], s.hi)
	}
	return false
}
