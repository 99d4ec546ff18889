package gpu

import (
	"encoding/binary"
	"slices"
	"unsafe"
	"weak"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file serves a caller that spreads launches over several devices. That knows which has the present value
// of each byte, and moves bytes between them through the host's arrays.

// A Part says what a launch over a part of a box does with memory. The launch's views cover all of it.
type Part struct {
	// Zero is to be cleared first. Relayed has come from another device, and is a part of Read.
	Zero, Relayed, Read, Written []Span
	// Private is the memory that Synchronise leaves on the device.
	Private []Span
	// Distant, in address order, is where the kernel finds the views that are listed in Lookups. Those are empty in the launch.
	Distant []Loan
	Lookups []int
	// Tag comes back with a fault.
	Tag uint32
}

func (p *Part) tag() uint32 {
	if p == nil {
		return 0
	}
	return p.Tag
}

// RunPart is Run for a part. The device takes memory only for the elements of each view from Lo up to Hi.
func (c *Call) RunPart(l *launch.Launch, part *Part) error {
	c.part = part
	defer func() { c.part = nil }()
	return c.Run(l)
}

// FaultTag returns the tag of the part that made the latest Fault.
func (c *Call) FaultTag() uint32 { return c.faultTag }

func (c *Call) eachMeeting(spans []Span, visit func(*mirror, Span)) {
	for _, s := range spans {
		for _, m := range c.meeting(s) {
			visit(m, m.within(s))
		}
	}
}

// hullAt returns the memory of the elements that all the views with one base cover. A kernel has one pointer for them.
func hullAt(l *launch.Launch, base unsafe.Pointer) (n need) {
	for i, v := range l.Views {
		size := l.Kernel.Views[i].ElemSize
		if v.Base != base || base == nil || v.Hi <= v.Lo || size == 0 {
			continue
		}
		first := unsafe.Add(base, uintptr(v.Lo)*size)
		if n.objects == nil || uintptr(first) < n.Lo {
			n.Lo, n.objects = uintptr(first), []unsafe.Pointer{first}
		}
		n.Hi = max(n.Hi, uintptr(base)+uintptr(v.Hi)*size)
	}
	return n
}

func (c *Call) bindPart(l *launch.Launch, save func(*mirror, Span)) []Address {
	c.placeViews(l)
	p := c.part
	if len(p.Distant) > 0 {
		c.putDistant(p.Distant)
	}
	c.eachMeeting(p.Private, func(m *mirror, s Span) { m.temporary = m.temporary || s == m.Span })
	c.eachMeeting(p.Zero, func(m *mirror, s Span) { m.change(s, func(_ Span, st state) state { return state{allZero, st.keeps} }) })
	c.transfer.relaying = true
	c.eachMeeting(p.Relayed, c.send)
	c.transfer.relaying = false
	c.eachMeeting(p.Zero, c.send)
	c.eachMeeting(p.Read, c.send)
	if c.transfer.flush(); save != nil {
		c.eachMeeting(p.Written, save)
	}
	c.eachMeeting(p.Written, c.written)
	c.bases = c.bases[:0]
	for i, v := range l.Views {
		if hull := hullAt(l, v.Base); slices.Contains(p.Lookups, i) {
			c.bases = append(c.bases, Address(uintptr(v.Base))|distantBit)
		} else if hull.objects != nil {
			c.bases = append(c.bases, c.holding(hull.Span).address(uintptr(v.Base)))
		} else {
			c.bases = append(c.bases, c.addressOf(v.Base))
		}
	}
	return c.bases
}

// placeViews gives the views' arrays a place, and sends the pointers that lead to them.
func (c *Call) placeViews(l *launch.Launch) {
	if c.boundAt != c.placement || len(c.bound) > maxArrivals {
		clear(c.bound)
	}
	c.bindings, c.needs, c.boundAt = c.bindings[:0], c.needs[:0], c.placement
	skipped := false
	for i, v := range l.Views {
		b, hull := binding{View: v, shape: &l.Kernel.Views[i]}, hullAt(l, v.Base)
		if hull.objects == nil || v.Hi <= v.Lo {
			continue
		}
		if c.needs = append(c.needs, hull); c.bound[b.key()] {
			skipped = true
		} else if len(b.shape.Hops) > 0 {
			c.followRows(&b)
			c.bindings = append(c.bindings, b)
		}
	}
	c.cover(c.needs)
	for _, b := range c.bindings {
		c.translate(b)
	}
	if skipped && c.boundAt != c.placement {
		c.placeViews(l)
		return
	} else if c.boundAt != c.placement {
		clear(c.bound)
	}
	for _, b := range c.bindings {
		c.each(b.headers, c.send)
		c.bound[b.key()] = true
	}
	c.boundAt = c.placement
}

// Load uploads arrays, in place of what the device had of them.
func (c *Call) Load(arrays []Array) error {
	return c.use(func() {
		c.needs = c.needs[:0]
		spans := make([]Span, len(arrays))
		for i, a := range arrays {
			s := spanAt(a.Base, a.Bytes)
			if last := len(c.needs) - 1; last >= 0 && c.needs[last].Hi == s.Lo {
				c.needs[last].Hi, c.needs[last].objects = s.Hi, append(c.needs[last].objects, a.Base)
			} else {
				c.needs = append(c.needs, need{s, []unsafe.Pointer{a.Base}})
			}
			spans[i] = s
		}
		c.cover(c.needs)
		c.eachMeeting(spans, c.outdate)
		c.eachMeeting(spans, c.send)
		c.transfer.flush()
	})
}

// Fetch starts to bring spans to the host, as they are after the launches so far. If relayed, they are on their way to another device.
func (c *Call) Fetch(spans []Span, relayed bool) error {
	return c.use(func() {
		c.transfer.relaying = relayed
		c.eachMeeting(spans, c.fetch)
		if c.transfer.relaying = false; c.fallible && c.transfer.expects() {
			c.probe = newMirror(unsafe.Pointer(&c.probed), spanAt(unsafe.Pointer(&c.probed), wordBytes), onDevice)
			c.probe.block, c.probe.at = c.status.block, c.status.at
			c.transfer.each(false, c.probe, c.probe.Span, c.transfer.expect(c.probe))
		}
		c.transfer.mark()
	})
}

// Fetched waits for that, and not for later launches unless an earlier one has failed.
func (c *Call) Fetched() error {
	return c.use(func() {
		if c.transfer.reach(); binary.NativeEndian.Uint32(c.probed[:]) != 0 {
			clear(c.probed[:])
			c.collect()
		}
	})
}

// Relay replaces what the device has of spans with the host's bytes, which have come from other devices.
func (c *Call) Relay(spans []Span) error {
	return c.use(func() {
		c.eachMeeting(spans, c.outdate)
		c.transfer.relaying = true
		c.eachMeeting(spans, func(m *mirror, s Span) {
			if m.block != nil {
				c.send(m, s)
			}
		})
		c.transfer.relaying = false
		c.transfer.flush()
	})
}

// Outdate forgets what the device has of spans.
func (c *Call) Outdate(spans []Span) { c.look(func() { c.eachMeeting(spans, c.outdate) }) }

// Forget frees the mirrors of memory that is dead.
func (c *Call) Forget(s Span) { c.replace(s) }

// Sweep gives back the arrays that no launch has used since the last time, and lets the private ones in made become garbage.
func (c *Call) Sweep(made []Span) error {
	return c.use(func() {
		c.eachMeeting(made, func(m *mirror, s Span) {
			if s == m.Span && m.base != nil {
				m.made, m.base, m.anchors = weak.Make((*byte)(m.base)), nil, nil
			}
		})
		c.sweep()
		clear(c.bindings[:cap(c.bindings)])
		clear(c.needs[:cap(c.needs)])
	})
}
