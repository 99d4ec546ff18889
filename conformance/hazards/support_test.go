package hazards

import (
	"runtime"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

var (
	// sizes lie around each vector width. The last is many chunks on any device.
	sizes = []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65, 1031, 20_011}
	// fewerSizes are for the cases that have a row, or many results, for each iteration.
	fewerSizes = sizes[:len(sizes)-1]
)

// check compares on four threads, however few cores there are.
func check(t *testing.T, cases ...oracle.Case) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for i := range cases {
		if cases[i].Sizes == nil {
			cases[i].Sizes = sizes
		}
	}
	oracle.Check(t, cases...)
}

func ints(s *oracle.Source) []int { return oracle.Make[[]int](s) }

func floats(s *oracle.Source) []float64 { return oracle.Make[[]float64](s) }

// intsOf is for a length other than the size under test.
func intsOf(s *oracle.Source, n int) []int { return ints(&oracle.Source{Rand: s.Rand, N: n}) }

// inexact returns numbers whose sums and products are rounded.
func inexact(s *oracle.Source) []float64 {
	x := make([]float64, s.N)
	for i := range x {
		x[i] = s.NormFloat64()
	}
	return x
}

func failing(c oracle.Case) oracle.Case {
	c.Panics, c.ManyFail = true, true
	return c
}

func overlapping(c oracle.Case) oracle.Case {
	c.Overlaps, c.Launches = true, 0
	return c
}
