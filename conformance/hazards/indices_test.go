package hazards

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestIndices(t *testing.T) {
	stores := func(label string, length int) oracle.Case {
		return oracle.Case{Plain: narrowStores, Twin: narrowStoresOn, Label: label, Overlaps: true, Args: func(s *oracle.Source) []any {
			return []any{intsOf(s, length), uint8(1), uint8(min(s.N, 255)), uint8(250)}
		}}
	}
	// x has room beyond its length.
	strided := func(label string, bounds func(n int) (lo, stride, offset int)) oracle.Case {
		return oracle.Case{Plain: stridedLoad, Twin: stridedLoadOn, Label: label, Args: func(s *oracle.Source) []any {
			lo, stride, offset := bounds(s.N)
			return []any{ints(s), intsOf(s, s.N+9)[:s.N], lo, lo + s.N, stride, offset}
		}}
	}
	loading := func(label string, at [3]uint64) oracle.Case {
		return failing(oracle.Case{Plain: loadAt, Twin: loadAtOn, Label: label, Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
			return []any{ints(s), intsOf(s, 9)[:5], new([4][4]int), oracle.OneBad(s, [3]uint64{4, 3, 1}, at)}
		}})
	}
	cases := []oracle.Case{
		{Plain: narrowIndices, Twin: narrowIndicesOn, Args: func(s *oracle.Source) []any {
			return []any{ints(s), intsOf(s, 600), uint8(250), uint32(math.MaxUint32 - 5)}
		}},
		stores("wraps inside", 600), failing(stores("fails before it wraps", 255)),
		strided("up to MaxInt", func(n int) (int, int, int) { return math.MaxInt - n, 1, n - math.MaxInt }),
		overlapping(strided("wraps to valid indices", func(int) (int, int, int) { return math.MinInt, 1, math.MinInt })),
		failing(strided("offset of MaxInt", func(int) (int, int, int) { return 1, 1, math.MaxInt })),
		failing(strided("both ends valid", func(int) (int, int, int) { return 0, math.MinInt, 0 })),
		failing(strided("inside the capacity", func(int) (int, int, int) { return 0, 1, 1 })),
		failing(strided("backwards past 0", func(n int) (int, int, int) { return 0, -1, n - 2 })),
		loading("inside the capacity", [3]uint64{5, 0, 0}), loading("valid in 32 bits", [3]uint64{1 << 32, 0, 0}),
		loading("negative as an int", [3]uint64{1 << 63, 0, 0}),
		loading("in the next fixed row", [3]uint64{0, 4, 0}), loading("valid in 32 bits of a fixed row", [3]uint64{0, 1<<32 + 1, 0}),
		loading("past a sub-slice", [3]uint64{0, 0, 2}), loading("before a sub-slice", [3]uint64{0, 0, math.MaxUint64}),
		failing(oracle.Case{Plain: addRows, Twin: addRowsOn, Label: "in the next dense row", Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
			return []any{sinter.Make2[int](s.N, s.M+1), sinter.Make2[int](s.N+1, s.M), s.M + 1, []int(nil)}
		}}),
	}
	if beyond := uint64(1) << 32; math.MaxInt > math.MaxInt32 {
		cases = append(cases,
			failing(strided("offset valid in 32 bits", func(int) (int, int, int) { return 0, 1, int(beyond) })),
			failing(strided("stride valid in 32 bits", func(int) (int, int, int) { return 0, int(beyond) + 1, 0 })))
	}
	check(t, cases...)
}
