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

func TestAVastLaunchHasShortChunksAndKeepsTheirOrder(t *testing.T) {
	t.Cleanup(workers.Stop)
	const points, cost = 1 << 30, 1 << 10
	// The results are where some chunks end, and their length together.
	kernel := launch.Kernel{
		Rank: 1, Results: 2,
		Combine: func(into, from []uint64) {
			if from[0]-from[1] != into[0] {
				t.Errorf("a chunk from %d follows one up to %d", from[0]-from[1], into[0])
			}
			into[0], into[1] = from[0], into[1]+from[1]
		},
		Go: func(task *launch.Task) {
			length := task.Box.Extent(0)
			if float64(length)*cost > 1000*defaultGrain {
				t.Errorf("a chunk has %d points", length)
			}
			task.SetResult(0, uint64(task.Box.Hi[0]))
			task.SetResult(1, uint64(length))
		},
	}
	r := new(Runner)
	r.Attach(&Engine{grain: defaultGrain}, &launch.Module{}, new(uint32))
	r.Launch = launch.Launch{Kernel: &kernel, Cost: cost, Scalars: []uint64{0, 0}}
	r.Launch.Box.Hi[0] = points
	if fault := r.Run(); fault != nil || r.Launch.Scalars[1] != points {
		t.Errorf("%d points ran, with the fault %v", r.Launch.Scalars[1], fault)
	}
}
