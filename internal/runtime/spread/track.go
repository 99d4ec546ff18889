package spread

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"
	"weak"
)

// This file enters arrays in the directory and takes them out. An origin keeps its array alive
// meanwhile, since an address that was used again on one rank alone would set the ranks at odds.

const (
	// madeBytes is the size from which a new array is known to hold zeros, and is let go once it is garbage.
	madeBytes = 16 << 10
	// A call sweeps once it has met maxOrigins arrays, or more bytes than leastSwept and than twice what it had after the last sweep.
	maxOrigins, leastSwept = 1 << 10, 64 << 20
	// collectedBytes takes longer to bring back than the collector takes to say whether that is needed.
	collectedBytes = 4 << 20
)

// growth is what a call has entered since it last swept.
type growth struct {
	origins       int
	bytes, before int64
}

func (g *growth) isDue() bool {
	return g.origins > maxOrigins || g.bytes > max(leastSwept, 2*g.before)
}

func (c *Call) newOrigin(a *array) *origin {
	c.stamps++
	c.growth.origins++
	return &origin{array: a, stamp: uint64(c.number)<<32 | uint64(c.stamps), used: true}
}

// track enters a job's arrays, and under MPI adds the job to what the ranks will compare.
func (c *Call) track(j *job) {
	bytes := int64(0)
	for i, a := range j.arrays {
		if bytes += a.bytes; a.trackedAt == c.directory.generation+1 {
			continue
		}
		c.enterArray(a)
		if writers := j.writers(i); c.world != nil {
			if len(writers) > 0 && j.Sizes.Views[writers[0]].Overwritten != 0 {
				continue
			}
			c.digestContents(a)
		}
		a.trackedAt = c.directory.generation + 1
	}
	if c.growth.before = max(c.growth.before, bytes); c.world != nil {
		c.digestJob(j)
	}
}

// enterArray returns the origin of the bytes that were not yet in the directory, or nil.
func (c *Call) enterArray(a *array) (o *origin) {
	// A byte that has two places goes by the first.
	a.inOrder(spans{a.extent}, func(s segment) {
		c.directory.update(s.span, func(r run) state {
			if r.origin != nil {
				return r.state
			} else if o == nil {
				o = c.newOrigin(a)
			}
			c.growth.bytes += r.size()
			return state{origin: o, shift: s.shift}
		})
	})
	return o
}

// trackNew enters an array of zeros.
func (c *Call) trackNew(base unsafe.Pointer, bytes uintptr) *origin {
	o := c.newOrigin(flatArray(base, bytes))
	c.directory.update(o.memory[0], func(run) state { return state{origin: o, shift: o.segments[0].shift, source: fromNowhere} })
	c.nextEpoch()
	return o
}

// Made says that compiled code has just made an array, which Go code may go on to see.
func (c *Call) Made(base unsafe.Pointer, bytes uintptr) {
	if bytes >= madeBytes && c.enter() {
		c.trackNew(base, bytes).made = true
		c.growth.bytes += int64(bytes)
	}
}

// untrack takes memory out of the directory, with whatever only the members hold of it.
func (c *Call) untrack(memory spans) {
	for _, s := range memory {
		c.directory.update(s, func(run) state { return state{} })
	}
	c.directory.generation++
	c.nextEpoch()
	c.eachLocal(func(m member) { m.outdate(memory) })
}

// sweep lets go of the arrays that the call has done with. A time loop that makes a grid in each step would otherwise keep them all.
func (c *Call) sweep() {
	c.drain()
	unused := c.directory.find(func(s state) bool { return !s.origin.used && !s.origin.made && s.origin.owner == nil }).minus(c.keptMemory())
	if c.isRunning() {
		c.bring(forOther, unused)
	}
	if !c.isRunning() {
		return
	}
	c.untrack(unused)
	c.collect()
	c.growth = growth{}
	c.directory.each(everywhere, func(r run) {
		if r.origin.used = false; r.origin.owner == nil {
			c.growth.before += r.size()
		}
	})
}

// dropDead saves bringing back the arrays that the call has made and lost.
func (c *Call) dropDead() {
	if c.directory.find(func(s state) bool { return s.origin.made && s.source == fromHome }).size() < collectedBytes {
		return
	}
	// Tables of rows, which nothing writes, would keep the rows alive.
	tables := c.directory.find(func(s state) bool { return s.origin.holdsPointers() && s.source == fromHost }).minus(c.keptMemory())
	if c.agree(forOther, 0); c.isRunning() {
		c.untrack(tables)
		for _, a := range c.accelerators {
			a.do(func() error { return a.Sweep(nil) })
		}
		c.collect()
	}
}

// collect takes out the made arrays that the collector finds to be garbage, on any rank. The ranks have just agreed.
func (c *Call) collect() {
	var made []*origin
	c.directory.each(everywhere, func(r run) {
		if r.origin.made && !slices.Contains(made, r.origin) {
			made = append(made, r.origin)
		}
	})
	slices.SortFunc(made, func(a, b *origin) int { return cmp.Compare(a.stamp, b.stamp) })
	var memory []span
	var bases []weak.Pointer[byte]
	for _, o := range made {
		memory, bases, o.view.Base = append(memory, o.memory[0]), append(bases, weak.Make((*byte)(o.view.Base))), nil
	}
	clear(c.remembered)
	for _, a := range c.accelerators {
		a.do(func() error { return a.Sweep(onHost(memory)) })
	}
	if len(made) > 0 {
		runtime.GC()
	}
	dead := make([]uint64, (len(made)+63)/64)
	for i, o := range made {
		if o.view.Base = unsafe.Pointer(bases[i].Value()); o.view.Base == nil {
			dead[i/64] |= 1 << (i % 64)
		}
	}
	for _, theirs := range c.gatherWords(dead) {
		for i := range dead {
			dead[i] |= theirs[i]
		}
	}
	var lost []span
	for i := range made {
		if dead[i/64]>>(i%64)&1 != 0 {
			lost = append(lost, memory[i])
		}
	}
	c.untrack(normal(lost))
}
