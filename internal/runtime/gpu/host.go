package gpu

import (
	"fmt"
	"slices"
	"unsafe"
	"weak"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file gives host code the arrays that it is about to use.

const (
	// exactMisses is how many elements the host gets one at a time between two launches. After that it
	// is taken to be walking along an array, and gets twice as much each time, from firstWindow bytes.
	exactMisses = 8
	firstWindow = 1 << 10
	// maxDoublings makes the largest window 16 MiB.
	maxDoublings = 14
	// madeBytes is the size from which a new array is cleared on the device and not uploaded.
	madeBytes = 16 << 10
)

// hostAccess remembers, until the next launch, the spans that the host has been given.
type hostAccess struct {
	readable, writable RecentSpans
	misses             int
}

// RecentSpans are memory that the host may use as it is.
type RecentSpans struct {
	spans [8]span
	next  int
}

// Hold reports whether one of them contains s.
func (r *RecentSpans) Hold(s Span) bool {
	for i := range r.spans {
		if r.spans[i].contains(span{s.Lo, s.Hi}) {
			return true
		}
	}
	return false
}

// Add takes the place of the oldest.
func (r *RecentSpans) Add(s Span) {
	r.spans[r.next], r.next = span{s.Lo, s.Hi}, (r.next+1)%len(r.spans)
}

// Reads readies a scalar for the host to read.
func (c *Call) Reads(at, size uintptr) error {
	return c.access(span{at, at + size}, &c.host.readable, false)
}

// Writes readies a scalar for the host to overwrite.
func (c *Call) Writes(at, size uintptr) error {
	return c.access(span{at, at + size}, &c.host.writable, true)
}

func (c *Call) access(s span, known *RecentSpans, write bool) error {
	if known.Hold(Span{s.lo, s.hi}) {
		return nil
	}
	ready, ok := span{}, false
	if c.look(func() { ready, ok = c.readyAround(s, write) }); ok {
		known.Add(Span{ready.lo, ready.hi})
		return nil
	}
	return c.use(func() {
		window := s
		if c.host.misses++; c.host.misses > exactMisses {
			size := uintptr(firstWindow) << min(c.host.misses-exactMisses, maxDoublings)
			window = span{s.lo &^ (size - 1), (s.hi + size - 1) &^ (size - 1)}
		}
		// The window ends with the array: what lies next to it may be another goroutine's.
		mirrors := c.meeting(s)
		if !write && len(mirrors) == 1 && mirrors[0].size() <= firstWindow {
			window = mirrors[0].span
		}
		if !write || window != s {
			c.fetchAll(mirrors, window)
		}
		for _, m := range mirrors {
			if write {
				c.outdate(m, window)
			}
		}
	})
}

// readyAround returns the largest span around s that the host may use as it is, if it may use s.
func (c *Call) readyAround(s span, write bool) (span, bool) {
	ready := span{0, ^uintptr(0)}
	c.meeting(s)
	for _, t := range []table{c.own, c.kept} {
		at := t.endingAfter(s.lo)
		if at > 0 {
			ready.lo = max(ready.lo, t[at-1].hi)
		}
		if at == len(t) {
			continue
		}
		if m := t[at]; m.lo > s.lo {
			ready.hi = min(ready.hi, m.lo)
		} else if i := m.runAt(s.lo); m.runs[i].holder == onHost || m.runs[i].holder == onBoth && !write {
			ready = ready.within(m.spanOf(i))
		} else {
			return ready, false
		}
	}
	return ready, ready.contains(s)
}

// fetchAll brings s to the host. A fault that is found on the way comes first.
func (c *Call) fetchAll(mirrors table, s span) {
	c.awaitFetched(func() {
		for _, m := range mirrors {
			c.fetch(m, s)
		}
	})
}

// awaitFetched waits only if fetch finds something on the device.
func (c *Call) awaitFetched(fetch func()) {
	before := c.BytesOut.Load()
	if fetch(); c.BytesOut.Load() != before {
		c.collect()
	}
}

// Touches readies some bytes for the host to read, and perhaps to write.
func (c *Call) Touches(at, bytes uintptr, write bool) error {
	read := []span{{at, at + bytes}}
	return c.use(func() {
		if write {
			c.hand(read, read)
		} else {
			c.hand(read, nil)
		}
	})
}

// hand gives the host some spans to read, of which it may write some.
func (c *Call) hand(read, written []span) {
	c.awaitFetched(func() {
		for _, s := range read {
			for _, m := range c.meeting(s) {
				c.fetch(m, s)
			}
		}
	})
	for _, s := range written {
		for _, m := range c.meeting(s) {
			c.outdate(m, s)
		}
	}
}

// Synchronise hands the host all that Go code can reach, and with temporaries set all the rest.
func (c *Call) Synchronise(temporaries bool) error {
	c.host = hostAccess{}
	return c.use(func() {
		reachable := slices.DeleteFunc(slices.Concat(c.own, c.kept), func(m *mirror) bool { return m.temporary && !temporaries })
		c.awaitFetched(func() {
			for _, m := range reachable {
				c.fetch(m, m.span)
			}
		})
		if c.fallible {
			c.collect()
		}
		for _, m := range reachable {
			c.outdate(m, m.span)
		}
		c.drop(&c.own, func(m *mirror) bool { return !m.temporary })
	})
}

// RunsOnHost readies the arrays and scalars of a launch that cannot run on the device.
func (c *Call) RunsOnHost(l *launch.Launch) error {
	if l.Kernel.Untraced {
		if err := c.Synchronise(true); err != nil {
			return err
		}
	}
	return c.use(func() {
		var read, written []span
		for i, v := range l.Views {
			shape := &l.Kernel.Views[i]
			v.Walk(shape, func(p launch.Piece) {
				if read = append(read, spanAt(p.Base, p.Bytes)); shape.Written && p.Hops == len(shape.Hops) {
					written = append(written, spanAt(p.Base, p.Bytes))
				}
			})
		}
		c.hand(read, written)
		for i, p := range l.Pending {
			if p != nil && !p.Done {
				c.collect()
			}
			if p != nil {
				l.Scalars[i], l.Pending[i] = p.Bits, nil
			}
		}
		if c.fallible {
			c.collect()
		}
	})
}

// Made says that compiled code has just made an array, which Go code may go on to see.
func (c *Call) Made(base unsafe.Pointer, bytes uintptr) {
	if c.growth.made += uint64(bytes); bytes >= madeBytes {
		m := newMirror(nil, spanAt(base, bytes), allZero)
		m.made = weak.Make((*byte)(base))
		c.replace(m.span, m)
	}
}

// CanHold returns an error if a temporary is larger than the device, before the host tries to make its own side of it.
func (c *Call) CanHold(bytes uintptr) error {
	if uint64(bytes) <= c.info.Memory {
		return nil
	}
	return c.use(func() {
		must(fmt.Errorf("%w: one array needs %d bytes, and it has %d", ErrNoMemory, bytes, c.info.Memory))
	})
}

// Borrowed says that bytes at base, whatever they hold, are now a temporary full of zeros.
func (c *Call) Borrowed(base unsafe.Pointer, bytes uintptr, _ bool) {
	m := newMirror(base, spanAt(base, bytes), allZero)
	if m.temporary = true; bytes > 0 {
		c.replace(m.span, m)
	}
}

// Returned says that the temporary at base is dead.
func (c *Call) Returned(base unsafe.Pointer) { c.replace(spanAt(base, 1)) }

func (c *Call) replace(s span, with ...*mirror) {
	c.host = hostAccess{}
	c.look(func() {
		if len(c.own.meeting(s)) > 0 {
			c.drop(&c.own, func(m *mirror) bool { return m.lo < s.hi && s.lo < m.hi })
		}
		if len(with) > 0 {
			if c.own.insert(with...); len(c.own)%maxArrivals == 0 {
				c.drop(&c.own, (*mirror).isGarbage)
			}
		}
	})
}
