package locality

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

var sides = []int{1, 2, 3, 7, 16, 37, 70}

// grid returns n rows of m, either dense or made one by one in an order that scatters them.
func grid[T any](s *oracle.Source, n, m int, dense bool) [][]T {
	rows := sinter.View2(flat[T](s, n*m), n, m)
	for _, i := range s.Perm(n) {
		if !dense {
			rows[i] = slices.Clone(rows[i])
		}
	}
	return rows
}

func flat[T any](s *oracle.Source, n int) []T {
	return oracle.Make[[]T](&oracle.Source{Rand: s.Rand, N: n})
}

func threaded(t *testing.T) {
	before := runtime.GOMAXPROCS(3)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestTimeLoops(t *testing.T) {
	threaded(t)
	var cases []oracle.Case
	for label, dense := range devicetest.InOrder(map[string]bool{"dense": true, "scattered": false}) {
		cases = append(cases,
			oracle.Case{Plain: jacobi, Twin: jacobiOn, Sizes: sides, Launches: 5}.With(label, func(s *oracle.Source) []any {
				return []any{grid[float64](s, s.N, s.M, dense), grid[float64](s, s.N, s.M, dense), 5}
			}),
			oracle.Case{Plain: (*field).leapfrog, Twin: (*field).leapfrogOn, Sizes: sides[1:]}.With(label, func(s *oracle.Source) []any {
				return []any{&field{grid[float32](s, s.N, s.M, dense), grid[float32](s, s.N, s.M, dense), make([]float32, 3)}, flat[float32](s, 8)}
			}))
	}
	oracle.Check(t, append(cases,
		// No one launch sees that these rows are the same memory.
		oracle.Case{Plain: jacobi, Twin: jacobiOn, Sizes: sides[3:]}.With("ghost rows that are rows", func(s *oracle.Source) []any {
			u, next := grid[float64](s, s.N, s.M, true), grid[float64](s, s.N, s.M, true)
			u[0], u[s.N-1], next[0], next[s.N-1] = u[s.N-2], u[1], next[s.N-2], next[1]
			return []any{u, next, 4}
		}),
		oracle.Case{Plain: jacobi, Twin: jacobiOn, Sizes: sides[3:], Panics: true, ManyFail: true}.With("a short row", func(s *oracle.Source) []any {
			u := grid[float64](s, s.N, 40, true)
			u[s.N/2] = u[s.N/2][:38]
			return []any{grid[float64](s, s.N, 40, true), u, 3}
		}),
		oracle.Case{Plain: periodic, Twin: periodicOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{flat[int32](s, s.N*s.M), flat[int32](s, s.N*s.M), s.N, s.M, 4}
		}},
		oracle.Case{Plain: failsLate, Twin: failsLateOn, Sizes: []int{5, 300}, Panics: true, Args: func(s *oracle.Source) []any {
			return []any{flat[int](s, s.N), flat[int](s, s.N), []int{3, 2, 0}}
		}},
	)...)
}

func TestNests(t *testing.T) {
	threaded(t)
	convolving := func(taps, shift int, mask func(n int) int) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any {
			return []any{flat[float32](s, s.N), flat[float32](s, s.N), flat[float32](s, taps), shift, mask(s.N)}
		}
	}
	resampling := func(dt float64) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any {
			return []any{flat[float64](s, s.N), flat[float64](s, s.N/2+2), flat[float64](s, s.N), dt}
		}
	}
	convolution, powers := oracle.Case{Plain: convolve, Twin: convolveOn}, []int{1, 8, 64, 512}
	wrapped := oracle.Case{Plain: convolve, Twin: convolveOn, Sizes: powers}
	product := oracle.Case{Plain: productByRows, Twin: productByRowsOn, Sizes: sides}
	oracle.Check(t,
		oracle.Case{Plain: walls, Twin: wallsOn, Sizes: sides, Wild: true},
		convolution.With("a mask with holes", convolving(5, 3, func(n int) int { return max(n-1, 0) })),
		wrapped.With("backwards", convolving(21, -5, func(n int) int { return n - 1 })),
		wrapped.With("an index that wraps", convolving(3, math.MaxInt-20, func(n int) int { return n - 1 })),
		oracle.Case{Plain: columnsFirst, Twin: columnsFirstOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{grid[int16](s, s.M, s.N, true), grid[int16](s, s.M, s.N, false), s.M, s.N}
		}},
		oracle.Case{Plain: transpose, Twin: transposeOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{flat[float64](s, s.N*s.M), flat[float64](s, s.N*s.M), s.N, s.M}
		}},
		oracle.Case{Plain: productBySums, Twin: productBySumsOn, Sizes: sides, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{grid[float64](s, s.N, s.M, true), grid[float64](s, s.N, 9, false), grid[float64](s, s.M, 9, false)}
		}},
		product.With("apart", func(s *oracle.Source) []any {
			return []any{flat[float32](s, s.N*s.N), flat[float32](s, s.N*s.N), flat[float32](s, s.N*s.N), s.N}
		}),
		oracle.Case{Plain: productByRows, Twin: productByRowsOn, Sizes: sides[:5], Overlaps: true}.With("into a factor", func(s *oracle.Source) []any {
			c := flat[float32](s, s.N*s.N)
			return []any{c, c, flat[float32](s, s.N*s.N), s.N}
		}),
		oracle.Case{Plain: productInPlace, Twin: productInPlaceOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{grid[int](s, s.N, s.N, true), grid[int](s, s.N, s.N, true), grid[int](s, s.N, s.N, false), s.N}
		}},
		oracle.Case{Plain: solve, Twin: solveOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{grid[float64](s, s.N, s.M, false), flat[float64](s, s.N)}
		}},
		oracle.Case{Plain: rowSums, Twin: rowSumsOn, Sizes: sides, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{flat[float32](s, s.N), flat[float32](s, s.N*s.M), s.M}
		}},
		oracle.Case{Plain: cells, Twin: cellsOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{flat[int32](s, 3*s.N*s.M), flat[int32](s, 3*s.N*s.M), 3, s.M, s.N}
		}},
		oracle.Case{Plain: resample, Twin: resampleOn}.With("inside", resampling(0.5)),
		oracle.Case{Plain: resample, Twin: resampleOn, Panics: true, ManyFail: true}.With("past the end", resampling(1)),
		oracle.Case{Plain: triangle, Twin: triangleOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			out, rows := make([][]int32, s.N), make([][]int32, s.N)
			for i := range rows {
				out[i], rows[i] = flat[int32](s, i+1), flat[int32](s, i+1)
			}
			return []any{out, rows}
		}},
	)
}

func TestPositionsBeyond32Bits(t *testing.T) {
	for _, scale := range []float32{40, 1e10} {
		oracle.Check(t, oracle.Case{Plain: lookUp, Twin: lookUpOn}.With(fmt.Sprint(scale), func(s *oracle.Source) []any {
			return []any{flat[float32](s, s.N), grid[float32](s, 7, 50, s.N%2 == 0), flat[float32](s, s.N), scale}
		}))
	}
	for _, first := range []int{-5, math.MaxInt>>10 - 20, math.MinInt} {
		oracle.Check(t, oracle.Case{Plain: farIndices, Twin: farIndicesOn}.With(fmt.Sprint(first), func(s *oracle.Source) []any {
			return []any{flat[float64](s, s.N), flat[float32](s, s.N), first}
		}))
	}
}

func TestSharedRows(t *testing.T) {
	threaded(t)
	between := func(ghosts int) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any {
			return []any{grid[float64](s, s.N, s.M, true), grid[float64](s, s.N, s.M, false), ghosts}
		}
	}
	mirrored := oracle.Case{Plain: symmetric, Twin: symmetricOn, Sizes: append([]int{300}, sides...)}
	oracle.Check(t, mirrored.With("whole", between(0)), mirrored.With("with ghosts", between(2)),
		oracle.Case{Plain: symmetricOnARing, Twin: symmetricOnARingOn, Sizes: sides, Args: func(s *oracle.Source) []any { return between(0)(s)[:2] }},
		oracle.Case{Plain: slopes, Twin: slopesOn, Sizes: sides, Args: func(s *oracle.Source) []any {
			return []any{sinter.View3(flat[int32](s, 3*s.N*s.M), 3, s.N, s.M), sinter.View3(flat[int32](s, 3*s.N*s.M), 3, s.N, s.M), s.N, s.M}
		}},
		oracle.Case{Plain: slopes, Twin: slopesOn, Sizes: sides}.With("in place", func(s *oracle.Source) []any {
			u := sinter.View3(flat[int32](s, 3*s.N*s.M), 3, s.N, s.M)
			return []any{u, u, s.N, s.M}
		}),
		oracle.Case{Plain: inPlace, Twin: inPlaceOn, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{grid[float32](s, 3, s.N, true), grid[uint8](s, 3, s.N, false), s.N % 5}
		}},
	)
}

func TestDivisionsAheadOfInnerNests(t *testing.T) {
	oracle.Check(t, oracle.Case{Plain: remainderPerLane, Twin: remainderPerLaneOn, Args: func(s *oracle.Source) []any {
		return []any{flat[int32](s, s.N), flat[int32](s, s.N), 3}
	}})
}

func TestTablesOfCoefficients(t *testing.T) {
	threaded(t)
	oracle.Check(t, oracle.Case{Plain: steadyMedium, Twin: steadyMediumOn, Sizes: append([]int{2050, 4200}, sides...), Args: func(s *oracle.Source) []any {
		return []any{grid[float64](s, 5, s.N, true), flat[float64](s, s.N), flat[float32](s, s.N), s.N % 19}
	}})
}

// The sizes of the caches are real ones here, so that tiles are cut only where they are expected to pay.
func TestStepsThatOutgrowTheCacheAreTiled(t *testing.T) {
	t.Setenv("SINTER_CACHE", "2000000")
	const steps = 6
	for _, c := range []struct {
		n    int
		want int64
	}{{100, 0}, {700, steps}} {
		dev, err := sinter.Open("cpu")
		if err != nil {
			t.Fatal(err)
		}
		start := func() (u []int32) {
			for i := range 2 * c.n * c.n {
				u = append(u, int32(i*i))
			}
			return u
		}
		got, want := start(), start()
		periodic(want[:c.n*c.n], want[c.n*c.n:], c.n, c.n, steps)
		if err := errors.Join(periodicOn(t.Context(), dev, got[:c.n*c.n], got[c.n*c.n:], c.n, c.n, steps), dev.Close()); err != nil {
			t.Fatal(err)
		}
		if tiled := dev.Stats().Tiled; tiled != c.want || !slices.Equal(got, want) {
			t.Errorf("size %d: %d launches tiled, want %d; the same as plain Go: %t", c.n, tiled, c.want, slices.Equal(got, want))
		}
	}
}

func TestAnAtomicOnTheHostComesAfterTheLoopsBeforeIt(t *testing.T) {
	seen := func(signal func(u, next []float64, done *int32)) float64 {
		next, done, last := make([]float64, 3), new(int32), make(chan float64, 1)
		go func() {
			for atomic.LoadInt32(done) == 0 {
				runtime.Gosched()
			}
			last <- next[2]
			atomic.StoreInt32(done, 2)
		}()
		signal([]float64{1, 2, 3}, next, done)
		return <-last
	}
	for _, target := range oracle.Processors(t) {
		if !strings.HasSuffix(target.Name, "/split") {
			continue
		}
		var err error
		if got := seen(func(u, next []float64, done *int32) { err = signalsOn(t.Context(), target.Device, u, next, done) }); err != nil || got != seen(signals) {
			t.Errorf("%s: the other goroutine saw %v; error %v", target.Name, got, err)
		}
	}
}
