package launch

import "unsafe"

// A View is an array that a launch uses. Its footprint is elements Lo up to Hi from Base,
// or, when its shape has hops, the arrays that those elements lead to.
type View struct {
	Base   unsafe.Pointer
	Lo, Hi int
}

// A ViewShape is the part of a view that is known at compile time.
type ViewShape struct {
	ElemSize uintptr
	Hops     []Hop
	// Updated is set if the elements are read as well as Written.
	Written, Updated bool
	// Views with the same non-zero Class are used at the same element by each iteration,
	// so they may be one and the same array.
	Class int
	// Idle is set if only host code around the kernel uses the view.
	Idle bool
	// Mixed is nil if the elements at the end of the hops are numbers of one type and nothing else.
	Mixed *Mixed
	// Lookups, unless 0, counts the loads that a point makes, at indices that follow no stride. A GPU can make those in the memory of others.
	Lookups int
	// Unit is the size of the narrowest scalar that is written, or 0 if copies of the view that have been written apart cannot be merged.
	Unit uintptr
	// Accumulator is set if the kernel only accumulates into the view, and Private if it lets each thread have a copy.
	Accumulator *Accumulator
	Private     bool
}

// LeafSize returns the size of the elements at the end of the hops.
func (s *ViewShape) LeafSize() uintptr {
	if len(s.Hops) > 0 {
		return s.Hops[len(s.Hops)-1].ElemSize
	}
	return s.ElemSize
}

// Mixed describes elements that may have padding or Pointers, neither of which means anything in another process.
type Mixed struct {
	Pointers bool
	// Each of the Numbers has the place of a Hop, and is its ElemSize long.
	Numbers []Hop
}

// An Accumulator merges copies of a view that have been updated apart.
// Its functions take a length in bytes.
type Accumulator struct {
	// Settles is set for an operation such as a minimum, which soon leaves most elements as they are.
	Settles bool
	// Fill makes a copy that would change nothing.
	Fill  func(at unsafe.Pointer, bytes uintptr)
	Merge func(into, from unsafe.Pointer, bytes uintptr)
}

// A Hop follows the slices or pointers held in each element of an array.
type Hop struct {
	// Offset is where the first one lies in the element, and Repeats are the fixed arrays around it.
	Offset  uintptr
	Repeats []Repeat
	// Count is the number of elements behind a pointer, or ToLen or ToCap for a slice.
	Count    int
	ElemSize uintptr
}

// Counts that a Hop reads from the slice header.
const (
	ToLen = -1
	ToCap = -2
)

// A Repeat is one dimension of a fixed array.
type Repeat struct {
	Count  int
	Stride uintptr
}

// A Piece is one array that a view leads to.
type Piece struct {
	// Hops counts those that led here. The footprint is the pieces behind all of them.
	Hops  int
	Base  unsafe.Pointer
	Bytes uintptr
	// Holder is the pointer or slice header that was followed last, and HolderWords how much of it was used.
	Holder      unsafe.Pointer
	HolderWords int
}

// Walk visits the view's own elements and then each array behind them, also those that are nil or empty.
func (v View) Walk(shape *ViewShape, visit func(Piece)) {
	if v.Base != nil && v.Lo < v.Hi {
		first := unsafe.Add(v.Base, uintptr(v.Lo)*shape.ElemSize)
		walk(Piece{Base: first}, v.Hi-v.Lo, shape.ElemSize, shape.Hops, visit)
	}
}

// EachPiece visits all the memory of a launch's views, and says which of it the kernel may write.
func (l *Launch) EachPiece(visit func(p Piece, written bool)) {
	for i, v := range l.Views {
		shape := &l.Kernel.Views[i]
		v.Walk(shape, func(p Piece) { visit(p, shape.Written && p.Hops == len(shape.Hops)) })
	}
}

func walk(p Piece, count int, size uintptr, hops []Hop, visit func(Piece)) {
	if p.Base == nil {
		count = 0
	}
	p.Bytes = uintptr(count) * size
	if visit(p); p.Hops == len(hops) {
		return
	}
	for i := range uintptr(count) {
		follow(p.Hops, unsafe.Add(p.Base, i*size+hops[p.Hops].Offset), hops[p.Hops].Repeats, hops, visit)
	}
}

func follow(depth int, at unsafe.Pointer, repeats []Repeat, hops []Hop, visit func(Piece)) {
	if len(repeats) > 0 {
		for i := range uintptr(repeats[0].Count) {
			follow(depth, unsafe.Add(at, i*repeats[0].Stride), repeats[1:], hops, visit)
		}
		return
	}
	p, count := Piece{Hops: depth + 1, Base: *(*unsafe.Pointer)(at), Holder: at, HolderWords: 1}, hops[depth].Count
	switch count {
	case ToLen:
		// A string's header ends here.
		count, p.HolderWords = *(*int)(unsafe.Add(at, unsafe.Offsetof(Row{}.Len))), 2
	case ToCap:
		count, p.HolderWords = (*Row)(at).Cap, 3
	}
	walk(p, count, hops[depth].ElemSize, hops, visit)
}
