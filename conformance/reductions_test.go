package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestReductions(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: longhand, Twin: longhandOn, Launches: 1},
		{Plain: bitwise, Twin: bitwiseOn, Wild: true},
		{Plain: extremes, Twin: extremesOn},
		{Plain: extremes, Twin: extremesOn, Label: "wild", Wild: true},
		{Plain: extremes, Twin: extremesOn, Label: "all infinite", Args: func(s *oracle.Source) []any {
			return []any{slices.Repeat([]float64{math.Inf(1)}, s.N), oracle.Make[[]float32](s), oracle.Make[[]int16](s)}
		}},
		{Plain: negativeZeros, Twin: negativeZerosOn},
		{Plain: logical, Twin: logicalOn},
		{Plain: positions, Twin: positionsOn},
		{Plain: positions, Twin: positionsOn, Label: "wild", Wild: true},
		{Plain: positionInGrid, Twin: positionInGridOn, Launches: 1},
		{Plain: positionFromPlainLoop, Twin: positionFromPlainLoopOn},
		{Plain: intoLocalStruct, Twin: intoLocalStructOn},
		{Plain: intoPointer, Twin: intoPointerOn},
		{Plain: intoElement, Twin: intoElementOn},
		{Plain: narrowRanges, Twin: narrowRangesOn, Wild: true},
	}...)
}

func TestAccumulations(t *testing.T) {
	strided := func(stride, width int) oracle.Case {
		return oracle.Case{Plain: stridedUpdate, Twin: stridedUpdateOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{floats(s), floats(s), stride, width}
		}}
	}
	oracle.Check(t,
		oracle.Case{Plain: histogram, Twin: histogramOn, Launches: 1},
		oracle.Case{Plain: assemble, Twin: assembleOn},
		oracle.Case{Plain: bestPerBin, Twin: bestPerBinOn, OnHost: true},
		oracle.Case{Plain: rowAndColumnSums, Twin: rowAndColumnSumsOn, Args: func(s *oracle.Source) []any {
			return []any{floats(s), make([]float64, s.M), oracle.Make[[][]float64](s)}
		}},
		strided(8, 8), strided(3, 8), strided(0, 5),
	)
}

func TestRanges(t *testing.T) {
	between := func(lo, hi int64) oracle.Case {
		return oracle.Case{Plain: longRange, Twin: longRangeOn, Sizes: []int{1}, Args: func(*oracle.Source) []any { return []any{lo, hi} }}
	}
	oracle.Check(t, between(-70, 1000), between(5, -5), between(math.MaxInt64, math.MinInt64),
		between(math.MaxInt64-999, math.MaxInt64), between(math.MinInt64, math.MinInt64+999))
}

func TestMoreIterationsThanFitIn32Bits(t *testing.T) {
	if testing.Short() || math.MaxInt == math.MaxInt32 {
		t.Skip("needs a few seconds and a 64-bit int")
	}
	targets := oracle.Targets(t)
	if len(targets) == 0 {
		t.Skip("no device is wanted")
	}
	// Each four consecutive numbers from 0 cancel, which leaves the last.
	const n = 1<<31 + 5
	for _, target := range []oracle.Target{targets[0], targets[len(targets)-1]} {
		if count, xor, err := longRangeOn(t.Context(), target.Device, 0, n); count != n || xor != n-1 || err != nil {
			t.Errorf("%s: got %d, %d, %v", target.Name, count, xor, err)
		}
	}
}
