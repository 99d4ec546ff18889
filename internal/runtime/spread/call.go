package spread

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// A Call is one call of a twin on a group. A method that returns an error leaves it fit only for End.
type Call struct {
	*Group
	meeting
	number  uint32
	hasTurn bool
	ended   atomic.Bool
	// members are those in this process, which are the accelerators, or else the processor.
	members      []member
	accelerators []*accelerator
	processor    *processor

	// ctx ends the call. hostStop is set to make host code leave it when another rank's has ended.
	ctx      context.Context
	hostStop *uint32
	stopOnce sync.Once
	stopped  chan struct{}
	// running is the number of the launch that this process has come to.
	running atomic.Uint32
	trouble trouble
	// err and fault are what the members have agreed on.
	err   error
	fault *launch.Fault

	queue    queue
	outcomes []*outcome
	transit  transit
	room     room
	// launches counts those that have been queued. unsettled is set if some have run since the last agreement.
	launches   uint32
	unsettled  bool
	rearranged bool
	remembered map[viewKey]*array
	// An epoch lasts while launches are neither queued nor run, and stamps counts the origins.
	epoch, stamps      uint32
	readable, writable gpu.RecentSpans
	largestWork        float64
	growth             growth
}

// Begin starts a call of the function with a name, whose code is in module.
func (g *Group) Begin(ctx context.Context, name string, module *launch.Module, hostStop *uint32) *Call {
	c := &Call{Group: g, ctx: ctx, hostStop: hostStop, stopped: make(chan struct{}), remembered: map[viewKey]*array{}}
	c.queue.nested = map[nestedUse]bool{}
	for _, e := range g.engines {
		a := &accelerator{Call: e.Begin(module), trouble: &c.trouble}
		c.members, c.accelerators = append(c.members, a), append(c.accelerators, a)
	}
	if !g.hasDevices() {
		c.processor = &processor{trouble: &c.trouble}
		c.processor.runner.Attach(g.cpu, module, &c.processor.stopped)
		c.members = append(c.members, c.processor)
	}
	if g.world != nil {
		c.meet(name)
	}
	return c
}

func (c *Call) isLocal(member int) bool { return member >= c.first && member < c.first+len(c.members) }

// local returns nil for a member in another process.
func (c *Call) local(m int) member {
	if !c.isLocal(m) {
		return nil
	}
	return c.members[m-c.first]
}

func (c *Call) eachLocal(do func(member)) {
	for _, m := range c.members {
		do(m)
	}
}

func (c *Call) isRunning() bool { return c.err == nil && c.fault == nil }

func (c *Call) nextEpoch() {
	c.epoch, c.readable, c.writable = c.epoch+1, gpu.RecentSpans{}, gpu.RecentSpans{}
}

func (c *Call) version() uint64 { return uint64(c.number)<<32 | uint64(c.epoch) }

func (c *Call) cancellation() error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return context.Canceled
}

// Stop makes the call's kernels end early, on every member. Any goroutine may call it at any time.
func (c *Call) Stop() {
	c.stopOnce.Do(func() {
		close(c.stopped)
		if c.eachLocal(member.stop); c.ctx.Err() != nil {
			c.tell(0)
		}
	})
}

func (c *Call) isStopped() bool {
	select {
	case <-c.stopped:
		return true
	default:
		return false
	}
}

// mayRun reports whether a job could still matter. Launches that come before a fault do, since they may fail too.
func (c *Call) mayRun(j *job) bool {
	if c.running.Store(j.number); c.world != nil {
		c.hear()
	}
	return c.trouble.err == nil && (c.trouble.fault == nil || j.number <= c.trouble.launch)
}

// Fault returns the first failed check, once, after the wait that found it.
func (c *Call) Fault() *launch.Fault {
	fault := c.fault
	c.fault = nil
	return fault
}

// Rearranged says that slices or pointers in memory may have changed since the last launch.
func (c *Call) Rearranged() {
	if c.rearranged = true; len(c.remembered) > 0 {
		clear(c.remembered)
	}
}

// Accepts reports whether the members can run a kernel for which host code has another way.
func (c *Call) Accepts(k *launch.Kernel) bool {
	return !k.Direct && !k.Windows && (!k.Optional || c.hasDevices() || k.Go != nil)
}

var errPartitioned = errors.New("sinter: under MPI, a call that overlaps another runs on each rank alone, and cannot use kept arrays that are spread over the ranks; Pull them first")

// Run queues a launch, and leaves its results pending.
func (c *Call) Run(l *launch.Launch) error {
	if !c.enter() || c.fault != nil || l.Box.Hi[0] <= l.Box.Lo[0] {
		return c.err
	}
	j := c.newJob(l)
	c.launches++
	j.number, j.rearranged, c.rearranged = c.launches, c.rearranged, false
	for _, a := range j.arrays {
		if !c.mayUse(a.memory) {
			return c.err
		}
	}
	c.track(j)
	for i := range l.Kernel.Results {
		l.Pending[i] = new(launch.Pending)
		j.results = append(j.results, l.Pending[i])
	}
	c.largestWork = max(c.largestWork, j.Work())
	c.nextEpoch()
	if c.queue.add(j); c.growth.isDue() {
		c.sweep()
	} else if len(c.queue.jobs) == maxQueued {
		c.drain()
	}
	return c.err
}

// Settle runs the launches so far, and waits for them if one may fail.
func (c *Call) Settle() error {
	if (len(c.queue.jobs) > 0 || c.unsettled) && c.enter() {
		if c.drain(); c.unsettled && c.isRunning() {
			c.agree(forResults, 0)
		}
	}
	return c.err
}

// Await waits for a result.
func (c *Call) Await(p *launch.Pending) error {
	if p.Done {
		return nil
	}
	return c.Settle()
}

// An ErrorOfRank is the failure that another rank gave to Fails.
type ErrorOfRank struct{ Failure []byte }

func (e ErrorOfRank) Error() string { return string(e.Failure) }

// Fails says how this rank's function has failed. Where the ranks differ in that, all return the first one's as an ErrorOfRank.
func (c *Call) Fails(failure []byte) { c.failure = failure }

// End brings back what the call wrote, except to kept arrays.
func (c *Call) End() error {
	if c.enter() {
		c.handBack()
	}
	if c.hasTurn {
		c.forgetAll()
	} else {
		defer c.abandoned.Store(true)
	}
	for _, a := range c.accelerators {
		if err := a.End(); c.err == nil {
			c.err = err
		}
	}
	if c.err == nil && c.world == nil && c.isStopped() {
		// A kernel that nothing has waited for may have ended early.
		c.err = c.cancellation()
	}
	c.ended.Store(true)
	c.leave()
	c.part()
	return c.err
}

func (c *Call) handBack() {
	if c.drain(); c.fault != nil {
		return
	}
	c.dropDead()
	if c.isRunning() {
		c.bring(atEnd, c.reachable().minus(c.keptMemory()))
	}
	if c.isRunning() && c.hasDevices() && c.world != nil {
		// A device may have failed on the way.
		c.agree(forResults, 0)
	}
}

// forgetAll leaves only kept arrays in the directory, and the temporaries of other calls.
func (c *Call) forgetAll() {
	for _, j := range c.queue.take() {
		j.abandon()
	}
	kept := c.keptMemory()
	c.untrack(c.directory.find(func(s state) bool { return s.origin.owner == nil || s.origin.owner == c }).minus(kept))
	if c.err != nil && c.world != nil {
		// Host code may have come further on some ranks than on others, but has moved nothing since they last agreed.
		c.untrack(c.directory.find(func(s state) bool { return s.source == fromHost && s.origin.owner == nil }))
	}
	if c.notePartitioned(); len(kept) == 0 {
		c.era++
	}
}

func (c *Call) tell(after uint32) {
	if notice := (mpi.Notice{Call: c.met, After: after}); c.ranks != nil && !c.ended.Load() {
		c.ranks.Tell(notice)
	}
}
