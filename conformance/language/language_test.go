package language

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func floats(s *oracle.Source) []float64 { return oracle.Make[[]float64](s) }

// turns returns powers of i, whose products are exact in any order but for the signs of zeros.
func turns[T complex64 | complex128](s *oracle.Source, n int) []T {
	z := make([]T, n)
	for i := range z {
		z[i] = []T{1, 1i, -1, -1i}[s.IntN(4)]
	}
	return z
}

func TestJumpsAndIterators(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: gotosInKernel, Twin: gotosInKernelOn, Launches: 1},
		{Plain: gotosOnHost, Twin: gotosOnHostOn},
		{Plain: iteratorsInKernel, Twin: iteratorsInKernelOn, Launches: 1},
		{Plain: parallelIterators, Twin: parallelIteratorsOn, Launches: 3},
	}...)
}

func TestValues(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: knownInterfaces, Twin: knownInterfacesOn, Launches: 1},
		{Plain: text, Twin: textOn, Launches: 1, Args: func(s *oracle.Source) []any {
			words := make([]string, s.N)
			for i := range words {
				for range s.IntN(4) {
					words[i] += []string{"a", "z", "é", "世", "😀", "\xff", "\xe4\xb8"}[s.IntN(7)]
				}
			}
			return []any{make([][3]int, s.N), words}
		}},
		{Plain: standardLibrary, Twin: standardLibraryOn, Wild: true, Launches: 1},
		{Plain: readsOnlyItsOwn, Twin: readsOnlyItsOwnOn, Launches: 1, Sizes: []int{0, 1, 9, 130}},
		{Plain: functionsInsideThemselves, Twin: functionsInsideThemselvesOn, Launches: 1},
		{Plain: reusedSum, Twin: reusedSumOn, Launches: 1},
		{Plain: absorbingAssignments, Twin: absorbingAssignmentsOn, Launches: 1},
		{Plain: roundedProducts, Twin: roundedProductsOn, Wild: true},
	}...)
	for label, hi := range devicetest.InOrder(map[string]uint64{"overflow": 5, "by zero": 0}) {
		oracle.Check(t, oracle.Case{Plain: wideDivision, Twin: wideDivisionOn, Label: label, Panics: true, Args: func(s *oracle.Source) []any {
			return []any{slices.Repeat([]uint64{hi}, s.N), hi}
		}})
	}
}

func TestComplexProducts(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: complexProducts, Twin: complexProductsOn, Tolerance: 1e-30, Launches: 2, Args: func(s *oracle.Source) []any {
			rows := make([][]complex128, s.N)
			for i := range rows {
				rows[i] = turns[complex128](s, s.M)
			}
			return []any{turns[complex128](s, s.N), turns[complex64](s, s.N), rows}
		}},
		{Plain: complexAccumulations, Twin: complexAccumulationsOn, OnHost: true, Args: func(s *oracle.Source) []any {
			return []any{turns[complex128](s, 3), turns[complex128](s, s.N), oracle.Indices[int](s, 3)}
		}},
	}...)
}

func TestFunctionsWithParLoopsAsValues(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: closuresThroughDefer, Twin: closuresThroughDeferOn, Launches: 3},
		{Plain: storedFunctions, Twin: storedFunctionsOn, Launches: 5},
		{Plain: goroutines, Twin: goroutinesOn, Launches: 2},
		{Plain: operators, Twin: operatorsOn, Launches: 4, Args: func(s *oracle.Source) []any {
			return []any{floats(s), []Operator{&scaling{2}, firstOnly{}, twice{&scaling{-1}}}}
		}},
		{Plain: privateHostCode, Twin: privateHostCodeOn, Launches: 3, Sizes: []int{0, 1, 17, 130}},
		{Plain: privateHostCode, Twin: privateHostCodeOn, Label: "diverging", Launches: 1, Sizes: []int{9001}},
		{Plain: recoversTheValue, Twin: recoversTheValueOn, Sizes: []int{4}, Args: func(s *oracle.Source) []any {
			return []any{floats(s), floats(s), []int{-1, 0, 1, 2, 3, 4}}
		}},
	}...)
}

func TestStoredFunctionSeesAndLeavesKeptArrays(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		x := make([]float64, 100)
		kept, err := target.Keep(x)
		if err != nil {
			t.Fatal(err)
		}
		seen, err := storedFunctionsOn(t.Context(), target.Device, x)
		if err := errors.Join(err, kept.Release()); err != nil || !slices.Equal(seen, []float64{4, 6}) || x[99] != 4 {
			t.Errorf("%s: saw %v and left %v, %v", target.Name, seen, x[99], err)
		}
	}
}

func TestFunctionValueOutlivesItsCallAndDevice(t *testing.T) {
	dev, err := sinter.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	x := make([]float64, 3)
	shift, err := ShifterOn(ctx, dev, x)
	if cancel(); err != nil {
		t.Fatal(err)
	}
	shift(1)
	if launches := dev.Stats().Launches; launches != 1 || dev.Close() != nil {
		t.Errorf("%d launches, want 1", launches)
	}
	if shift(2); !slices.Equal(x, []float64{3, 3, 3}) {
		t.Errorf("x = %v, want threes", x)
	}
}

func TestCancellationReachesAFunctionValue(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		ctx, cancel := context.WithCancel(t.Context())
		before := target.Stats().Launches
		go func() {
			for target.Stats().Launches == before {
				runtime.Gosched()
			}
			cancel()
		}()
		err := SpinThroughOn(ctx, target.Device, func(f func()) { f() }, make([]float64, 10))
		if _, panicked := errors.AsType[*sinter.PanicError](err); panicked || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want the context's error", target.Name, err)
		}
	}
}

func TestErrorsAreTyped(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		_, err := parallelIteratorsOn(t.Context(), target.Device, nil, make([]float64, 3), make([]float64, 5))
		got, _ := errors.AsType[*sinter.PanicError](err)
		if _, isRuntime := errors.AsType[runtime.Error](err); !isRuntime || got.Op != sinter.Index || !slices.Equal(got.Values, []int64{3, 3}) {
			t.Errorf("%s: got %#v, want index 3 of 3", target.Name, got)
		}
	}
}

func TestSubSlicesOfOneArgument(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: pivotRows, Twin: pivotRowsOn, Sizes: []int{0, 1, 2, 9, 33}, Args: func(s *oracle.Source) []any {
			s.M = s.N
			rows := oracle.Make[[][]int](s)
			return []any{slices.Concat(rows...), s.N, rows}
		}},
		{Plain: interleavedHalves, Twin: interleavedHalvesOn},
		{Plain: bothEnds, Twin: bothEndsOn, Overlaps: true, Args: func(s *oracle.Source) []any { return []any{make([]float64, s.N+1), floats(s)} }},
	}...)
}

func TestReductionsAndRecovery(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: guardedReductions, Twin: guardedReductionsOn, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int](s), []int{19: 1, 7: 1}, []uint{255, 255}, oracle.Make[[][]toggle](s)}
		}},
		{Plain: leastInRows, Twin: leastInRowsOn, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int](s), make([]int, s.N), oracle.Make[[]int](s), oracle.Make[[]uint16](s), new(false)}
		}},
		{Plain: leastInRows, Twin: leastInRowsOn, Label: "one array", Overlaps: true, Args: func(s *oracle.Source) []any {
			least := oracle.Make[[]int](s)
			return []any{least, least, oracle.Make[[]int](s), oracle.Make[[]uint16](s), new(false)}
		}},
		{Plain: markBins, Twin: markBinsOn, Launches: 1},
		{Plain: recoversBetweenLoops, Twin: recoversBetweenLoopsOn},
		{Plain: recoverOutOfReach, Twin: recoverOutOfReachOn},
	}...)
}
