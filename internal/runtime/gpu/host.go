package gpu

import (
	"slices"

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
)

// hostAccess remembers, until the next launch, the spans that the host has been given.
type hostAccess struct {
	readable, writable RecentSpans
	misses             int
}

// RecentSpans are memory that the host may use as it is.
type RecentSpans struct {
	spans [8]Span
	next  int
}

// Hold reports whether one of them contains s.
func (r *RecentSpans) Hold(s Span) bool {
	for i := range r.spans {
		if r.spans[i].contains(s) {
			return true
		}
	}
	return false
}

// Add takes the place of the oldest.
func (r *RecentSpans) Add(s Span) {
	r.spans[r.next], r.next = s, (r.next+1)%len(r.spans)
}

// Reads readies a scalar for the host to read.
func (c *Call) Reads(at, size uintptr) error {
	return c.access(Span{at, at + size}, &c.host.readable, false)
}

// Writes readies a scalar for the host to overwrite.
func (c *Call) Writes(at, size uintptr) error {
	return c.access(Span{at, at + size}, &c.host.writable, true)
}

func (c *Call) access(s Span, known *RecentSpans, write bool) error {
	if known.Hold(s) {
		return nil
	}
	ready, ok := Span{}, false
	if c.look(func() { ready, ok = c.readyAround(s, write) }); ok {
		known.Add(ready)
		return nil
	}
	return c.use(func() {
		window := s
		if c.host.misses++; c.host.misses > exactMisses {
			size := uintptr(firstWindow) << min(c.host.misses-exactMisses, maxDoublings)
			window = Span{s.Lo &^ (size - 1), (s.Hi + size - 1) &^ (size - 1)}
		}
		// The window ends with the array: what lies next to it may be another goroutine's.
		mirrors := c.meeting(s)
		if !write && len(mirrors) == 1 && mirrors[0].size() <= firstWindow {
			window = mirrors[0].Span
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
func (c *Call) readyAround(s Span, write bool) (Span, bool) {
	ready := Span{0, ^uintptr(0)}
	c.meeting(s)
	for _, t := range []table{c.own, c.kept} {
		at := t.endingAfter(s.Lo)
		if at > 0 {
			ready.Lo = max(ready.Lo, t[at-1].Hi)
		}
		if at == len(t) {
			continue
		}
		if m := t[at]; m.Lo > s.Lo {
			ready.Hi = min(ready.Hi, m.Lo)
		} else if i := m.runAt(s.Lo); m.runs[i].holder == onHost || m.runs[i].holder == onBoth && !write {
			ready = ready.within(m.spanOf(i))
		} else {
			return ready, false
		}
	}
	return ready, ready.contains(s)
}

// fetchAll brings s to the host. A fault that is found on the way comes first.
func (c *Call) fetchAll(mirrors table, s Span) {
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
	read := []Span{{at, at + bytes}}
	return c.use(func() {
		if write {
			c.hand(read, read)
		} else {
			c.hand(read, nil)
		}
	})
}

// hand gives the host some spans to read, of which it may write some.
func (c *Call) hand(read, written []Span) {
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
				c.fetch(m, m.Span)
			}
		})
		if c.fallible {
			c.collect()
		}
		for _, m := range reachable {
			c.outdate(m, m.Span)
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
		var read, written []Span
		l.EachPiece(func(p launch.Piece, isWritten bool) {
			if read = append(read, spanAt(p.Base, p.Bytes)); isWritten {
				written = append(written, read[len(read)-1])
			}
		})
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
