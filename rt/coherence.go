package rt

import "unsafe"

// A GPU has memory of its own and runs behind the host, and so does the processor while it gathers launches
// to run in tiles. Host code therefore says what it is about to use, with the methods here.

// Reads comes before a load, and takes its address and size.
func (c *Call) Reads(at, size uintptr) {
	if c.behind {
		c.reads(at, size)
	}
}

func (c *Call) reads(at, size uintptr) {
	if c.remote != nil {
		c.after(c.remote.Reads(at, size))
	} else if c.runner.Conflicts(at, size, false) {
		c.drain()
	}
}

// Writes comes before a store.
func (c *Call) Writes(at, size uintptr) {
	if c.behind {
		c.writes(at, size)
	}
}

func (c *Call) writes(at, size uintptr) {
	if c.remote != nil {
		c.after(c.remote.Writes(at, size))
	} else if c.runner.Conflicts(at, size, true) {
		c.drain()
	}
}

// Touches comes before Go code that may read n elements at base, and write them unless readOnly.
func (c *Call) Touches(base unsafe.Pointer, n int, size uintptr, readOnly bool) {
	switch {
	case !c.behind || base == nil || n <= 0:
	case c.remote != nil:
		c.after(c.remote.Touches(uintptr(base), uintptr(n)*size, !readOnly))
	case c.runner.Conflicts(uintptr(base), uintptr(n)*size, !readOnly):
		c.drain()
	}
}

// Settle comes before an effect that must not happen if an earlier loop has failed.
func (c *Call) Settle() {
	if c.remote != nil {
		c.after(c.remote.Settle())
	} else if c.behind {
		c.drain()
	}
}

// Synchronise comes before Go code that may use any memory but the function's temporaries.
func (c *Call) Synchronise() { c.synchronise(false) }

func (c *Call) synchronise(temporaries bool) {
	if c.remote != nil {
		c.after(c.remote.Synchronise(temporaries))
	} else if c.behind {
		c.drain()
	}
}

// Defers follows a defer statement, and is followed by a deferred RunsDeferred. The deferred function
// may recover and show how far the code got, so until then a loop that may fail is waited for at once.
func (c *Call) Defers() { c.deferred++ }

// RunsDeferred comes before a deferred function.
func (c *Call) RunsDeferred() {
	c.deferred--
	c.Synchronise()
}

// TakeBack comes before host code that may use those too.
func (c *Call) TakeBack() { c.synchronise(true) }

// Made follows the making of n elements that hold no pointers.
func (c *Call) Made(base unsafe.Pointer, n int, size uintptr) {
	if c.remote != nil && n > 0 {
		c.remote.Made(base, uintptr(n)*size)
	}
}

// Await returns the bits of a result.
func (c *Call) Await(p *Pending) uint64 {
	c.after(c.remote.Await(p))
	return p.Bits
}

// after leaves the call if the device has failed, or a kernel that it has waited for.
func (c *Call) after(err error) {
	if err != nil {
		c.abort(err)
	}
	c.raiseAny(c.remote.Fault())
}
