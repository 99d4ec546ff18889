package nested

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func launches(t *testing.T, dev *sinter.Device, call func() error) int64 {
	t.Helper()
	before := dev.Stats().Launches
	if err := call(); err != nil {
		t.Fatal(err)
	}
	return dev.Stats().Launches - before
}

// onFastDevices leaves out the test driver for CUDA, whose threads are the host's.
func onFastDevices(t *testing.T, test func(*testing.T, *sinter.Device)) {
	names := []string{"go", "cpu", "opencl"}
	if os.Getenv("SINTER_TEST_CUDA") == "" {
		names = devicetest.Names
	}
	devicetest.Each(t, test, names...)
}

func TestOneParentWithAllTheChildren(t *testing.T) {
	const parents, children, busy = 1_000_000, 10_000_000, 654_321
	starts, values := make([]int, parents+1), make([]int32, children)
	for row := busy + 1; row <= parents; row++ {
		starts[row] = children
	}
	for k := range values {
		values[k] = int32(k % 1001)
	}
	want := make([]int, parents)
	wantTotal := rowSums(starts, values, want)
	onFastDevices(t, func(t *testing.T, dev *sinter.Device) {
		got, total := make([]int, parents), 0
		n := launches(t, dev, func() (err error) {
			total, err = rowSumsOn(t.Context(), dev, starts, values, got)
			return err
		})
		if !slices.Equal(got, want) || total != wantTotal || n != 3 {
			t.Errorf("the long row gives %d and the total %d in %d launches, want %d and %d in 3", got[busy], total, n, want[busy], wantTotal)
		}
	})
}

func TestSumsOfLongRowsRepeatTheirBits(t *testing.T) {
	starts, values := []int{0, 5, 900_000, 900_007, 2_000_000, 3_000_000}, make([]float64, 3_000_000)
	for k := range values {
		values[k] = math.Sin(float64(k))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	onFastDevices(t, func(t *testing.T, dev *sinter.Device) {
		var first []float64
		for _, threads := range []int{1, 2, 3, 7} {
			runtime.GOMAXPROCS(threads)
			sums := make([]float64, len(starts)+1)
			n := launches(t, dev, func() (err error) {
				if sums[len(starts)-1], err = floatSumsOn(t.Context(), dev, starts, values, sums); err == nil {
					sums[len(starts)], err = throughClosureOn(t.Context(), dev, values[:200_000])
				}
				return err
			})
			if first == nil {
				first = sums
			}
			if !slices.Equal(sums, first) || n < 6 {
				t.Errorf("%d threads give %v in %d launches, and one gave %v", threads, sums, n, first)
			}
		}
	})
}

func TestLaunchesDoNotFollowParents(t *testing.T) {
	onFastDevices(t, func(t *testing.T, dev *sinter.Device) {
		for _, parents := range []int{3_000, 300_000} {
			rows := sinter.Make2[int](parents, 6)
			if n := launches(t, dev, func() error { return chainsOn(t.Context(), dev, rows) }); n > 3 {
				t.Errorf("%d launches for %d parents", n, parents)
			}
		}
	})
}

func TestDeepRecursion(t *testing.T) {
	const depth = 100_000
	onFastDevices(t, func(t *testing.T, dev *sinter.Device) {
		got, want := slices.Repeat([]int{1}, depth), slices.Repeat([]int{1}, depth)
		chains([][]int{want})
		if n := launches(t, dev, func() error { return chainsOn(t.Context(), dev, [][]int{got}) }); !slices.Equal(got, want) || n > 10 {
			t.Errorf("the chain ends in %d after %d launches, want %d", got[depth-1], n, want[depth-1])
		}
		// Each of these calls leaves another waiting, so the stack must grow.
		combs(want, 2)
		if n := launches(t, dev, func() error { return combsOn(t.Context(), dev, got, 2) }); !slices.Equal(got, want) || n > 30 {
			t.Errorf("the comb ends in %d after %d launches, want %d", got[0], n, want[0])
		}
	})
}

func TestACallWaitsOnlyForWhatItUses(t *testing.T) {
	dev := devicetest.Open(t, "cuda")
	if dev == nil || os.Getenv("SINTER_CUDA_LIBRARY") == "" {
		t.Skip("only the test driver for CUDA counts barriers")
	}
	const width, calls = 64, 2000
	own, sums := make([]int32, width), sinter.Make2[int32](calls+1, width)
	wantOwn, wantSums := make([]int32, width), sinter.Make2[int32](calls+1, width)
	relays(wantOwn, wantSums)
	before := cudatest.Barriers(t)
	if err := relaysOn(t.Context(), dev, own, sums); err != nil || !slices.Equal(own, wantOwn) || !slices.Equal(sums[calls], wantSums[calls]) {
		t.Fatalf("the results differ from plain Go's, with error %v", err)
	}
	if each := float64(cudatest.Barriers(t)-before) / calls; each < 1 || each > 1.2 {
		t.Errorf("%.2f barriers for each call, want one, before its second loop", each)
	}
}

func TestEndlessRecursionEnds(t *testing.T) {
	onFastDevices(t, func(t *testing.T, dev *sinter.Device) {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if err := countsOn(ctx, dev, make([]int, 50), -1, true); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("cancelled, it gives %v", err)
		}
		for _, forks := range []bool{false, true} {
			if dev.String() != "cpu" || testing.Short() {
				break
			}
			failure, ok := errors.AsType[*sinter.PanicError](countsOn(t.Context(), dev, make([]int, 1), -1, forks))
			if !ok || failure.File != "recursion.go" || !strings.Contains(failure.Message, "stack overflow") {
				t.Errorf("left alone, it gives %v", failure)
			}
		}
		got, want := make([]int, 3), make([]int, 3)
		if counts(want, 5, true); countsOn(t.Context(), dev, got, 5, true) != nil || !slices.Equal(got, want) {
			t.Errorf("afterwards the device gives %v, want %v", got, want)
		}
	})
}

func TestAGPUWaitsOnceForSteadyCounts(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		waits := func(steps int) int64 {
			before := dev.Stats().Waits
			if n := launches(t, dev, func() error {
				return iterateOn(t.Context(), dev, []int{0, 2, 9}, make([]int32, 9), make([]int32, 9), steps)
			}); n != int64(steps) {
				t.Errorf("%d launches for %d steps", n, steps)
			}
			return dev.Stats().Waits - before
		}
		if few, many := waits(2), waits(20); many != few {
			t.Errorf("%d waits for 2 steps, and %d for 20", few, many)
		}
	})
}
