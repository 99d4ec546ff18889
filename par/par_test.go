package par

import (
	"iter"
	"math"
	"slices"
	"testing"
)

func wantIndices[T Integer](t *testing.T, name string, loop iter.Seq[T], want ...T) {
	t.Helper()
	var got []T
	for i := range loop {
		// Leaving early turns a loop that wraps around into a failure, not a hang.
		if got = append(got, i); len(got) > len(want) {
			break
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s yields %v, want %v", name, got, want)
	}
}

func TestLoopsCountUp(t *testing.T) {
	type cell int16
	wantIndices(t, "N(3)", N(3), 0, 1, 2)
	wantIndices(t, "Range(-2, 2)", Range(-2, 2), -2, -1, 0, 1)
	wantIndices(t, "a named type", N(cell(2)), 0, 1)
}

func TestEmptyLoops(t *testing.T) {
	wantIndices(t, "N(0)", N(0))
	wantIndices(t, "N(-1)", N(-1))
	wantIndices(t, "N(MinInt)", N(math.MinInt))
	wantIndices(t, "Range(4, 4)", Range(4, 4))
	wantIndices(t, "a reversed unsigned range", Range[uint](5, 2))
	wantIndices(t, "Range(MaxInt, MinInt)", Range(math.MaxInt, math.MinInt))
}

func TestLoopsAtTypeLimits(t *testing.T) {
	wantIndices(t, "the top of int8", Range[int8](125, 127), 125, 126)
	wantIndices(t, "the top of uint8", Range[uint8](253, 255), 253, 254)
	wantIndices(t, "the top of int64", Range[int64](math.MaxInt64-1, math.MaxInt64), math.MaxInt64-1)
	wantIndices(t, "the bottom of int64", Range[int64](math.MinInt64, math.MinInt64+1), math.MinInt64)
	wantIndices(t, "the top of uint64", Range[uint64](math.MaxUint64-1, math.MaxUint64), math.MaxUint64-1)
	if n := len(slices.Collect(Range[int8](-128, 127))); n != 255 {
		t.Errorf("a range longer than its type's maximum has %d iterations, want 255", n)
	}
}

func TestLoopRestartsAfterBreak(t *testing.T) {
	loop := N(3)
	for range loop {
		break
	}
	wantIndices(t, "the second use", loop, 0, 1, 2)
}
