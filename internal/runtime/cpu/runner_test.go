package cpu

import (
	"math"
	"runtime"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// harmonicKernel sums 1/(k+1) over the points of a 300-column box, so its bits depend on the grouping.
var harmonicKernel = launch.Kernel{
	Rank: 2, Results: 1,
	Combine: func(into, from []uint64) {
		into[0] = math.Float64bits(math.Float64frombits(into[0]) + math.Float64frombits(from[0]))
	},
	Go: func(t *launch.Task) {
		sum := 0.0
		for i := t.Box.Lo[0]; i < t.Box.Hi[0]; i++ {
			for j := t.Box.Lo[1]; j < t.Box.Hi[1]; j++ {
				sum += 1 / float64(300*i+j+1)
			}
		}
		t.SetResult(0, math.Float64bits(sum))
	},
}

func harmonicSum(t *testing.T, rows, threads int) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	r := new(Runner)
	r.Attach(&Engine{grain: 10}, &launch.Module{}, new(uint32))
	r.Launch = launch.Launch{Kernel: &harmonicKernel, Cost: 4, Scalars: []uint64{0}}
	r.Launch.Box.Hi[0], r.Launch.Box.Hi[1] = rows, 300
	if fault := r.Run(); fault != nil {
		t.Fatalf("fault %+v", fault)
	}
	return math.Float64frombits(r.Launch.Scalars[0])
}

func TestReductionHasTheSameBitsOnAnyNumberOfThreads(t *testing.T) {
	t.Cleanup(workers.Stop)
	const eulerGamma = 0.5772156649015329
	for _, rows := range []int{3, 47, 2000} {
		serial, n := harmonicSum(t, rows, 1), float64(300*rows)
		if want := math.Log(n) + eulerGamma + 1/(2*n) - 1/(12*n*n); math.Abs(serial-want) > 1e-11 {
			t.Errorf("%d rows sum to %v, want %v", rows, serial, want)
		}
		for _, threads := range []int{2, 3, 8} {
			if got := harmonicSum(t, rows, threads); got != serial {
				t.Errorf("%d rows sum to %v on %d threads, but %v on one", rows, got, threads, serial)
			}
		}
	}
}
