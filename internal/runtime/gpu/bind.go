package gpu

import (
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// nowhere is the device address of an empty array that is not nil.
const nowhere Address = 8

// A binding is one view of a launch on its way to the device.
type binding struct {
	launch.View
	shape *launch.ViewShape
	// headers are the arrays that lead to the footprint.
	headers, footprint []Span
	// overwritten is set if the kernel needs nothing that the footprint held.
	overwritten bool
}

// A nestedView names a view with hops. Following them costs time for every row, so the result is remembered.
type nestedView struct {
	shape  *launch.ViewShape
	base   uintptr
	lo, hi int
}

func (b *binding) key() nestedView { return nestedView{b.shape, uintptr(b.Base), b.Lo, b.Hi} }

// bind brings a launch's arrays to the device, and returns the address of each view's base.
// Unless nil, save is shown what the kernel is about to write.
func (c *Call) bind(l *launch.Launch, save func(*mirror, Span)) []Address {
	if c.boundAt != c.version || save != nil || len(c.bound) > maxArrivals {
		clear(c.bound)
	}
	c.bindings, c.needs = c.bindings[:0], c.needs[:0]
	skipped := false
	for i, v := range l.Views {
		b := binding{View: v, shape: &l.Kernel.Views[i]}
		if len(b.shape.Hops) > 0 && c.bound[b.key()] {
			skipped = true
		} else if !b.shape.Idle && v.Base != nil && v.Lo < v.Hi {
			c.follow(&b, l.Sizes.Views[i])
			c.bindings = append(c.bindings, b)
		}
	}
	c.takeFromOthers()
	c.cover(c.needs)
	for _, b := range c.bindings {
		if len(b.shape.Hops) > 0 {
			c.translate(b)
		}
	}
	if skipped && c.boundAt != c.version {
		return c.bind(l, save)
	}
	for _, b := range c.bindings {
		c.each(b.headers, c.send)
		if !b.overwritten {
			c.each(b.footprint, c.send)
		}
	}
	c.transfer.flush()
	for _, b := range c.bindings {
		if b.shape.Written && save != nil {
			c.each(b.footprint, save)
		}
	}
	for _, b := range c.bindings {
		if b.shape.Written {
			c.each(b.footprint, c.written)
		}
	}
	if c.boundAt != c.version {
		clear(c.bound)
	}
	for _, b := range c.bindings {
		if len(b.shape.Hops) > 0 {
			c.bound[b.key()] = true
		}
	}
	c.boundAt, c.bases = c.version, c.bases[:0]
	for _, v := range l.Views {
		c.bases = append(c.bases, c.addressOf(v.Base))
	}
	return c.bases
}

func (c *Call) each(spans []Span, visit func(*mirror, Span)) {
	for _, s := range spans {
		visit(c.holding(s), s)
	}
}

func (c *Call) addressOf(p unsafe.Pointer) Address {
	if p == nil {
		return 0
	}
	if m := c.holding(spanAt(p, 1)); m != nil && m.block != nil {
		return m.address(uintptr(p))
	}
	return nowhere
}

// follow finds a view's spans, and adds what they need.
func (c *Call) follow(b *binding, extent launch.Extent) {
	// Room for the whole array saves moving it when a later launch uses more.
	if all := spanAt(b.Base, uintptr(max(extent.Len, b.Hi))*b.shape.ElemSize); all.size() > 0 {
		c.needs = append(c.needs, need{all, []unsafe.Pointer{b.Base}})
	}
	bytes := c.followRows(b)
	b.overwritten = b.shape.Written && (extent.Overwritten == launch.WholeFootprint || uintptr(extent.Overwritten) == bytes)
}

// followRows is follow for all but the view's own elements. It returns the size of the footprint.
func (c *Call) followRows(b *binding) uintptr {
	// latest holds the last need of each level, which the next row may continue.
	latest, bytes := make([]int, len(b.shape.Hops)+1), uintptr(0)
	b.Walk(b.shape, func(p launch.Piece) {
		if p.Bytes == 0 {
			return
		}
		s, list := spanAt(p.Base, p.Bytes), &b.headers
		if p.Hops == len(b.shape.Hops) {
			list, bytes = &b.footprint, bytes+p.Bytes
		}
		n := &c.needs[latest[p.Hops]]
		continues := latest[p.Hops] > 0 && n.Hi == s.Lo
		switch {
		case continues:
			n.Hi, n.objects = s.Hi, append(n.objects, p.Base)
		case p.Hops > 0:
			latest[p.Hops], c.needs = len(c.needs), append(c.needs, need{s, []unsafe.Pointer{p.Base}})
		}
		if last := len(*list) - 1; continues && (*list)[last].Hi == s.Lo && n.contains((*list)[last]) {
			(*list)[last].Hi = s.Hi
		} else {
			*list = append(*list, s)
		}
	})
	return bytes
}

// takeFromOthers lets calls work on interleaved parts of one array. A footprint comes back whole,
// so only one call at a time may have written it.
func (c *Call) takeFromOthers() {
	for other := range c.calls {
		if other == c || other.gaveUp.Load() {
			continue
		}
		for _, b := range c.bindings {
			other.eachShared(b.footprint, c.fetch)
		}
		c.transfer.finish()
		for _, b := range c.bindings {
			if b.shape.Written {
				other.eachShared(b.footprint, c.outdate)
			}
		}
	}
}

// eachShared visits the call's own mirrors that meet spans and that another call can reach.
func (c *Call) eachShared(spans []Span, visit func(*mirror, Span)) {
	for _, s := range spans {
		for _, m := range c.own.meeting(s) {
			if !m.temporary {
				visit(m, s)
			}
		}
	}
}
