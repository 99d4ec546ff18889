package cpu

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

func int32s(at unsafe.Pointer, bytes uintptr) []int32 { return unsafe.Slice((*int32)(at), bytes/4) }

// product is an accumulator whose empty copy is not zeros.
var product = launch.ViewShape{ElemSize: 4, Written: true, Private: true, Accumulator: &launch.Accumulator{
	Fill: func(at unsafe.Pointer, bytes uintptr) {
		copy(int32s(at, bytes), slices.Repeat([]int32{1}, int(bytes/4)))
	},
	Merge: func(into, from unsafe.Pointer, bytes uintptr) {
		for i, factor := range int32s(from, bytes) {
			int32s(into, bytes)[i] *= factor
		}
	},
}}

func viewOf(x []int32, lo, hi int) launch.View {
	return launch.View{Base: unsafe.Pointer(&x[0]), Lo: lo, Hi: hi}
}

func TestOnlySmallAccumulatorsAreCopied(t *testing.T) {
	x := make([]int32, 1000)
	l := &launch.Launch{
		Kernel: &launch.Kernel{Views: []launch.ViewShape{{ElemSize: 4, Written: true}, product, product, product, product}},
		Views:  []launch.View{viewOf(x, 0, 10), viewOf(x, 0, 10), viewOf(x, 0, 1000), viewOf(x, 5, 5), {Hi: 10}},
	}
	for _, c := range []struct {
		threads   int
		work      float64
		copied    []int
		exclusive uint64
	}{{1, 1e6, nil, math.MaxUint64}, {4, 10, nil, 0}, {4, 1e3, []int{1}, 0b10}, {4, 1e6, []int{1, 2}, 0b110}, {1000, 1e6, []int{1}, 0b10}} {
		var copies privateCopies
		l.Cost = c.work
		if copies.plan(l, c.threads, new(Engine)); !slices.Equal(copies.views, c.copied) || copies.exclusive != c.exclusive {
			t.Errorf("%+v: views %v are copied, and %b exclusive", c, copies.views, copies.exclusive)
		}
	}
}

func TestCopiesOfMinimaMustFitInTheCache(t *testing.T) {
	least := launch.ViewShape{ElemSize: 4, Written: true, Private: true, Accumulator: &launch.Accumulator{Settles: true}}
	l := &launch.Launch{Kernel: &launch.Kernel{Views: []launch.ViewShape{least}}, Views: []launch.View{viewOf(make([]int32, 1000), 0, 1000)}, Cost: 1e9}
	for threads, want := range map[int]int{4: 1, 5: 0} {
		var copies privateCopies
		if copies.plan(l, threads, &Engine{caches: cacheSizes{last: 16000}}); len(copies.views) != want {
			t.Errorf("%d threads copy %d views, want %d", threads, len(copies.views), want)
		}
	}
}

func TestCopiesAreMergedOnceAndStartAfresh(t *testing.T) {
	t.Cleanup(workers.Stop)
	// The merge takes several chunks, and the footprint is neither end of the array.
	const lo, hi, threads = 3, 3*mergeBytes/4 + 10, 4
	x := slices.Repeat([]int32{1}, hi+2)
	l := &launch.Launch{Kernel: &launch.Kernel{Views: []launch.ViewShape{product}}, Views: []launch.View{viewOf(x, lo, hi)}, Cost: 1e9}
	var copies privateCopies
	var engine Engine
	want := int32(1)
	// A thread may get no chunk, or several.
	for _, working := range [][]int{{0, 1, 3, 1}, {2}, {3, 2, 1}} {
		copies.plan(l, threads, &engine)
		for _, thread := range working {
			v := copies.viewsOf(thread, l)[0]
			if shared := v.Base == l.Views[0].Base; shared != (thread == 0) {
				t.Fatalf("thread %d works on the array itself: %t", thread, shared)
			}
			for i := lo; i < hi; i++ {
				int32s(v.Base, 4*hi)[i] *= int32(thread + 2)
			}
			want *= int32(thread + 2)
		}
		copies.merge()
		copies.release()
		if !slices.Equal(x, slices.Concat([]int32{1, 1, 1}, slices.Repeat([]int32{want}, hi-lo), []int32{1, 1})) {
			t.Fatalf("after threads %v the array is %v ... %v, want %d between ones", working, x[:lo+2], x[hi-2:], want)
		}
	}
}

func TestThreadsAccumulateWithoutAtomics(t *testing.T) {
	t.Cleanup(workers.Stop)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const points = 100_000
	got, want := []int32{1, 1, 1}, []int32{1, 1, 1}
	multiply := func(x []int32, lo, hi int) {
		for i := lo; i < hi; i++ {
			x[i%3] *= int32(2*i + 1)
		}
	}
	var shared atomic.Bool
	r := new(Runner)
	r.Attach(&Engine{grain: 10}, &launch.Module{}, new(uint32))
	r.Launch = launch.Launch{Cost: 4, Views: []launch.View{viewOf(got, 0, 3)}, Kernel: &launch.Kernel{
		Rank: 1, Views: []launch.ViewShape{product},
		Go: func(t *launch.Task) {
			shared.CompareAndSwap(false, t.Exclusive != 1)
			multiply(int32s(t.Pointer(0), 12), t.Box.Lo[0], t.Box.Hi[0])
			runtime.Gosched()
		},
	}}
	r.Launch.Box.Hi[0] = points
	multiply(want, 0, points)
	if fault := r.Run(); fault != nil || shared.Load() || !slices.Equal(got, want) {
		t.Errorf("got %v with the fault %v, want %v; a task was told to share: %t", got, fault, want, shared.Load())
	}
}
