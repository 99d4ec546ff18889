package cpu

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A Runner runs the launches of one call, one at a time, reusing its buffers.
// It must live on the heap: native kernels hold its addresses, and Go moves only stacks.
type Runner struct {
	// Launch is filled in by host code before each Run.
	Launch launch.Launch

	engine   *Engine
	module   *launch.Module
	stop     *uint32
	threads  int
	tiling   tiling
	partials []uint64
	tasks    []paddedTask
	copies   privateCopies

	// The fault in the earliest chunk is reported, whichever thread meets one first.
	faultChunk int32
	faultLock  sync.Mutex
	fault      launch.Fault

	overlap launch.OverlapTest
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
	r.engine, r.module, r.stop, r.threads = e, m, stop, 0
}

// Detach lets go of the caller's arrays.
func (r *Runner) Detach() {
	clear(r.Launch.Views[:cap(r.Launch.Views)])
	clear(r.Launch.Pending[:cap(r.Launch.Pending)])
}

// Overlaps reports whether the launch's arrays share memory in a way that its kernel does not allow.
func (r *Runner) Overlaps() bool { return r.overlap.Overlaps(&r.Launch) }

// Rearranged says that slices or pointers in memory may have changed since the last launch.
func (r *Runner) Rearranged() { r.overlap.Rearranged() }

// Run runs the launch to its end and fills in its results, unless it returns a fault.
func (r *Runner) Run() *launch.Fault {
	l := &r.Launch
	if l.Work() > vastGrains*defaultGrain && l.Points() > vastPoints {
		return r.runHalves()
	}
	r.faultChunk = math.MaxInt32
	r.tiling.cut(l, r.engine.grain)
	if r.threads == 0 && r.tiling.count > 1 {
		r.threads = runtime.GOMAXPROCS(0)
	}
	plan := r.tiling.plan(l.Kernel, max(r.threads, 1))
	if len(r.tasks) < plan.Threads {
		r.tasks = make([]paddedTask, plan.Threads)
	}
	words := l.Kernel.Results
	// One spare word keeps the address of each chunk's results valid when there are none.
	r.partials = slices.Grow(r.partials[:0], plan.Chunks*words+1)[:plan.Chunks*words+1]

	r.copies.plan(l, plan.Threads, &r.engine.Scratch)
	workers.Run(r, plan)

	if len(r.copies.views) > 0 {
		r.copies.merge()
	}
	if r.faultChunk != math.MaxInt32 {
		return &r.fault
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
func (r *Runner) runHalves() *launch.Fault {
	box, axis := &r.Launch.Box, 0
	for box.Extent(axis) == 1 {
		axis++
	}
	lo, middle, hi := box.Lo[axis], box.Lo[axis]+int(box.Extent(axis)/2), box.Hi[axis]
	defer func() { box.Lo[axis], box.Hi[axis] = lo, hi }()
	box.Hi[axis] = middle
	if fault := r.Run(); fault != nil {
		return fault
	}
	box.Lo[axis], box.Hi[axis] = middle, hi
	return r.Run()
}

// RunChunks implements pool.Job.
func (r *Runner) RunChunks(thread, lo, hi int) {
	l, task := &r.Launch, &r.tasks[thread].Task
	task.Scalars, task.Views, task.Stop = unsafe.SliceData(l.Scalars), unsafe.SliceData(r.copies.viewsOf(thread, l)), r.stop
	task.Exclusive = r.copies.exclusive
	task.Axis, task.Step, task.Words = r.tiling.axis, r.tiling.step, l.Kernel.Results
	if task.Streaming = 0; l.Bytes > r.engine.cache {
		task.Streaming = 1
	}
	r.tasks[thread].account(float64(hi-lo) * r.tiling.chunkGrains)
	for lo < hi && int32(lo) < atomic.LoadInt32(&r.faultChunk) {
		if atomic.LoadUint32(r.stop) != 0 {
			r.recordFault(lo, launch.Fault{Site: launch.SiteStopped})
			return
		}
		task.Partial = &r.partials[lo*task.Words]
		limit := hi
		native := r.engine.Native && l.Kernel.Native != 0 && r.module.Native != nil
		if !native && task.Words > 0 {
			limit = lo + 1
		}
		length := r.tiling.run(&task.Box, lo, limit)
		if native {
			r.module.Native(l.Kernel.Native, int(r.engine.InstructionSet), uintptr(unsafe.Pointer(task)))
		} else {
			l.Kernel.Go(task)
		}
		if task.Fault.Site != 0 {
			r.recordFault(lo, task.Fault)
			task.Fault.Site = 0
			return
		}
		lo += length
	}
}

func (r *Runner) recordFault(chunk int, fault launch.Fault) {
	r.faultLock.Lock()
	defer r.faultLock.Unlock()
	if int32(chunk) < r.faultChunk {
		atomic.StoreInt32(&r.faultChunk, int32(chunk))
		r.fault = fault
	}
}
