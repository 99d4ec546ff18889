package conformance

import (
	"fmt"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// checkWithFewBinsAndMany gives args a source for the samples, and one for the bins, which do not start at zero.
// The most bins are more than a scratchpad could hold a private copy of.
func checkWithFewBinsAndMany(t *testing.T, plain, twin any, args func(samples, bins *oracle.Source) []any) {
	t.Helper()
	var cases []oracle.Case
	for _, count := range []int{1, 7, 301, 20_001} {
		c := oracle.Case{Plain: plain, Twin: twin, Label: fmt.Sprint(count, " bins"), Sizes: []int{0, 1, 67, 9001}}
		if count > 1000 {
			c.Sizes = []int{9001}
		}
		c.Args = func(s *oracle.Source) []any { return args(s, &oracle.Source{Rand: s.Rand, N: count, M: 3}) }
		cases = append(cases, c)
	}
	oracle.Check(t, cases...)
}

// wildly draws from the whole range of each type.
func wildly[T any](s *oracle.Source) T {
	wild := *s
	wild.Wild = true
	return oracle.Make[T](&wild)
}

func TestAccumulationsOfSums(t *testing.T) {
	checkWithFewBinsAndMany(t, sumsPerBin, sumsPerBinOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Make[tallies](bins), oracle.Indices[int32](s, bins.N), wildly[[]int64](s), floats(s)}
	})
}

func TestAccumulationsOfExtremes(t *testing.T) {
	// Wild floats include NaN and both zeros, whose order min and max define.
	checkWithFewBinsAndMany(t, extremesPerBin, extremesPerBinOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Make[tallies](bins), oracle.Make[tallies](bins), oracle.Indices[int32](s, bins.N), wildly[[]int64](s), wildly[[]float64](s)}
	})
}

func TestAccumulationsByComparison(t *testing.T) {
	checkWithFewBinsAndMany(t, nearestPerBin, nearestPerBinOn, func(s, bins *oracle.Source) []any {
		return []any{wildly[[]float64](bins), wildly[[]float32](bins), oracle.Indices[int32](s, bins.N), wildly[[]float64](s)}
	})
}

func TestAccumulationsOfBits(t *testing.T) {
	checkWithFewBinsAndMany(t, bitsPerBin, bitsPerBinOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Make[tallies](bins), make([]bool, bins.N), oracle.Indices[int32](s, bins.N), wildly[[]int64](s)}
	})
}

func TestAccumulationsAreCompleteForTheNextLoop(t *testing.T) {
	checkWithFewBinsAndMany(t, countsAndTheirTotal, countsAndTheirTotalOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Indices[int32](s, bins.N), bins.N}
	})
}

func TestAccumulationsIntoNestedSlices(t *testing.T) {
	checkWithFewBinsAndMany(t, jointHistogram, jointHistogramOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Make[[][]int32](bins), denseGrid(bins), oracle.Indices[int32](s, bins.N), oracle.Indices[int32](s, bins.M), floats(s)}
	})
}

func TestAccumulationsIntoStructs(t *testing.T) {
	checkWithFewBinsAndMany(t, bondForces, bondForcesOn, func(s, bins *oracle.Source) []any {
		return []any{oracle.Make[[]bondedParticle](bins), oracle.Indices[int32](s, bins.N), oracle.Indices[int32](s, bins.N)}
	})
}

func TestAccumulationsPastTheLastBin(t *testing.T) {
	oracle.Check(t, oracle.Case{Plain: countsAndTheirTotal, Twin: countsAndTheirTotalOn, Panics: true, Sizes: []int{1, 67, 9001},
		Args: func(s *oracle.Source) []any { return []any{oracle.OneBad[int32](s, 2, 9), 9} }})
}
