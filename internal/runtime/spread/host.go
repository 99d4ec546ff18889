package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file gives host code the arrays that it is about to use. Under MPI that is every rank's.

// Reads readies a scalar for the host to read.
func (c *Call) Reads(at, size uintptr) error {
	if s := spanAt(at, size); !c.readable.Hold(s.onHost()) {
		c.access(s, &c.readable, false)
	}
	return c.err
}

// Writes readies a scalar for the host to overwrite.
func (c *Call) Writes(at, size uintptr) error {
	if s := spanAt(at, size); !c.writable.Hold(s.onHost()) {
		c.access(s, &c.writable, true)
	}
	return c.err
}

func (s state) isReady(write bool) bool {
	return s.source == fromHost && (!write || s.holders == "" && !s.compared)
}

func (c *Call) access(s span, known *gpu.RecentSpans, write bool) {
	if !c.enter() || !c.mayUse(spans{s}) {
		return
	}
	if r, obstacles := c.directory.at(s.lo), c.queue.obstacles(write); r.isReady(write) && r.contains(s) && !obstacles.meets(s) {
		if known.Add(r.within(obstacles.gapAround(s)).onHost()); write && r.origin != nil {
			r.origin.version = c.version()
		}
		return
	} else if obstacles.meets(s) {
		c.drain()
	}
	var missed *run
	c.directory.each(s, func(r run) {
		if missed == nil && !r.isReady(write) {
			missed = &r
		}
	})
	wanted := spans{s}
	if missed != nil {
		wanted = union(wanted, c.windowAround(*missed))
	}
	c.hand(wanted, write)
}

// A hostWalk is how the host has been going through an array since a launch was last queued.
type hostWalk struct {
	after  uint64
	misses int64
	window span
}

const (
	// A window starts at firstWindow bytes, and doubles up to lastWindow while the host keeps close to it.
	firstWindow, lastWindow = 256, 16 << 20
	// bytesPerMiss could have moved in the time of one miss. Once those add up to the array, the host gets all of it.
	bytesPerMiss = 4 << 10
)

// windowAround returns what the host is likely to use next of the array that r is in.
func (c *Call) windowAround(r run) spans {
	o, at := r.origin, r.places()
	w := &o.walk
	if after := uint64(c.number)<<32 | uint64(c.launches); w.after != after {
		*w = hostWalk{after: after}
	}
	size := min(max(2*w.window.size(), firstWindow), lastWindow)
	switch w.misses++; {
	case w.misses > 2 && w.misses*bytesPerMiss >= o.bytes:
		w.window = o.extent
	case w.misses > 2 && at.lo >= w.window.hi && at.lo < w.window.hi+size:
		w.window = span{at.lo, at.lo + size}
	case w.misses > 2 && at.hi <= w.window.lo && at.hi > w.window.lo-size:
		w.window = span{at.hi - size, at.hi}
	default:
		w.window = at
	}
	var found []span
	o.inOrder(spans{w.window}, func(s segment) {
		c.directory.each(s.span, func(r run) {
			if r.origin == o {
				found = append(found, r.span)
			}
		})
	})
	return normal(found)
}

// hand gives the host some memory to read, and perhaps to write.
func (c *Call) hand(wanted spans, write bool) {
	if slices.ContainsFunc(wanted, c.queue.obstacles(write).meets) {
		c.drain()
	}
	if c.isRunning() {
		c.bring(forHost, wanted)
	}
	if write && c.isRunning() {
		c.disown(wanted)
	}
}

// disown records that the host's is the only copy of memory that it has.
func (c *Call) disown(memory spans) {
	for _, s := range memory {
		c.directory.update(s, func(r run) state {
			if r.origin != nil {
				r.origin.version = c.version()
			}
			return state{origin: r.origin, shift: r.shift}
		})
	}
	c.directory.generation++
	c.eachLocal(func(m member) { m.outdate(memory) })
}

// Touches readies some bytes for the host to read, and perhaps to write.
func (c *Call) Touches(at, bytes uintptr, write bool) error {
	if wanted := normal([]span{spanAt(at, bytes)}); c.enter() && c.mayUse(wanted) {
		c.hand(wanted, write)
	}
	return c.err
}

// reachable returns the memory in the directory that Go code can see.
func (c *Call) reachable() spans {
	return c.directory.find(func(s state) bool { return s.origin.owner == nil })
}

// Synchronise hands the host all that Go code can reach, and with temporaries set all the rest. Other calls may then have their turn.
func (c *Call) Synchronise(temporaries bool) error {
	if !c.enter() {
		return c.err
	}
	if c.drain(); c.isRunning() {
		c.dropDead()
	}
	own := spans(nil)
	if temporaries {
		own = c.directory.find(func(s state) bool { return s.origin.owner == c })
	}
	if c.isRunning() {
		c.bring(forHost, union(c.reachable(), own))
	}
	if c.unsettled && c.isRunning() {
		c.agree(forResults, 0)
	}
	if !c.isRunning() {
		return c.err
	}
	c.disown(own)
	made := c.directory.find(func(s state) bool { return s.origin.made })
	c.untrack(c.reachable())
	for _, a := range c.accelerators {
		for _, s := range made {
			a.Forget(s.onHost())
		}
		a.do(func() error { return a.Synchronise(false) })
	}
	c.notePartitioned()
	c.leave()
	return c.err
}

// RunsOnHost readies the arrays and scalars of a launch that the members cannot run.
func (c *Call) RunsOnHost(l *launch.Launch) error {
	if c.Settle() != nil || !c.enter() || c.fault != nil {
		return c.err
	}
	if l.Work() >= minorWork {
		c.Unsplit.Add(1)
	}
	for i, p := range l.Pending {
		if p != nil {
			l.Scalars[i], l.Pending[i] = p.Bits, nil
		}
	}
	if l.Kernel.Untraced {
		return c.Synchronise(true)
	}
	var read, written []span
	l.EachPiece(func(p launch.Piece, isWritten bool) {
		if read = append(read, spanAt(uintptr(p.Base), p.Bytes)); isWritten {
			written = append(written, read[len(read)-1])
		}
	})
	if all := normal(read); c.mayUse(all) {
		c.hand(all, false)
	}
	if c.isRunning() {
		c.disown(normal(written))
	}
	return c.err
}

// Holds reports whether the host would have to wait for some of what a launch uses.
func (c *Call) Holds(l *launch.Launch) (held bool) {
	if slices.ContainsFunc(l.Pending, func(p *launch.Pending) bool { return p != nil && !p.Done }) {
		return true
	} else if !c.enter() {
		return false
	}
	arrays, arrayOf := c.arraysOf(l)
	for view, i := range arrayOf {
		if i < 0 {
			continue
		}
		for _, s := range arrays[i].memory {
			held = held || c.queue.obstacles(l.Kernel.Views[view].Written).meets(s)
			c.directory.each(s, func(r run) { held = held || r.source != fromHost })
		}
	}
	return held
}
