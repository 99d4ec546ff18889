package hazards

import (
	"fmt"
	"math"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func TestRanges(t *testing.T) {
	// Bounds are counted from the index that x[0] stands for.
	two := func(label string, origin int, bounds func(n int) [4]int) oracle.Case {
		return oracle.Case{Plain: twoRanges, Twin: twoRangesOn, Label: label, Args: func(s *oracle.Source) []any {
			b := bounds(s.N)
			return []any{ints(s), origin, origin + b[0], origin + b[1], origin + b[2], origin + b[3]}
		}}
	}
	whole := func(n int) [4]int { return [4]int{0, n, 0, n} }
	cases := []oracle.Case{
		two("from 3", 3, whole), two("across 0", -13, whole), two("negative", -100_000, whole), two("from MinInt", math.MinInt, whole),
		two("first reversed", 0, func(n int) [4]int { return [4]int{n, 0, 0, n} }),
		two("both reversed and outside", 0, func(n int) [4]int { return [4]int{n + 9, -9, n + 9, -9} }),
		two("unequal ends", 0, func(n int) [4]int { return [4]int{0, n - 1, 0, n} }),
		two("unequal starts", 0, func(n int) [4]int { return [4]int{0, n, 1, n} }),
		two("equal lengths", 0, func(n int) [4]int { return [4]int{1, n, 0, n - 1} }),
	}
	for _, signs := range [][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		cases = append(cases, oracle.Case{Plain: box, Twin: boxOn, Label: fmt.Sprint(signs), Sizes: fewerSizes,
			Args: func(s *oracle.Source) []any { return []any{-2, -2 + signs[0]*s.M, -7, -7 + signs[1]*s.N} }})
	}
	narrow := oracle.Case{Plain: narrowRanges, Twin: narrowRangesOn}
	check(t, append(cases,
		narrow.With("across the middle", func(s *oracle.Source) []any {
			return []any{int8(-128), int8(min(s.N-128, 127)), 1<<63 - uint64(s.N/2), 1<<63 + uint64(s.N)}
		}),
		narrow.With("reversed", func(s *oracle.Source) []any {
			return []any{int8(127), int8(-128), math.MaxUint64 - uint64(s.N), uint64(s.N)}
		}),
		narrow.With("up to the top", func(s *oracle.Source) []any {
			return []any{int8(127 - s.N%200), int8(127), math.MaxUint64 - uint64(s.N), uint64(math.MaxUint64)}
		}))...)

	t.Run("more than 2^31 iterations", func(t *testing.T) {
		if testing.Short() || math.MaxInt == math.MaxInt32 {
			t.Skip("needs a few seconds and a 64-bit int")
		}
		const n = 1<<31 + 37
		devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
			if sum, err := VastRangeOn(t.Context(), dev, n); sum != n*(n-1)/2 || err != nil {
				t.Errorf("got %d, %v, want %d", sum, err, int64(n*(n-1)/2))
			}
		}, "go", "cpu", "opencl")
	})
}
