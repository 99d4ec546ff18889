package rt

import (
	"math"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// A Scratch serves one make whose result is dead by the time it is made again.
type Scratch struct {
	buffer *memory.Buffer
}

// Borrow returns n zeroed elements, which hold no pointers, until the next Borrow or Return of s.
func (c *Call) Borrow(s *Scratch, n int, size uintptr) unsafe.Pointer {
	return c.BorrowDirty(s, n, size, false)
}

// BorrowDirty is Borrow, but may leave old values in elements that will all be overwritten.
func (c *Call) BorrowDirty(s *Scratch, n int, size uintptr, overwritten bool) unsafe.Pointer {
	if size > 0 && n > math.MaxInt/int(size) {
		panic("runtime error: makeslice: len out of range")
	}
	bytes, fresh := max(n, 0)*int(size), false
	if s.buffer != nil && s.buffer.Size() < bytes {
		c.Return(s)
	}
	for _, buffer := range c.retired {
		c.giveBack(buffer)
	}
	if c.retired = nil; s.buffer == nil {
		if c.remote != nil {
			c.after(c.remote.CanHold(uintptr(bytes)))
		}
		s.buffer, fresh = c.device.CPU.Scratch.Get(bytes)
	}
	if c.remote != nil {
		c.remote.Borrowed(s.buffer.Base(), uintptr(bytes), fresh)
	} else if !fresh && !overwritten {
		c.zero(s.buffer.Base(), bytes)
	}
	return s.buffer.Base()
}

// Return gives back what s holds.
func (c *Call) Return(s *Scratch) {
	switch {
	case s.buffer == nil:
	case c.spread != nil && c.spread.Uses(s.buffer.Base()):
		// To run the queue now could be to meet other ranks in the middle of a panic that they know nothing of.
		c.retired = append(c.retired, s.buffer)
	default:
		c.giveBack(s.buffer)
	}
	s.buffer = nil
}

func (c *Call) giveBack(buffer *memory.Buffer) {
	if c.remote != nil {
		c.remote.Returned(buffer.Base())
	} else {
		c.Writes(uintptr(buffer.Base()), uintptr(buffer.Size()))
	}
	c.device.CPU.Scratch.Put(buffer)
}

var zeroKernel = Kernel{
	Rank: 1, Views: []ViewShape{{ElemSize: 1, Written: true}}, Skewed: true,
	Reach: &Reach{Terms: []Term{{Op: 'i'}, {Op: 'k', X: 1}}, Touches: []Touch{{When: 1, Subscripts: []int{0}, Size: 1, Write: true}}},
	Go:    func(t *Task) { clear(unsafe.Slice((*byte)(t.Pointer(0)), t.Box.Hi[0])[t.Box.Lo[0]:]) },
}

var zeroPlace = Place{Func: "clearing temporaries"}

// zero clears memory on the threads that are about to use it.
func (c *Call) zero(base unsafe.Pointer, bytes int) {
	l := c.Prepare(&zeroKernel, &zeroPlace)
	l.Box.Lo[0], l.Box.Hi[0], l.Cost, l.Bytes, l.Views[0] = 0, bytes, 0.25, uint64(bytes), View{Base: base, Hi: bytes}
	l.Flops, l.Accessed = 0, 1
	c.start()
}
