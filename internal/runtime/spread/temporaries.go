package spread

import (
	"fmt"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// This file follows the arrays that do not outlive a call.

// CanHold returns an error if a temporary is larger than all the accelerators, before the host tries to make its own side of it.
func (c *Call) CanHold(bytes uintptr) error {
	total := uint64(0)
	for _, e := range c.engines {
		total += e.Info().Memory
	}
	if c.world == nil && total > 0 && uint64(bytes) > total {
		c.err = fmt.Errorf("sinter: %w: one array needs %d bytes, and its members have %d", gpu.ErrNoMemory, bytes, total)
	}
	return c.err
}

// Borrowed says that bytes at base are now a temporary full of zeros, which they need not hold yet.
func (c *Call) Borrowed(base unsafe.Pointer, bytes uintptr, zeroed bool) {
	if c.Returned(base); c.err == nil && bytes > 0 {
		o := c.trackNew(base, bytes)
		o.owner, o.dirty = c, !zeroed
	}
}

// Uses reports whether launches that have yet to run use the temporary at base.
func (c *Call) Uses(base unsafe.Pointer) bool {
	if len(c.queue.jobs) == 0 {
		return false
	}
	o := c.directory.at(int64(uintptr(base))).origin
	return o != nil && c.queue.obstacles(true).meets(o.memory.hull())
}

// Returned says that the temporary at base is dead.
func (c *Call) Returned(base unsafe.Pointer) {
	if c.enter(); !c.hasTurn {
		return
	}
	o := c.directory.at(int64(uintptr(base))).origin
	if o == nil {
		return
	}
	if c.err == nil && c.Uses(base) {
		c.drain()
	}
	c.untrack(o.memory)
	for _, a := range c.accelerators {
		a.Forget(o.memory.hull().onHost())
	}
}
