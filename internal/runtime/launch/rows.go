package launch

import (
	"math"
	"unsafe"
)

// A Row is a slice header.
type Row struct {
	Base     unsafe.Pointer
	Len, Cap int
}

// Count returns how many of the row's elements a hop covers.
func (r *Row) Count(hop *Hop) int {
	if hop.Count == ToCap {
		return r.Cap
	}
	return r.Len
}

// adjacent counts the first rows that follow each other in memory, and their bytes.
func adjacent(rows []Row, hop Hop) (n int, bytes uintptr) {
	start := uintptr(rows[0].Base)
	end := start
	for ; n < len(rows) && uintptr(rows[n].Base) == end; n++ {
		end += uintptr(rows[n].Count(&hop)) * hop.ElemSize
	}
	return n, end - start
}

// IsNested reports whether the shape is slices of slices and nothing else, to any depth.
func (s *ViewShape) IsNested() bool {
	size := s.ElemSize
	for _, hop := range s.Hops {
		if size != unsafe.Sizeof(Row{}) || hop.Count >= 0 || hop.Offset != 0 || len(hop.Repeats) > 0 {
			return false
		}
		size = hop.ElemSize
	}
	return len(s.Hops) > 0 && len(s.Hops) < MaxRank
}

// A Table is the headers of some rows. Those of the view itself are at level 0 and start from its Lo.
type Table struct {
	Level int
	// Index leads to the first of the Rows.
	Index [MaxRank]int
	Rows  []Row
}

// Tables visits the tables of a view of rows that are not empty, down to level last. It is Walk for nested
// shapes, and far quicker, because the caller runs along the innermost tables itself.
func (v View) Tables(shape *ViewShape, last int, visit func(Table)) {
	if v.Base != nil && v.Lo < v.Hi {
		Table{Index: [MaxRank]int{v.Lo}, Rows: unsafe.Slice((*Row)(v.Base), v.Hi)[v.Lo:]}.descend(shape, last, visit)
	}
}

func (t Table) descend(shape *ViewShape, last int, visit func(Table)) {
	if visit(t); t.Level == last {
		return
	}
	inner := Table{Level: t.Level + 1, Index: t.Index}
	for i := range t.Rows {
		if n := t.Rows[i].Count(&shape.Hops[t.Level]); n > 0 {
			inner.Rows = unsafe.Slice((*Row)(t.Rows[i].Base), n)
			inner.descend(shape, last, visit)
		}
		inner.Index[t.Level]++
	}
}

// Shortest returns the least length among the slices that a view, flat or nested, has as its elements.
func (v View) Shortest(shape *ViewShape) int {
	least := math.MaxInt
	v.Tables(shape, len(shape.Hops), func(t Table) {
		if t.Level == len(shape.Hops) {
			n := least
			for i := range t.Rows {
				n = min(n, t.Rows[i].Len)
			}
			least = n
		}
	})
	return least
}
