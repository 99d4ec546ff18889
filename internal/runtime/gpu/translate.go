package gpu

import (
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// translate makes the pointers that a view follows point into the device's memory. It also keeps the
// lengths beside them true, so that a kernel stays inside its arrays even if a kept header was changed without a Push.
func (c *Call) translate(b binding) {
	// One transfer of all from the first change to the last costs less than one for each.
	stale := map[*mirror]*Span{}
	var holder *mirror
	var changed *Span
	c.eachOutdatedPatch(b, func(m *mirror, at uintptr, _ *patch, _ patch) {
		if m != holder {
			if holder, changed = m, stale[m]; changed == nil {
				changed = &Span{m.Hi, m.Lo}
				stale[m] = changed
			}
		}
		*changed = Span{min(changed.Lo, at), max(changed.Hi, at+wordBytes)}
	})
	if len(stale) == 0 {
		return
	}
	for m, s := range stale {
		c.fetch(m, *s)
	}
	c.transfer.finish()
	for m, s := range stale {
		c.outdate(m, *s)
	}
	c.eachOutdatedPatch(b, func(_ *mirror, _ uintptr, known *patch, needed patch) { *known = needed })
	c.version, c.placement = c.version+1, c.placement+1
}

func (c *Call) eachOutdatedPatch(b binding, visit func(m *mirror, at uintptr, known *patch, needed patch)) {
	// A row is mostly in the same mirror as the one before, and so is its header.
	holder, target := new(mirror), new(mirror)
	b.Walk(b.shape, func(link launch.Piece) {
		if link.Hops == 0 {
			return
		}
		header := spanAt(link.Holder, uintptr(link.HolderWords)*wordBytes)
		if !holder.contains(header) {
			if holder = c.holding(spanAt(link.Holder, wordBytes)); holder.patches == nil {
				holder.patches = make([]patch, holder.Hi/wordBytes-holder.Lo/wordBytes)
			}
		}
		// Even an empty row gets its true place, because another view may reach up to its capacity.
		var address Address
		if row := spanAt(link.Base, max(link.Bytes, 1)); link.Bytes == 0 {
			address = c.addressOf(link.Base)
		} else {
			if !target.contains(row) {
				target = c.holding(row)
			}
			address = target.address(row.Lo)
		}
		words, first := holder.patchesIn(header)
		for i := range words {
			host := uint64(*(*uintptr)(unsafe.Add(link.Holder, i*wordBytes)))
			needed := patch{host, host, true}
			if i == 0 {
				needed.device = uint64(address)
			}
			if words[i] != needed {
				visit(holder, first+uintptr(i)*wordBytes, &words[i], needed)
			}
		}
	})
}
