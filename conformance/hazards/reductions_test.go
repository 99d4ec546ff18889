package hazards

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestLonghandReductions(t *testing.T) {
	elements := func(label string, length, k int) oracle.Case {
		return oracle.Case{Plain: longhandElements, Twin: longhandElementsOn, Label: label, Args: func(s *oracle.Source) []any {
			return []any{slices.Repeat([]float64{3}, length), floats(s), floats(s), oracle.Indices[uint8](s, 256), k}
		}}
	}
	check(t, oracle.Case{Plain: longhandScalars, Twin: longhandScalarsOn, Launches: 1},
		oracle.Case{Plain: unusualUpdates, Twin: unusualUpdatesOn, OnHost: true, Args: func(s *oracle.Source) []any {
			return []any{new([4]int), new([4]bool), ints(s)}
		}},
		oracle.Case{Plain: lastThroughPointer, Twin: lastThroughPointerOn},
		elements("three elements", 3, 1), elements("two elements", 3, 0), elements("one element", 1, 0))
}

func TestIdentities(t *testing.T) {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	identities := totals{least: inf, most: -inf, best: inf, sum: negativeZero, at: -1, lastAt: -1, intAt: -1, single: float32(inf),
		smallest: math.MaxInt64, product: 1, and: math.MaxUint16, negative: math.MinInt8, all: true}
	unbeaten := totals{least: -99, most: 99, best: -99, sum: 0.25, at: 7, lastAt: 7, intAt: 7, single: -99,
		smallest: -99, product: 3, largest: math.MaxUint16, and: 0x1234, negative: 5, some: true}
	undefined := totals{least: math.NaN(), most: math.NaN(), best: math.NaN(), sum: math.NaN(), single: float32(math.NaN())}
	c := oracle.Case{Plain: fromAnyStart, Twin: fromAnyStartOn}
	constant := func(label string, start totals, x float64, k int64, use bool) oracle.Case {
		return c.With(label, func(s *oracle.Source) []any {
			return []any{start, slices.Repeat([]float64{x}, s.N), slices.Repeat([]int64{k}, s.N), slices.Repeat([]bool{use}, s.N)}
		})
	}
	from := func(label string, start totals) oracle.Case {
		return c.With(label, func(s *oracle.Source) []any {
			return []any{start, floats(s), oracle.Make[[]int64](s), oracle.Make[[]bool](s)}
		})
	}
	check(t, c.With("from a random start", nil), from("from a start that wins", unbeaten), from("from NaN", undefined),
		constant("all the identity", identities, inf, math.MaxInt64, true),
		constant("all negative zero", identities, negativeZero, 0, true),
		constant("all equal to the start", unbeaten, -99, -99, true),
		constant("all skipped", identities, 1, 1, false))
}

// inexactResults are those of each kind of float reduction on one input.
type inexactResults struct {
	sum, product, ofRows float64
	single               float32
	both                 complex128
}

func TestSumsThatDifferBetweenRuns(t *testing.T) {
	const width = 67
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	targets := oracle.Targets(t)
	for _, n := range sizes {
		values := inexact(&oracle.Source{Rand: rand.New(rand.NewPCG(1, 2)), N: n})
		// run puts the arrays offset elements into their memory. It returns the results, and the sums of the rows.
		run := func(target oracle.Target, offset int) (r inexactResults, partial []float64) {
			x, y := append(make([]float64, offset), values...)[offset:], make([]float32, n+offset)[offset:]
			for i, v := range x {
				y[i] = float32(v)
			}
			partial = make([]float64, offset+n/width)[offset:]
			var errs [2]error
			r.sum, r.product, r.single, r.both, errs[0] = inexactTotalsOn(t.Context(), target.Device, x, y)
			r.ofRows, errs[1] = inexactRowTotalsOn(t.Context(), target.Device, partial, x, width)
			if err := errors.Join(errs[:]...); err != nil {
				t.Fatalf("%s, size %d: %v", target.Name, n, err)
			}
			return r, partial
		}
		var plain inexactResults
		plain.sum, plain.product, _, _ = inexactTotals(values, make([]float32, n))
		plain.ofRows = inexactRowTotals(make([]float64, n), values, width)
		for _, target := range targets {
			runtime.GOMAXPROCS(1)
			first, firstPartial := run(target, 0)
			if off := math.Abs(first.sum-plain.sum) + math.Abs(first.product-plain.product) + math.Abs(first.ofRows-plain.ofRows); off > 1e-9 || math.IsNaN(off) {
				t.Errorf("%s, size %d: got %+v, want about %+v", target.Name, n, first, plain)
			}
			for offset, threads := range []int{1, 2, 3, 7, 7} {
				runtime.GOMAXPROCS(threads)
				if again, partial := run(target, offset); again != first || !slices.Equal(partial, firstPartial) {
					t.Errorf("%s, size %d: %d threads give %+v or other partial sums, after %+v", target.Name, n, threads, again, first)
				}
			}
		}
	}
}

func TestTwoTeamReductionsInARow(t *testing.T) {
	teams := oracle.Case{Plain: teamReductionsInARow, Twin: teamReductionsInARowOn, Launches: 1, Sizes: fewerSizes}
	check(t, teams.With("of each width", func(s *oracle.Source) []any {
		return []any{make([][4]int, 3), oracle.Make[[][]int32](&oracle.Source{Rand: s.Rand, N: 3, M: s.N})}
	}), oracle.Case{Plain: teams.Plain, Twin: teams.Twin, Label: "in many teams", Sizes: []int{0, 1, 9, 130}})
}
