package conformance

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestScan(t *testing.T) {
	within := func(label string, dst, src func(n int) int) oracle.Case {
		return oracle.Case{Plain: prefixSums, Twin: prefixSumsOn, Label: label, Sizes: withLarge, Args: func(s *oracle.Source) []any {
			x := slices.Concat(floats(s), floats(s), []float64{1})
			return []any{x[dst(s.N):], x[src(s.N):][:s.N]}
		}}
	}
	start, second, middle := func(int) int { return 0 }, func(int) int { return 1 }, func(n int) int { return n }
	oracle.Check(t, []oracle.Case{
		within("in place", start, start),
		within("up to src", start, middle),
		within("shifted", second, start),
		{Plain: prefixSums, Twin: prefixSumsOn, Label: "short", Panics: true, Args: func(s *oracle.Source) []any {
			return []any{floats(s)[:s.N/2], floats(s)}
		}},
	}...)
}

func TestScanGivesTheSameBitsWhereverItsArraysLie(t *testing.T) {
	x := make([]float64, 150_001)
	for i := range x {
		x[i] = math.Sin(float64(i))
	}
	for _, target := range oracle.Targets(t) {
		apart, inPlace := make([]float64, len(x)), append([]float64{0}, x...)[1:]
		total, err := prefixSumsOn(t.Context(), target.Device, apart, x)
		again, errAgain := prefixSumsOn(t.Context(), target.Device, inPlace, inPlace)
		if err != nil || errAgain != nil || total != again || !slices.Equal(apart, inPlace) {
			t.Errorf("%s: got %v, %v and then %v, %v", target.Name, total, err, again, errAgain)
		}
	}
}

func labelledValues(n int) []labelled {
	vals := make([]labelled, n)
	for i := range vals {
		vals[i] = labelled{fmt.Sprint(i), [2]uint64{uint64(i) + 1, 0}}
	}
	return vals
}

func TestSorts(t *testing.T) {
	// The oracle cuts rows at 37, which leaves merging little to do.
	longRows := func(shortBy int) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any {
			keys, vals := make([][]float64, 3), make([][]int16, 3)
			for i := range keys {
				keys[i], vals[i] = floats(s), oracle.Make[[]int16](s)[min(shortBy, s.N):]
			}
			return []any{keys, vals}
		}
	}
	oracle.Check(t, []oracle.Case{
		{Plain: sortedThroughHelper, Twin: sortedThroughHelperOn, Wild: true, Sizes: withLarge},
		{Plain: sortedThroughHelper, Twin: sortedThroughHelperOn, Label: "short", Sizes: []int{3, 67}, Launches: 2},
		{Plain: library, Twin: libraryOn, Sizes: withLarge},
		{Plain: library, Twin: libraryOn, Label: "short of values", Panics: true, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int](s), floats(s)[:s.N/2]}
		}},
		{Plain: sortLabelled, Twin: sortLabelledOn, OnHost: true, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]uint64](s), labelledValues(s.N + 1)}
		}},
		{Plain: sortLabelled, Twin: sortLabelledOn, OnHost: true, Label: "with keys in the last value", Sizes: []int{2}, Args: func(*oracle.Source) []any {
			vals := labelledValues(2)
			return []any{vals[1].codes[:], vals}
		}},
		{Plain: sortWords, Twin: sortWordsOn, Sizes: []int{4}, Args: func(s *oracle.Source) []any {
			return []any{[]string{"b", "", "ab", "b"}, oracle.Make[[]int](s)}
		}},
		{Plain: algorithmsInside, Twin: algorithmsInsideOn, Wild: true, Launches: 1, Sizes: []int{0, 1, 5, 31, 130, 1031}},
		{Plain: algorithmsInside, Twin: algorithmsInsideOn, Label: "long", Wild: true, Args: longRows(0)},
		{Plain: algorithmsInside, Twin: algorithmsInsideOn, Label: "short of values", Panics: true, Args: longRows(1)},
	}...)
}

func TestCopyAndClear(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: copyAndClear, Twin: copyAndClearOn, Launches: 2, Sizes: withLarge},
		{Plain: copyAndClear, Twin: copyAndClearOn, Label: "sharing", Args: oracle.SharingArguments(copyAndClear)},
		{Plain: copyAndClear, Twin: copyAndClearOn, Label: "up to src", Launches: 2, Args: func(s *oracle.Source) []any {
			x := append(oracle.Make[[]complex64](s), oracle.Make[[]complex64](s)...)
			return []any{x, x[s.N:]}
		}},
		{Plain: copyWithinTemporary, Twin: copyWithinTemporaryOn},
	}...)
}
