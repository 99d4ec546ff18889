package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file decides for which elements of an array an accelerator takes memory.

// A room holds the elements that each member will use in some steps. To take them all at once saves
// moving a block when its halo arrives, which needs the memory twice.
type room map[roomKey]span

type roomKey struct {
	base     uintptr
	elemSize uintptr
	member   int
}

// eachUsed visits the elements of each view that a part uses where they are.
func (s *step) eachUsed(part *part, visit func(view int, key roomKey, elements span)) {
	for view, a := range s.arrayOf {
		if a < 0 || slices.Contains(s.distant, a) {
			continue
		}
		if lo, hi := s.arrays[a].elementsAt(part.uses[a].hull()); lo < hi {
			visit(view, roomKey{uintptr(s.Views[view].Base), s.Kernel.Views[view].ElemSize, part.member}, span{int64(lo), int64(hi)})
		}
	}
}

func (c *Call) roomFor(steps []step) room {
	if !c.hasDevices() {
		return nil
	}
	r := room{}
	for i := range steps {
		for k := range steps[i].plan.parts {
			if part := &steps[i].plan.parts[k]; c.isLocal(part.member) {
				steps[i].eachUsed(part, func(_ int, key roomKey, elements span) { r[key] = r[key].spanning(elements) })
			}
		}
	}
	return r
}

// narrow cuts l's views down to a part's room.
func (r room) narrow(l *launch.Launch, s *step, part *part) {
	l.Views = slices.Clone(l.Views)
	for view := range l.Views {
		l.Views[view].Lo = l.Views[view].Hi
	}
	s.eachUsed(part, func(view int, key roomKey, used span) {
		whole := s.arrays[s.arrayOf[view]].view
		elements := used.spanning(r[key].within(span{int64(whole.Lo), int64(whole.Hi)}))
		l.Views[view].Lo, l.Views[view].Hi = int(elements.lo), int(elements.hi)
	})
}
