package gpu

import (
	"fmt"
	"unsafe"
	"weak"
)

// This file follows the arrays that a call makes.

// madeBytes is the size from which a new array is cleared on the device and not uploaded.
const madeBytes = 16 << 10

// Made says that compiled code has just made an array, which Go code may go on to see.
func (c *Call) Made(base unsafe.Pointer, bytes uintptr) {
	if c.growth.made += uint64(bytes); bytes >= madeBytes {
		m := newMirror(nil, spanAt(base, bytes), allZero)
		m.made = weak.Make((*byte)(base))
		c.replace(m.Span, m)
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
		c.replace(m.Span, m)
	}
}

// Returned says that the temporary at base is dead.
func (c *Call) Returned(base unsafe.Pointer) { c.replace(spanAt(base, 1)) }

func (c *Call) replace(s Span, with ...*mirror) {
	c.host = hostAccess{}
	c.look(func() {
		if len(c.own.meeting(s)) > 0 {
			c.drop(&c.own, func(m *mirror) bool { return m.Lo < s.Hi && s.Lo < m.Hi })
		}
		if len(with) > 0 {
			if c.own.insert(with...); len(c.own)%maxArrivals == 0 {
				c.drop(&c.own, (*mirror).isGarbage)
			}
		}
	})
}
