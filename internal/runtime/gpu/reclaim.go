package gpu

import "slices"

// This file frees device memory in the middle of a call.

const (
	// A call sweeps once this many launches have brought new arrays,
	maxArrivals = 512
	// or it has made this many bytes, and more than twice what its largest launch uses.
	leastSweptBytes = 16 << 20
)

// growth is what a call has gathered since it last swept.
type growth struct {
	arrivals int
	made     uint64
	// largestLaunch is in bytes, and outlasts sweeps.
	largestLaunch uint64
}

// sweepIfDue gives back the arrays that no launch has used since the last sweep. A time loop that makes
// a new grid in each step would otherwise keep them all, on both sides, because a mirror keeps its array alive.
func (c *Call) sweepIfDue(launchBytes uint64, arrived bool) {
	g := &c.growth
	if g.largestLaunch = max(g.largestLaunch, launchBytes); arrived {
		g.arrivals++
	}
	if g.arrivals <= maxArrivals && g.made <= max(leastSweptBytes, 2*g.largestLaunch) {
		return
	}
	c.sweep()
}

func (c *Call) sweep() {
	c.joinPulls()
	// Those that are held weakly go with their arrays, and cost no transfer that way.
	stays := func(m *mirror) bool { return m.used || m.temporary || m.base == nil }
	c.giveBack(slices.DeleteFunc(slices.Clone(c.own), stays), whole)
	c.drop(&c.own, func(m *mirror) bool { return !stays(m) })
	for _, m := range c.own {
		m.used = false
	}
	// Rows that are remembered would not be marked again.
	clear(c.bound)
	c.growth.arrivals, c.growth.made = 0, 0
}

// evict gives the driver all the memory that the call holds. Even its status could pin a large slab.
func (c *Call) evict() {
	c.joinPulls()
	if c.collect(); c.status != nil {
		c.status.block.release()
		c.status = nil
	}
	c.giveBack(c.own, whole)
	c.drop(&c.own, func(m *mirror) bool { return !m.temporary })
	for _, m := range c.own {
		m.block.release()
		m.block = nil
	}
	c.version, c.placement = c.version+1, c.placement+1
	c.heap.trim()
}
