package main

// prologue holds the helpers that programs call.
const prologue = `package generated

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/sinter-go/sinter/par"
)

// Every program panics at this size, and at no other.
const failingSize = 29

func failIf(bad bool, site int) {
	if bad {
		panic(fmt.Sprintf("site %d", site))
	}
}

type number interface {
	int | int32 | uint8 | float32 | float64
}

func wrap(i, n int) int { return int(uint(i) % uint(n)) }

func clamp[T number](v, lo, hi T) T {
	if v < lo {
		return lo
	}
	if v > hi {
		return hi
	}
	return v
}

func whole(v float64) int {
	if math.Abs(v) < 1e6 {
		return int(v)
	}
	return 0
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func addTo[T number](dst, src []T) {
	for i := range par.N(min(len(dst), len(src))) {
		dst[i] += src[i]
	}
}

// The compiler cannot see into these.
var (
	digest  = func(x any) int { return int(crc32.ChecksumIEEE(fmt.Append(nil, x)) >> 8) }
	reverse = func(rows [][]float64) { slices.Reverse(rows) }
)
`

const signature = "(a, b, c []float64, f, g []float32, k, m []int, w, x []int32, u, v []uint8, p, q [][]float64, n int) (sum int, least float64, at int, all bool)"

const test = `package generated

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestRandomPrograms(t *testing.T) {
	var cases []oracle.Case
	for _, program := range [][2]any{
%s	} {
		// A loop that may read what it accumulates runs on the host.
		plain := oracle.Case{Plain: program[0], Twin: program[1], Sizes: []int{0, 1, 3, 8, 17, 37, 131}}
		wild, shared, failing := plain, plain, plain
		wild.Label, wild.Wild, wild.Sizes = "wild", true, []int{3, 17, 37}
		shared.Label, shared.Overlaps, shared.Args = "shared", true, oracle.SharingArguments(program[0])
		shared.Sizes = []int{1, 3, 8, 17, 37}
		failing.Label, failing.Panics, failing.Sizes = "failing", true, []int{failingSize}
		cases = append(cases, failing, plain, wild, shared)
	}
	oracle.Check(t, cases...)
}
`
