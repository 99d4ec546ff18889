package rt

import (
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/strand"
)

const wordBytes = 8

// Strands are the rounds of one recursion, or of the child loops that one launch has put off.
type Strands struct {
	call     *Call
	schedule *strand.Schedule
	plan     *StrandPlan
	memory   strand.Memory
	scratch  Scratch
}

// Strands starts a loop from lo up to hi, whose iterations fork at a point.
func (c *Call) Strands(plan *StrandPlan, point, lo, hi int) *Strands {
	return &Strands{call: c, plan: plan, schedule: strand.Start(plan, c.device.Strands, point, lo, hi)}
}

// Next takes in the round that has just been launched, if any, and returns the memory and sizes for another. After the last, strands is 0.
func (s *Strands) Next() (words, pointers unsafe.Pointer, length, strands, budget int, overflowed bool) {
	c := s.call
	if s.memory.Words != nil {
		c.Settle()
		c.Touches(unsafe.Pointer(unsafe.SliceData(s.memory.Words)), len(s.memory.Words), wordBytes, true)
		if s.schedule.Collect(s.memory); c.inOrder {
			s.schedule.KeepOrder()
		}
	}
	r := s.schedule.Plan()
	if r.Strands == 0 || r.Overflowed {
		c.Return(&s.scratch)
		return nil, nil, 0, 0, 0, r.Overflowed
	}
	words = c.BorrowDirty(&s.scratch, r.Words, wordBytes, true)
	c.Touches(words, r.Words, wordBytes, false)
	if s.memory.Words = unsafe.Slice((*uint64)(words), r.Words); s.plan.Pointers {
		s.memory.Pointers = make([]unsafe.Pointer, r.Words)
	}
	s.schedule.Load(s.memory)
	return words, unsafe.Pointer(unsafe.SliceData(s.memory.Pointers)), r.Words, r.Strands, r.Budget, false
}
