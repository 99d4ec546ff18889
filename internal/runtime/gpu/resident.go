package gpu

import "github.com/sinter-go/sinter/internal/runtime/launch"

// Holds reports whether the host would have to wait for some of what a launch uses.
func (c *Call) Holds(l *launch.Launch) bool {
	held := false
	for _, p := range l.Pending {
		held = held || p != nil && !p.Done
	}
	c.look(func() {
		for i, v := range l.Views {
			v.Walk(&l.Kernel.Views[i], func(p launch.Piece) {
				held = held || c.onlyOnDevice(spanAt(p.Base, p.Bytes))
			})
		}
	})
	return held
}

func (c *Call) onlyOnDevice(s Span) bool {
	for _, m := range c.meeting(s) {
		for i := m.runAt(s.Lo); i < len(m.runs) && m.spanOf(i).Lo < s.Hi; i++ {
			if m.runs[i].holder == onDevice {
				return true
			}
		}
	}
	return false
}
