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
	Written  bool
	// Views with the same non-zero Class are used at the same element by each iteration,
	// so they may be one and the same array.
	Class int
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

// A span is a range of addresses in the footprint of one view.
type span struct {
	lo, hi uintptr
	view   int
}

type sliceHeader struct {
	base     unsafe.Pointer
	len, cap int
}

// appendSpans appends the addresses of count elements at base, followed through hops.
func appendSpans(spans []span, view int, base unsafe.Pointer, count int, size uintptr, hops []Hop) []span {
	if base == nil || count <= 0 || size == 0 {
		return spans
	}
	if len(hops) == 0 {
		lo, hi := uintptr(base), uintptr(base)+uintptr(count)*size
		// Dense rows collapse to one span.
		if n := len(spans); n > 0 && spans[n-1].view == view && spans[n-1].hi == lo {
			spans[n-1].hi = hi
			return spans
		}
		return append(spans, span{lo, hi, view})
	}
	for i := range uintptr(count) {
		spans = appendHop(spans, view, unsafe.Add(base, i*size+hops[0].Offset), hops[0].Repeats, hops)
	}
	return spans
}

func appendHop(spans []span, view int, at unsafe.Pointer, repeats []Repeat, hops []Hop) []span {
	if len(repeats) > 0 {
		for i := range uintptr(repeats[0].Count) {
			spans = appendHop(spans, view, unsafe.Add(at, i*repeats[0].Stride), repeats[1:], hops)
		}
		return spans
	}
	count := hops[0].Count
	switch count {
	case ToLen:
		count = *(*int)(unsafe.Add(at, unsafe.Offsetof(sliceHeader{}.len)))
	case ToCap:
		count = (*sliceHeader)(at).cap
	}
	return appendSpans(spans, view, *(*unsafe.Pointer)(at), count, hops[0].ElemSize, hops[1:])
}
