// Package pool runs the chunks of a launch on goroutines that spin briefly and then park.
//
// Each thread is dealt the same contiguous share on every launch, so that data stays in its cache.
// A thread that runs out steals from the others, so a launch never waits for a thread that has
// not started.
package pool

import (
	"sync"
	"sync/atomic"
)

// A Job is a launch cut into numbered chunks. It must be a pointer, or otherwise comparable.
type Job interface {
	// RunChunks runs chunks lo up to hi on a thread; thread 0 is the caller of Run.
	RunChunks(thread, lo, hi int)
}

// A Plan says how to deal a job out.
type Plan struct {
	Chunks, Threads int
	// Batch is how many chunks a thread takes at a time.
	Batch int
}

// A Pool is a set of worker goroutines, started as jobs need them. The zero value is ready to use.
type Pool struct {
	owner   sync.Mutex
	exited  sync.WaitGroup
	_       cacheLine
	members atomic.Pointer[[]*member]
	closing atomic.Bool
	// job is read only by a thread that holds unfinished chunks, so it cannot change under it.
	job        Job
	_          cacheLine
	unfinished atomic.Int64
	_          cacheLine
}

// cacheLine keeps fields that different threads write apart, also where lines are fetched in pairs.
type cacheLine [128]byte

type member struct {
	share share
	_     cacheLine
	sleeper
	_ cacheLine
}

// Run returns once every chunk has run. If another job has the workers, the caller does it all.
func (p *Pool) Run(job Job, plan Plan) {
	if plan.Threads < 2 || !p.owner.TryLock() {
		for lo := 0; lo < plan.Chunks; lo += plan.Batch {
			job.RunChunks(0, lo, min(lo+plan.Batch, plan.Chunks))
		}
		return
	}
	members := p.grow(plan.Threads)[:plan.Threads]
	// Writing the same job again would still take the line from the workers' caches.
	if p.job != job {
		p.job = job
	}
	p.unfinished.Store(int64(plan.Chunks))
	for i := len(members) - 1; i >= 0; i-- {
		members[i].share.deal(i*plan.Chunks/len(members), (i+1)*plan.Chunks/len(members), plan.Batch)
		if i > 0 {
			members[i].wake()
		}
	}
	p.work(0, members)
	members[0].await(func() bool { return p.unfinished.Load() == 0 })
	p.owner.Unlock()
}

// work runs a thread's own share and then what it can steal.
func (p *Pool) work(thread int, members []*member) {
	done := 0
	for lo, hi := members[thread].share.take(); lo < hi; lo, hi = members[thread].share.take() {
		p.job.RunChunks(thread, lo, hi)
		done += hi - lo
	}
	if done == 0 && thread != 0 {
		// Without chunks in hand this could be the next job, which may have fewer threads.
		return
	}
	for i := 1; i < len(members); i++ {
		victim := &members[(thread+i)%len(members)].share
		for lo, hi := victim.steal(); lo < hi; lo, hi = victim.steal() {
			p.job.RunChunks(thread, lo, hi)
			done += hi - lo
		}
	}
	if p.unfinished.Add(int64(-done)) == 0 && thread != 0 {
		members[0].wake()
	}
}

func (p *Pool) grow(threads int) []*member {
	var members []*member
	if current := p.members.Load(); current != nil {
		members = *current
	}
	if len(members) >= threads {
		return members
	}
	grown := make([]*member, threads)
	started := copy(grown, members)
	for i := started; i < threads; i++ {
		grown[i] = &member{sleeper: sleeper{alarm: make(chan struct{}, 1)}}
	}
	p.members.Store(&grown)
	for i := max(started, 1); i < threads; i++ {
		p.exited.Go(func() { p.serve(i, grown[i]) })
	}
	return grown
}

func (p *Pool) serve(thread int, self *member) {
	for {
		self.await(func() bool { return self.share.pending() || p.closing.Load() })
		if p.closing.Load() {
			return
		}
		p.work(thread, *p.members.Load())
	}
}

// Stop ends the workers, after any job in progress. A later Run starts new ones.
func (p *Pool) Stop() {
	p.owner.Lock()
	defer p.owner.Unlock()
	members := p.members.Load()
	if members == nil {
		return
	}
	p.closing.Store(true)
	for _, m := range (*members)[1:] {
		m.wake()
	}
	p.exited.Wait()
	p.job = nil
	p.members.Store(nil)
	p.closing.Store(false)
}
