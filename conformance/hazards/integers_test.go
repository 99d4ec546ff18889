package hazards

import (
	"fmt"
	"math"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// everyPair returns N pairs that go through all those of values, and then start again.
func everyPair[T int64 | float64](s *oracle.Source, values []T) (x, y []T) {
	x, y = make([]T, s.N), make([]T, s.N)
	for i := range s.N {
		x[i], y[i] = values[i%len(values)], values[(i+i/len(values))%len(values)]
	}
	return x, y
}

var edgeIntegers = []int64{
	math.MinInt64, -1, math.MaxInt64, 0, 1, math.MinInt64 + 1, math.MinInt32, math.MaxInt32, math.MaxUint32, 1 << 32, 1<<32 + 1,
	-128, 127, 255, 256, 65535, 7, 8, 31, 32, 63, 64, 65, 0x5555_5555_5555_5555, -0x1234_5678_9abc_def1,
}

func TestIntegers(t *testing.T) {
	cases := []oracle.Case{}
	for _, count := range []uint64{15, 64, 1 << 32} {
		cases = append(cases, oracle.Case{Plain: integerEdges, Twin: integerEdgesOn, Label: fmt.Sprint("count ", count), Sizes: fewerSizes,
			Args: func(s *oracle.Source) []any {
				x, y := everyPair(s, edgeIntegers)
				return []any{make([]integerResults, s.N), x, y, int64(-1), count}
			}})
	}
	shifts := func(label string, odd int8, count int) oracle.Case {
		return oracle.Case{Plain: shiftsBy, Twin: shiftsByOn, Label: label, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int32](s), oracle.OneBad(s, 3, odd), count}
		}}
	}
	check(t, append(cases, shifts("past the width", 32, 1), shifts("all past the width", 1, 32),
		failing(shifts("one negative", math.MinInt8, 1)), failing(shifts("all negative", 1, math.MinInt)))...)
}
