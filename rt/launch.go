package rt

import (
	"slices"
)

// This file is what host code calls to make a launch.

// OnGPU reports whether the device wants many short pieces of work, not a few long ones.
func (c *Call) OnGPU() bool { return len(c.device.GPUs) > 0 }

// NeedsSizes reports whether host code must fill in those of each launch.
func (c *Call) NeedsSizes() bool { return c.remote != nil }

// IsBehind reports whether host code that uses arrays would have to wait for launches.
func (c *Call) IsBehind() bool { return c.behind }

// Prepare returns the launch that the next Run starts, for host code to fill in.
func (c *Call) Prepare(k *Kernel, place *Place) *Launch {
	l := &c.runner.Launch
	l.Kernel, l.Place = k, place
	l.Scalars = slices.Grow(l.Scalars[:0], k.Scalars)[:k.Scalars]
	l.Pending = slices.Grow(l.Pending[:0], k.Deferred)[:k.Deferred]
	l.Views = slices.Grow(l.Views[:0], len(k.Views))[:len(k.Views)]
	return l
}

// Run starts the prepared launch. It returns false, having done nothing, if the arrays overlap.
func (c *Call) Run() bool {
	l := &c.runner.Launch
	if l.Kernel.Optional && c.remote == nil {
		return l.Kernel.Skewed && !c.runner.Overlaps() && c.postpone()
	}
	if l.Kernel.Fused && (c.device.Unfused || l.Place.Unfused) || c.spread != nil && !c.spread.Accepts(l.Kernel) || l.Kernel.Optional && !c.remote.Holds(l) || c.runner.Overlaps() && !l.Kernel.Resumes ||
		l.Kernel.Direct && !c.suitsOneTeam(l) {
		return false
	}
	c.device.Launches.Add(1)
	c.inOrder = l.Kernel.Ordered
	switch {
	case c.remote == nil:
		c.start()
	case l.Kernel.GPU != nil:
		c.Poll()
		if c.after(c.remote.Run(l)); c.deferred > 0 {
			c.Settle()
		}
	default:
		if c.OnGPU() {
			c.device.HostLaunches.Add(1)
		}
		c.after(c.remote.RunsOnHost(l))
		c.run()
	}
	return true
}

// start runs the launch on the processor, now or later.
func (c *Call) start() {
	if !c.runner.Launch.Kernel.Skewed || !c.postpone() {
		c.Settle()
		c.run()
	}
}

// postpone reports whether the launch has joined the queue. A deferred function could see it run late.
func (c *Call) postpone() bool {
	if c.deferred > 0 || !c.runner.Postpone() {
		return false
	}
	if c.behind = true; c.runner.IsFull() {
		c.drain()
	}
	return true
}

func (c *Call) drain() {
	c.behind = false
	c.raiseAny(c.runner.Drain())
}

func (c *Call) run() { c.raiseAny(c.runner.Run()) }

func (c *Call) raiseAny(fault *Fault) {
	if fault != nil {
		c.raise(fault.Site, fault.Values[:])
	}
}

// Rearranged says that slices or pointers in memory may have changed since the last launch.
// Host code calls it on entry, and wherever that can happen.
func (c *Call) Rearranged() {
	if c.runner.Rearranged(); c.remote != nil {
		c.remote.Rearranged()
	}
}

// RanSerially records that a loop gave up its launch and ran in plain Go's order.
func (c *Call) RanSerially() {
	c.inOrder = true
	if !c.fellBack {
		c.fellBack = true
		c.device.Fallbacks.Add(1)
	}
}
