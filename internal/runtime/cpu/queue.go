package cpu

import (
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/pool"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// A queue holds launches that outgrow the cache until host code needs what they do, and then runs them together
// in skewed tiles. The steps of a time loop, or the stages of a pipeline, then share one trip through memory.
type queue struct {
	// launches keeps its elements for reuse when it is cut short.
	launches   []*launch.Launch
	footprints tile.Footprints
	work       float64

	runner   *Runner
	plan     tile.Plan
	slabs    []tile.Slab
	readSoon []bool
	walkers  []*tile.Walker
	times    tileTimes
}

// maxQueued is more steps than a wavefront can hold in the cache, with the small launches between them.
const maxQueued = 128

// Outgrows reports whether launches on so many bytes are worth running in tiles.
func (e *Engine) Outgrows(bytes uint64) bool { return bytes > e.caches.last/4 }

// Postpone puts the launch in the queue, if it is worth it. It must have been tested for overlap.
func (r *Runner) Postpone() bool {
	q, l := &r.queue, &r.Launch
	switch {
	case len(q.launches) == 0 && (l.Kernel.Optional || !r.engine.Outgrows(l.Bytes)), !tile.CanDescribe(l):
		return false
	case l.Kernel.Optional && l.Work() > max(q.work/8, defaultGrain):
		// As host code, it at least runs without delay.
		return false
	}
	r.measureRows(l)
	n := len(q.launches)
	if n == cap(q.launches) {
		q.launches = append(q.launches, nil)
	}
	if q.launches = q.launches[:n+1]; q.launches[n] == nil {
		q.launches[n] = new(launch.Launch)
	}
	q.launches[n].Copy(l)
	q.footprints.Add(l)
	q.work = max(q.work, l.Work())
	return true
}

// IsFull reports whether the queue must be drained before the next launch.
func (r *Runner) IsFull() bool { return len(r.queue.launches) >= maxQueued }

// Conflicts reports whether the queue must be drained before host code accesses size bytes.
func (r *Runner) Conflicts(at, size uintptr, write bool) bool {
	return r.queue.footprints.Conflict(at, size, write)
}

// Discard empties the queue.
func (r *Runner) Discard() {
	q := &r.queue
	if len(q.launches) == 0 {
		return
	}
	for _, l := range q.launches {
		clear(l.Views)
	}
	q.footprints.Clear()
	q.launches, q.work, q.plan, q.slabs = q.launches[:0], 0, tile.Plan{}, nil
}

// Drain runs the queue, up to the launch that fails.
func (r *Runner) Drain() *launch.Fault {
	fault, _ := r.DrainAndLocate()
	return fault
}

// DrainAndLocate also returns that launch's place in the queue.
func (r *Runner) DrainAndLocate() (*launch.Fault, int) {
	defer r.Discard()
	q, threads := &r.queue, r.useThreads(true)
	var sequence *tile.Sequence
	if len(q.launches) > 1 {
		sequence = tile.Describe(q.launches)
	}
	for next := 0; next < len(q.launches); next = q.plan.End {
		if q.plan.End = next + 1; sequence != nil {
			q.plan = sequence.Plan(next, threads, r.engine.caches.ofThread(threads, q.launches[next].Place))
		}
		if q.plan.End > next+1 {
			if fault, at := r.runPlan(threads); fault != nil {
				return fault, at
			}
		} else if fault := r.runWhole(q.launches[next]); fault != nil {
			return fault, next
		}
	}
	return nil, 0
}

func (r *Runner) runPlan(threads int) (*launch.Fault, int) {
	q := &r.queue
	q.runner, q.readSoon = r, q.readSoon[:0]
	for i := q.plan.First; i < q.plan.End; i++ {
		q.readSoon = append(q.readSoon, !q.plan.Streams(i))
		if !q.launches[i].Kernel.Optional {
			r.engine.Tiled.Add(1)
		}
	}
	for len(q.walkers) < threads {
		q.walkers = append(q.walkers, new(tile.Walker))
	}
	if track := r.engine.Track; track != nil {
		q.times.begin(r.module, q.launches[q.plan.First:q.plan.End], threads)
		defer q.times.end(track)
	}
	r.faults.clear()
	rounds, rest := q.plan.Rounds()
	for _, q.slabs = range rounds {
		workers.Run(q, pool.Plan{Chunks: len(q.slabs), Threads: min(threads, len(q.slabs)), Batch: 1})
	}
	// Each of these has all the threads, and a record of faults to itself.
	var found faults
	if found.clear(); r.faults.first() != nil {
		found.record(int(r.faults.rank.Load()), r.faults.start, r.faults.fault)
	}
	for _, item := range rest {
		if !found.precedes(item.Launch, item.Box.Lo) {
			continue
		}
		l, start := q.launches[item.Launch], r.engine.Track.Start()
		if l.Box, l.Bytes = item.Box, 0; r.run(l) != nil {
			found.record(item.Launch, r.faults.start, r.faults.fault)
		}
		q.spend(0, item.Launch, start)
	}
	if found.first() == nil {
		return nil, 0
	}
	r.faults.fault = found.fault
	return &r.faults.fault, int(found.rank.Load())
}

// RunChunks implements pool.Job for the slabs of one round. After a fault it still runs what plain Go would have run first.
func (q *queue) RunChunks(thread, lo, hi int) {
	r, task := q.runner, &q.runner.tasks[thread]
	for _, slab := range q.slabs[lo:hi] {
		q.walkers[thread].Walk(&q.plan, slab, func(item *tile.Item) bool {
			if !r.faults.precedes(item.Launch, item.Box.Lo) {
				return atomic.LoadUint32(r.stop) == 0
			}
			l := q.launches[item.Launch]
			r.ready(&task.Task, l, l.Views, q.readSoon[item.Launch-q.plan.First])
			task.Box = item.Box
			task.account(l.Cost * item.Box.Points(l.Kernel.Rank) / r.engine.grain)
			start := r.engine.Track.Start()
			r.execute(&task.Task, l.Kernel, item.Launch)
			q.spend(thread, item.Launch, start)
			return true
		})
	}
}
