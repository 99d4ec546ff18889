package hazards

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

var edgeFloats = []float64{
	0, math.Copysign(0, -1), math.NaN(), 1, -1, math.Inf(1), math.Inf(-1), math.MaxFloat64, math.MaxFloat32, 0.1,
	// Subnormal, or nearly, in one size or the other.
	math.SmallestNonzeroFloat64, -0x3p-1074, 0x1p-1022, math.SmallestNonzeroFloat32, -0x3p-149, 0x1p-126, 0x1p-150,
	// Adding a half and taking the floor gets these wrong.
	0.49999999999999994, -0.5, 2.5, -2.5, -0.25, 1<<52 + 1, 1<<23 + 1, 0.4999999701976776,
	// These make a float32 tie that a later digit breaks.
	0x1p-24, 0x1p-24 + 0x1p-60, 1 + 0x1p-24 + 0x1p-52,
}

// Each becomes a float32 tie if it is rounded to a float64 first.
var roundedTwice = []int64{1<<60 + 1<<36 + 1, -(1<<60 + 1<<36 + 1), 1<<60 + 3<<36 - 1, math.MinInt64 + 1<<39 + 1}

func TestFloats(t *testing.T) {
	check(t, oracle.Case{Plain: floatEdges, Twin: floatEdgesOn, Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
		x, y := everyPair(s, edgeFloats)
		k, _ := everyPair(s, roundedTwice)
		return []any{make([]floatResults, s.N), x, y, k}
	}})
}
