package conformance

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func floats(s *oracle.Source) []float64 { return oracle.Make[[]float64](s) }

func TestLoopsThatMustFuse(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: chain, Twin: chainOn, Launches: 1},
		{Plain: temporaries, Twin: temporariesOn, Launches: 1},
		{Plain: returnedTemporary, Twin: returnedTemporaryOn, Launches: 1},
		{Plain: carriedTemporary, Twin: carriedTemporaryOn, Launches: 3},
		{Plain: planes, Twin: planesOn, Launches: 1},
		{Plain: interior, Twin: interiorOn, Launches: 1},
		{Plain: resliced, Twin: reslicedOn, Launches: 1},
		{Plain: streamChain, Twin: streamChainOn, Launches: 1},
		{Plain: polynomial, Twin: polynomialOn, Launches: 1},
	}...)
}

func TestLoopsThatMustNotFuse(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: normalise, Twin: normaliseOn, Launches: 2},
		{Plain: readsNeighbour, Twin: readsNeighbourOn, Launches: 2},
		{Plain: readsMirror, Twin: readsMirrorOn, Launches: 2},
		{Plain: overwritesNeighbour, Twin: overwritesNeighbourOn, Launches: 2},
		{Plain: hiddenWrites, Twin: hiddenWritesOn, Launches: 2},
		{Plain: writeBetween, Twin: writeBetweenOn, Launches: 2},
		{Plain: scalarsBetween, Twin: scalarsBetweenOn},
		{Plain: shrinkingProducer, Twin: shrinkingProducerOn},
		{Plain: freshEachStep, Twin: freshEachStepOn},
		{Plain: staleElement, Twin: staleElementOn},
		{Plain: chain, Twin: chainOn, Label: "with unequal lengths", Args: func(s *oracle.Source) []any {
			x, y, z := append(floats(s), 1, 2), floats(s), floats(s)
			return []any{x, y, z, 0.5}
		}, Launches: 4},
		{Plain: temporaries, Twin: temporariesOn, Label: "with unequal lengths", Args: func(s *oracle.Source) []any {
			return []any{append(floats(s), 1), floats(s)}
		}},
	}...)
}

func TestOverlappingArguments(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: chain, Twin: chainOn, Label: "thrice the same", Args: func(s *oracle.Source) []any {
			x := floats(s)
			return []any{x, x, x, 0.5}
		}},
		{Plain: streamChain, Twin: streamChainOn, Label: "twice the same", Args: func(s *oracle.Source) []any {
			x := floats(s)
			return []any{floats(s), x, x}
		}},
		{Plain: streamChain, Twin: streamChainOn, Label: "first and last the same", Args: func(s *oracle.Source) []any {
			x := floats(s)
			return []any{x, floats(s), x}
		}},
		{Plain: chain, Twin: chainOn, Label: "shifted", Overlaps: true, Args: func(s *oracle.Source) []any {
			x := append(floats(s), 1)
			return []any{x[:s.N], x[1:], floats(s), 0.5}
		}, Tolerance: 1e-12},
		{Plain: chain, Twin: chainOn, Label: "adjacent", Launches: 1, Args: func(s *oracle.Source) []any {
			x := append(floats(s), floats(s)...)
			return []any{x[:s.N], x[s.N:], floats(s), 0.5}
		}},
		{Plain: readsNeighbour, Twin: readsNeighbourOn, Overlaps: true, Args: func(s *oracle.Source) []any {
			x := floats(s)
			return []any{floats(s), x, x}
		}},
		{Plain: (*pair).smooth, Twin: (*pair).smoothOn, Overlaps: true, Args: func(s *oracle.Source) []any {
			x := floats(s)
			return []any{&pair{x, x}}
		}},
		{Plain: (*pair).smooth, Twin: (*pair).smoothOn, Label: "apart", Launches: 1},
		{Plain: shiftInside, Twin: shiftInsideOn, Overlaps: true},
		{Plain: intoElement, Twin: intoElementOn, Overlaps: true, Args: func(s *oracle.Source) []any {
			x := append(floats(s), 1)
			return []any{x[len(x)/2:], x}
		}},
		{Plain: scalarsBetween, Twin: scalarsBetweenOn, Overlaps: true, Tolerance: 1e-12, Args: func(s *oracle.Source) []any {
			y := append(floats(s), 1)
			return []any{append(floats(s), 1), y, &y[0]}
		}},
	}...)
}

func TestOrderThatOnlyRunTimeShows(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: halves, Twin: halvesOn, Launches: 1},
		{Plain: divideByElement, Twin: divideByElementOn, Label: "outside", Args: func(s *oracle.Source) []any {
			return []any{floats(s), s.N/3 + 1, s.N / 3}
		}},
		{Plain: divideByElement, Twin: divideByElementOn, Label: "inside", Overlaps: true, Args: func(s *oracle.Source) []any {
			return []any{floats(s), 0, s.N / 3}
		}},
		{Plain: countingSort, Twin: countingSortOn, OnHost: true, Args: func(s *oracle.Source) []any {
			return []any{make([]int, 2*s.N), []int{0, s.N}, oracle.Make[[]int](s)}
		}},
	}...)
}
