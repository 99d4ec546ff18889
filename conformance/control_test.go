package conformance

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func randomSparse(s *oracle.Source) sparse {
	a := sparse{start: []int32{0}}
	for range s.N {
		for range s.IntN(12) {
			a.column, a.value = append(a.column, int32(s.IntN(s.N))), append(a.value, float64(s.IntN(9)-4))
		}
		a.start = append(a.start, int32(len(a.value)))
	}
	return a
}

func TestControlFlow(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: mandelbrot, Twin: mandelbrotOn},
		{Plain: switches, Twin: switchesOn},
		{Plain: labels, Twin: labelsOn},
		{Plain: uniformExits, Twin: uniformExitsOn},
		{Plain: triangle, Twin: triangleOn},
		{Plain: binarySearch, Twin: binarySearchOn},
		{Plain: wrappingCounter, Twin: wrappingCounterOn},
		{Plain: idleLanes, Twin: idleLanesOn, Args: func(s *oracle.Source) []any {
			return []any{make([]int, s.N), oracle.Make[[]int](s), oracle.Make[[]int](s)[:s.N/3], (*int)(nil)}
		}},
		{Plain: scatter, Twin: scatterOn, Args: func(s *oracle.Source) []any { return []any{floats(s), floats(s), s.Perm(s.N)} }},
		{Plain: sparse.multiply, Twin: sparse.multiplyOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{randomSparse(s), floats(s), floats(s)}
		}},
		{Plain: sparse.scaleRows, Twin: sparse.scaleRowsOn, Args: func(s *oracle.Source) []any {
			return []any{randomSparse(s), floats(s)}
		}},
	}...)
}

func TestIndicesCheckedAhead(t *testing.T) {
	with := func(label string, steps int, panics bool, spoil func(a *sparse, n int32)) oracle.Case {
		return oracle.Case{Plain: sparse.iterate, Twin: sparse.iterateOn, Label: label, Panics: panics, Sizes: []int{9, 130, 1031}, Args: func(s *oracle.Source) []any {
			a := randomSparse(s)
			spoil(&a, int32(s.N))
			return []any{a, floats(s), floats(s), steps}
		}}
	}
	oracle.Check(t,
		with("valid", 3, false, func(*sparse, int32) {}),
		with("too large", 3, true, func(a *sparse, n int32) { a.column[3] = n }),
		with("negative", 3, true, func(a *sparse, _ int32) { a.column[len(a.column)-1] = -1 }),
		with("bad but never used", 3, false, func(a *sparse, _ int32) { a.column = append(a.column, -1) }),
		with("bad but no steps", 0, false, func(a *sparse, n int32) { a.column[3] = n }),
	)
}
