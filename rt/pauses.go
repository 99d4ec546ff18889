package rt

import (
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/memory"
	"github.com/sinter-go/sinter/internal/runtime/strand"
)

// pauses is the list in which the parents of a launch put off their children. One serves all of a call's launches in turn.
type pauses struct {
	// list has the counter in its first cache line.
	list *memory.Buffer
	// ready is set once the call has cleared the counter, which has since reached taken.
	ready bool
	taken int32
	// lent is set once the call has told its device of the list.
	lent bool
	// parents and capacity are the current launch's.
	parents  float64
	capacity int
	// calm holds the kernels whose counts are steady, and in which no parent paused. A GPU is not made to wait for those again.
	calm []*StrandPlan
}

const counterBytes = 128

func (p *pauses) forget() { p.ready, p.calm = false, p.calm[:0] }

func (p *pauses) frames() unsafe.Pointer { return unsafe.Add(p.list.Base(), counterBytes) }

// Pauses comes before a launch whose parents may pause. It returns their list, and the counter from which they take places in it.
func (c *Call) Pauses(plan *StrandPlan, parents float64, steady bool) (list unsafe.Pointer, words, capacity int, counter unsafe.Pointer, taken int32) {
	p := &c.pauses
	if p.parents = parents; slices.Contains(p.calm, plan) {
		p.parents = 0
	} else if steady && c.remote != nil {
		p.calm = append(p.calm, plan)
	}
	if c.spread != nil && c.device.Strands.HasEnough(parents, c.spread.Size()) {
		// One counter cannot serve several members.
		p.parents, p.capacity = 0, 0
		return nil, 0, 0, nil, 0
	}
	p.capacity = c.device.Strands.Capacity(p.parents)
	words = p.capacity * (plan.Header + 1)
	if bytes := counterBytes + (words+1)*wordBytes; p.list == nil || p.list.Size() < bytes {
		if p.lent {
			c.remote.Returned(p.list.Base())
			c.remote.Returned(p.frames())
		}
		p.list, p.ready = memory.Reserve(max(2*bytes, 1<<16)), false
	}
	if !p.ready {
		if *(*int32)(p.list.Base()), p.taken, p.ready, p.lent = 0, 0, true, c.remote != nil; p.lent {
			c.remote.Borrowed(p.list.Base(), counterBytes, true)
			c.remote.Borrowed(p.frames(), uintptr(p.list.Size()-counterBytes), true)
		}
	}
	return p.frames(), words, p.capacity, p.list.Base(), p.taken
}

// Threshold follows Pauses, for each child loop. It takes the operations in an iteration, and whether that has a child loop in turn.
func (c *Call) Threshold(cost float64, nested bool) (threshold, grain int) {
	return c.device.Strands.Threshold(c.pauses.parents, cost, nested)
}

// Resume starts on the parents that wanted to pause. Those that found the list full have gone on.
func (c *Call) Resume(plan *StrandPlan, paused int) *Strands {
	p := &c.pauses
	words := min(paused, p.capacity) * (plan.Header + 1)
	p.taken, p.calm = p.taken+int32(paused), slices.DeleteFunc(p.calm, func(calm *StrandPlan) bool { return calm == plan })
	c.Touches(p.frames(), words, wordBytes, true)
	return &Strands{call: c, plan: plan, schedule: strand.Resume(plan, c.device.Strands, unsafe.Slice((*uint64)(p.frames()), words))}
}
