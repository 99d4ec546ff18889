package spread

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// A span is the bytes from lo up to hi: addresses, or places in an array.
type span struct{ lo, hi int64 }

var everywhere = span{0, 1 << 62}

func spanAt(at, bytes uintptr) span { return span{int64(at), int64(at) + int64(bytes)} }

func (s span) size() int64          { return s.hi - s.lo }
func (s span) isEmpty() bool        { return s.hi <= s.lo }
func (s span) contains(t span) bool { return s.lo <= t.lo && t.hi <= s.hi }
func (s span) within(t span) span   { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }
func (s span) moved(by int64) span  { return span{s.lo + by, s.hi + by} }
func (s span) onHost() gpu.Span     { return gpu.Span{Lo: uintptr(s.lo), Hi: uintptr(s.hi)} }

// spanning returns the least span that contains s and t. An empty one adds nothing.
func (s span) spanning(t span) span {
	if s.isEmpty() {
		return t
	} else if t.isEmpty() {
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}

// bytes returns the memory at s, which an array keeps alive. It may cross from one object to the next.
//
//go:nocheckptr
func (s span) bytes() []byte {
	address := uintptr(s.lo)
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), s.size())
}

// spans are in order, and none is empty or touches the next.
type spans []span

// normal makes spans of list, in its memory.
func normal(list []span) spans {
	byStart := func(a, b span) int { return cmp.Compare(a.lo, b.lo) }
	if !slices.IsSortedFunc(list, byStart) {
		slices.SortFunc(list, byStart)
	}
	out := list[:0]
	for _, s := range list {
		if last := len(out) - 1; last >= 0 && s.lo <= out[last].hi {
			out[last].hi = max(out[last].hi, s.hi)
		} else if !s.isEmpty() {
			out = append(out, s)
		}
	}
	return out
}

// union merges two sets that are in order already.
func union(a, b spans) spans {
	if len(a) == 0 {
		return b
	} else if len(b) == 0 {
		return a
	}
	all := make([]span, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].lo < a[0].lo {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return normal(append(append(all, a...), b...))
}

func (a spans) size() (total int64) {
	for _, s := range a {
		total += s.size()
	}
	return total
}

func (a spans) hull() span {
	if len(a) == 0 {
		return span{}
	}
	return span{a[0].lo, a[len(a)-1].hi}
}

func (a spans) endingAfter(at int64) int {
	return sort.Search(len(a), func(i int) bool { return a[i].hi > at })
}

func (a spans) meets(s span) bool {
	at := a.endingAfter(s.lo)
	return at < len(a) && a[at].lo < s.hi
}

// gapAround returns all that lies between the spans on either side of s, which meets none.
func (a spans) gapAround(s span) span {
	gap, at := everywhere, a.endingAfter(s.lo)
	if at > 0 {
		gap.lo = a[at-1].hi
	}
	if at < len(a) {
		gap.hi = a[at].lo
	}
	return gap
}

func (a spans) minus(b spans) (out spans) {
	for _, s := range a {
		for i := b.endingAfter(s.lo); i < len(b) && b[i].lo < s.hi; i++ {
			if s.lo < b[i].lo {
				out = append(out, span{s.lo, b[i].lo})
			}
			s.lo = b[i].hi
		}
		if !s.isEmpty() {
			out = append(out, s)
		}
	}
	return out
}

func onHost(list []span) []gpu.Span {
	out := make([]gpu.Span, len(list))
	for i, s := range list {
		out[i] = s.onHost()
	}
	return out
}
