package spread

import (
	"sort"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// An array gives each byte of a view a place, which is the same on every rank wherever the rows lie.
// Short rows are padded, so that a place is a formula in the subscripts.
type array struct {
	view  launch.View
	shape *launch.ViewShape
	// grid is nil if the rows are so uneven that they just follow each other.
	grid     *tile.Grid
	extent   span
	segments []segment
	// memory is the addresses of the segments, and tables those of the headers that lead to them.
	memory, tables spans
	bytes          int64
	// rows keeps them alive, so that their addresses go to nothing else.
	rows []unsafe.Pointer
	// trackedAt is the directory's generation when it was last found to have all of the array.
	trackedAt uint64
}

// A segment is memory whose places lie at a fixed distance, address = place + shift.
type segment struct {
	span
	shift int64
}

func (s segment) places() span { return s.moved(-s.shift) }

// maxPlaces is as far as package tile follows a formula.
const maxPlaces = 1 << 45

func newArray(v launch.View, shape *launch.ViewShape) *array {
	a := &array{view: v, shape: shape, grid: new(tile.Grid)}
	switch size := int64(shape.ElemSize); {
	case len(shape.Hops) == 0:
		a.extent = span{int64(v.Lo) * size, int64(v.Hi) * size}
		a.grid.Pitch[0], a.grid.Lo[0], a.grid.Hi[0] = 1, a.extent.lo, a.extent.hi
		a.segments = []segment{{a.extent.moved(int64(uintptr(v.Base))), int64(uintptr(v.Base))}}
	case shape.IsNested():
		a.layOutRows()
	default:
		a.layOutElements()
	}
	a.finish()
	return a
}

// flatArray describes memory that holds only numbers.
func flatArray(base unsafe.Pointer, bytes uintptr) *array {
	return newArray(launch.View{Base: base, Hi: int(bytes)}, &byteShape)
}

var byteShape = launch.ViewShape{ElemSize: 1}

func (a *array) finish() {
	for _, s := range a.segments {
		a.memory, a.bytes = append(a.memory, s.span), a.bytes+s.size()
	}
	a.memory, a.tables = normal(a.memory), normal(a.tables)
	if a.grid == nil {
		a.extent = span{0, a.bytes}
	}
}

// add puts a row at a place, or without a grid after the last.
func (a *array) add(place int64, base unsafe.Pointer, bytes uintptr) {
	if bytes == 0 || base == nil {
		return
	}
	last := len(a.segments) - 1
	if a.rows = append(a.rows, base); a.grid == nil {
		if place = 0; last >= 0 {
			place = a.segments[last].places().hi
		}
	}
	row := segment{spanAt(uintptr(base), bytes), int64(uintptr(base)) - place}
	if last >= 0 && a.segments[last].hi == row.lo && a.segments[last].shift == row.shift {
		a.segments[last].hi = row.hi
	} else {
		a.segments = append(a.segments, row)
	}
}

// setPitches completes a grid whose Depth and inner lengths are known, or gives it up.
func (a *array) setPitches() {
	g, size := a.grid, 1.0
	g.Lo[0], g.Hi[0] = int64(a.view.Lo), int64(a.view.Hi)
	for level := g.Depth; level >= 0; level-- {
		if g.Pitch[level], size = int64(size), size*float64(max(g.Hi[level], 1)); size >= maxPlaces {
			a.grid = nil
			return
		}
	}
	a.extent = span{g.Lo[0] * g.Pitch[0], g.Hi[0] * g.Pitch[0]}
}

func (a *array) layOutRows() {
	g, last := a.grid, len(a.shape.Hops)-1
	a.view.Tables(a.shape, last, func(t launch.Table) {
		a.tables = append(a.tables, spanAt(uintptr(unsafe.Pointer(&t.Rows[0])), uintptr(len(t.Rows))*unsafe.Sizeof(t.Rows[0])))
		for i := range t.Rows {
			g.Hi[t.Level+1] = max(g.Hi[t.Level+1], int64(t.Rows[i].Count(&a.shape.Hops[t.Level])))
		}
	})
	g.Depth, g.Hi[last+1] = last+1, g.Hi[last+1]*int64(a.shape.LeafSize())
	a.setPitches()
	a.view.Tables(a.shape, last, func(t launch.Table) {
		place := int64(0)
		for level := range last + 1 {
			place += g.Pitch[level] * int64(t.Index[level])
		}
		for i := 0; t.Level == last && i < len(t.Rows); i++ {
			a.add(place+int64(i)*g.Pitch[last], t.Rows[i].Base, uintptr(t.Rows[i].Count(&a.shape.Hops[last]))*a.shape.LeafSize())
		}
	})
}

// layOutElements takes all that an element leads to as one row.
func (a *array) layOutElements() {
	g := a.grid
	walk := func(visit func(element int, before int64, p launch.Piece)) {
		for i := a.view.Lo; i < a.view.Hi; i++ {
			before := int64(0)
			launch.View{Base: a.view.Base, Lo: i, Hi: i + 1}.Walk(a.shape, func(p launch.Piece) {
				if visit(i, before, p); p.Hops == len(a.shape.Hops) {
					before += int64(p.Bytes)
				}
			})
		}
	}
	walk(func(_ int, before int64, p launch.Piece) {
		if p.Hops == len(a.shape.Hops) {
			g.Hi[1] = max(g.Hi[1], before+int64(p.Bytes))
		} else {
			a.tables = append(a.tables, spanAt(uintptr(p.Base), p.Bytes))
		}
	})
	g.Depth = 1
	a.setPitches()
	walk(func(element int, before int64, p launch.Piece) {
		if p.Hops == len(a.shape.Hops) {
			a.add(int64(element)*g.Pitch[0]+before, p.Base, p.Bytes)
		}
	})
}

// inOrder visits the memory at some places, in their order.
func (a *array) inOrder(places spans, visit func(segment)) {
	at := 0
	for _, p := range places {
		rest := a.segments[at:]
		at += sort.Search(len(rest), func(i int) bool { return rest[i].places().hi > p.lo })
		for i := at; i < len(a.segments) && a.segments[i].places().lo < p.hi; i++ {
			s := a.segments[i]
			visit(segment{s.within(p.moved(s.shift)), s.shift})
		}
	}
}

// addresses appends the memory at some places to list.
func (a *array) addresses(list []span, places spans) []span {
	a.inOrder(places, func(s segment) { list = append(list, s.span) })
	return list
}

// elementsAt returns the part of the view that leads to some places.
func (a *array) elementsAt(places span) (lo, hi int) {
	if places.isEmpty() {
		return a.view.Lo, a.view.Lo
	} else if a.grid == nil {
		return a.view.Lo, a.view.Hi
	}
	pitch := a.grid.Pitch[0]
	if a.grid.Depth == 0 {
		pitch = int64(a.shape.ElemSize)
	}
	return int(places.lo / pitch), int((places.hi + pitch - 1) / pitch)
}

func (a *array) holdsPointers() bool { return a.shape.Mixed != nil && a.shape.Mixed.Pointers }

// eachNumbers visits the parts of s that are neither pointers nor padding.
func (a *array) eachNumbers(s segment, visit func(span)) {
	if a.shape.Mixed == nil {
		visit(s.span)
		return
	}
	size := int64(a.shape.LeafSize())
	var repeat func(at int64, repeats []launch.Repeat, bytes int64)
	repeat = func(at int64, repeats []launch.Repeat, bytes int64) {
		if len(repeats) > 0 {
			for i := range int64(repeats[0].Count) {
				repeat(at+i*int64(repeats[0].Stride), repeats[1:], bytes)
			}
		} else if part := s.within(span{at, at + bytes}); !part.isEmpty() {
			visit(part)
		}
	}
	for element := s.lo - s.places().lo%size; element < s.hi; element += size {
		for _, n := range a.shape.Mixed.Numbers {
			repeat(element+int64(n.Offset), n.Repeats, int64(n.ElemSize))
		}
	}
}
