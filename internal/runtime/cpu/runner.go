package cpu

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/pool"
)

// A Runner runs the launches of one call, one at a time, reusing its buffers.
// It must live on the heap: native kernels hold its addresses, and Go moves only stacks.
type Runner struct {
	// Launch is filled in by host code before each Run.
	Launch launch.Launch
	// InOrder is set if atomics must have the same outcome as in another process.
	InOrder bool

	// current is the launch that is running.
	current  *launch.Launch
	engine   *Engine
	module   *launch.Module
	stop     *uint32
	threads  int
	tiling   tiling
	partials []uint64
	tasks    []paddedTask
	copies   privateCopies

	blocks   blocks
	queue    queue
	shortest []shortestRow
	faults   faults
	overlap  launch.OverlapTest
}

type paddedTask struct {
	launch.Task
	// grains is the work done since the thread last yielded.
	grains float64
	_      [128]byte
}

// account yields about once a millisecond. Go preempts a goroutine that runs for ten, and its
// monitor thread then wakes every few microseconds for a while, on a core that has work to do.
func (t *paddedTask) account(grains float64) {
	const yieldGrains = 1024
	if t.grains += grains; t.grains > yieldGrains {
		t.grains = 0
		runtime.Gosched()
	}
}

// Attach readies r for a call. Launches end early once *stop is non-zero.
func (r *Runner) Attach(e *Engine, m *launch.Module, stop *uint32) {
	r.engine, r.module, r.stop, r.threads, r.InOrder = e, m, stop, 0, false
}

// Detach lets go of the caller's arrays.
func (r *Runner) Detach() {
	clear(r.Launch.Views[:cap(r.Launch.Views)])
	clear(r.Launch.Pending[:cap(r.Launch.Pending)])
	r.Discard()
}

// Overlaps reports whether the launch's arrays share memory in a way that its kernel does not allow.
func (r *Runner) Overlaps() bool { return r.overlap.Overlaps(&r.Launch) }

// Rearranged says that slices or pointers in memory may have changed since the last launch.
func (r *Runner) Rearranged() {
	r.overlap.Rearranged()
	r.shortest = r.shortest[:0]
}

// Run runs the launch to its end and fills in its results, unless it returns a fault.
// No launch may be waiting.
func (r *Runner) Run() *launch.Fault {
	r.measureRows(&r.Launch)
	return r.runWhole(&r.Launch)
}

// useThreads returns how many threads there are, and readies a task for each.
func (r *Runner) useThreads(wanted bool) int {
	if r.threads == 0 && wanted {
		r.threads = min(runtime.GOMAXPROCS(0), cmp.Or(r.engine.MaxThreads, math.MaxInt))
	}
	threads := max(r.threads, 1)
	if len(r.tasks) < threads {
		r.tasks = make([]paddedTask, threads)
	}
	return threads
}

func (r *Runner) run(l *launch.Launch) *launch.Fault {
	if l.Work() > vastGrains*defaultGrain && l.Points() > vastPoints {
		return r.runHalves(l)
	}
	r.current = l
	r.faults.clear()
	r.tiling.cut(l, r.engine.grain)
	plan := r.tiling.plan(l.Kernel, r.useThreads(r.tiling.count > 1))
	if r.InOrder && l.Kernel.Atomics {
		plan.Threads = 1
	} else if plan.Chunks > 1 && r.blocks.cut(r, l) {
		workers.Run(&r.blocks, pool.Plan{Chunks: r.blocks.count, Threads: min(r.threads, r.blocks.count), Batch: 1})
		return r.faults.first()
	}
	words := l.Kernel.Results
	// One spare word keeps the address of each chunk's results valid when there are none.
	r.partials = slices.Grow(r.partials[:0], plan.Chunks*words+1)[:plan.Chunks*words+1]

	r.copies.plan(l, plan.Threads, r.engine)
	workers.Run(r, plan)

	if len(r.copies.views) > 0 {
		r.copies.merge()
	}
	if fault := r.faults.first(); fault != nil {
		return fault
	}
	if words > 0 {
		for at := words; at < plan.Chunks*words; at += words {
			l.Kernel.Combine(r.partials[:words], r.partials[at:at+words])
		}
		l.Kernel.Combine(l.Scalars[:words], r.partials[:words])
	}
	return nil
}

// runHalves runs one half of the box and then the other, which takes the first's results as its start.
func (r *Runner) runHalves(l *launch.Launch) *launch.Fault {
	box, axis := &l.Box, 0
	for box.Extent(axis) == 1 {
		axis++
	}
	lo, middle, hi := box.Lo[axis], box.Lo[axis]+int(box.Extent(axis)/2), box.Hi[axis]
	defer func() { box.Lo[axis], box.Hi[axis] = lo, hi }()
	box.Hi[axis] = middle
	if fault := r.run(l); fault != nil {
		return fault
	}
	box.Lo[axis], box.Hi[axis] = middle, hi
	return r.run(l)
}

// RunChunks implements pool.Job.
func (r *Runner) RunChunks(thread, lo, hi int) {
	l, task := r.current, &r.tasks[thread].Task
	r.ready(task, l, r.copies.viewsOf(thread, l), false)
	task.Exclusive, task.Axis, task.Step = r.copies.exclusive, r.tiling.axis, r.tiling.step
	r.tasks[thread].account(float64(hi-lo) * r.tiling.chunkGrains)
	for lo < hi && r.faults.mayPrecede(lo) {
		task.Partial = &r.partials[lo*task.Words]
		limit := hi
		if !r.isNative(l.Kernel) && task.Words > 0 {
			limit = lo + 1
		}
		length := r.tiling.run(&task.Box, lo, limit)
		if !r.execute(task, l.Kernel, lo) {
			return
		}
		lo += length
	}
}

// ready fills in all of a task but its box, as for a kernel with no reductions or accumulators.
func (r *Runner) ready(task *launch.Task, l *launch.Launch, views []launch.View, readSoon bool) {
	task.Scalars, task.Views, task.Stop = unsafe.SliceData(l.Scalars), unsafe.SliceData(views), r.stop
	task.Exclusive, task.Axis, task.Words = 0, 0, l.Kernel.Results
	switch {
	case l.Bytes <= r.engine.caches.last:
		task.Traffic = launch.InCache
	case readSoon:
		task.Traffic = launch.FetchAhead
	default:
		task.Traffic = launch.WriteAround
	}
}

func (r *Runner) isNative(k *launch.Kernel) bool {
	return r.engine.Native && k.Native != nil && r.module.Native != nil
}

// execute runs a task, and reports whether it went well. If not, it records the fault with its rank in plain Go's order.
func (r *Runner) execute(task *launch.Task, k *launch.Kernel, rank int) bool {
	start := task.Box.Lo
	switch {
	case atomic.LoadUint32(r.stop) != 0:
		task.Fault.Site = launch.SiteStopped
	case r.isNative(k):
		k.Native(r.module, int(r.engine.InstructionSet), uintptr(unsafe.Pointer(task)))
	default:
		k.Go(task)
	}
	if task.Fault.Site == 0 {
		return true
	}
	r.faults.record(rank, start, task.Fault)
	task.Fault.Site = 0
	return false
}
