package trial

import (
	"fmt"
	"math"
	"math/bits"
)

// An Input describes the arguments of one call.
type Input struct {
	// N is the length of slices, and M the least length of a grid's rows.
	N, M int
	// Off makes a program's risky lines fail, unless it is 0.
	Off int
	// Wild draws numbers from their whole range. Ragged allocates rows one by one, and some longer than M.
	Wild, Ragged bool
	// Shared makes arguments overlap, and Uneven makes some slices shorter or longer than N.
	Shared, Uneven bool
}

func (in Input) String() string {
	text := fmt.Sprintf("n=%d m=%d off=%d", in.N, in.M, in.Off)
	for i, set := range []bool{in.Wild, in.Ragged, in.Shared, in.Uneven} {
		if set {
			text += []string{" wild", " ragged", " shared", " uneven"}[i]
		}
	}
	return text
}

// inputs lie around the vector widths. The small ones come first, so that a failure is easy to read.
func inputs(seed uint64) []Input {
	vary := func(limit uint64) int { return int(seed % limit) }
	far := []int{1 << (bits.UintSize / 2), math.MinInt, math.MaxInt, 256, -9}[vary(5)]
	return []Input{
		{N: 0, M: 1},
		{N: 1, M: 2},
		{N: 3, M: 5, Wild: true},
		{N: 4 + vary(5), M: 4, Shared: true},
		{N: 8, M: 3, Ragged: true},
		{N: 9 + vary(7), M: 2, Uneven: true},
		{N: 16, M: 8, Off: 1},
		{N: 17, M: 17, Wild: true, Ragged: true},
		{N: 18 + vary(13), M: 5, Off: -1, Ragged: true},
		{N: 19, M: 3, Off: far},
		{N: 21, M: 7, Off: 2 + vary(19), Wild: true},
		{N: 32, M: 4, Uneven: true, Wild: true},
		{N: 33 + vary(8), M: 6, Shared: true, Wild: true},
		{N: 37, M: 33 + vary(3)},
		{N: 64 + vary(17), M: 9, Wild: true},
		{N: 257 + vary(31), M: 2 + vary(3)},
	}
}
