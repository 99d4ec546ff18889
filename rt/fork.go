package rt

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

// A Parent is the call that made a function value with par loops. Plain Go may call that value from any
// goroutine, also after the call has ended, so each time is a call of its own.
type Parent struct {
	device    *device.Device
	module    *Module
	goroutine string
	// call is nil once it has ended. Only its own goroutine follows the pointer.
	call atomic.Pointer[Call]
}

// AsParent returns c for a function value to keep.
func (c *Call) AsParent() *Parent {
	if c.asParent == nil {
		c.asParent = &Parent{device: c.device, module: c.module, goroutine: spread.Goroutine()}
		c.asParent.call.Store(c)
	}
	return c.asParent
}

// spareDevice serves the function values that outlive their own.
var spareDevice = sync.OnceValues(func() (*device.Device, error) { return device.Open("cpu") })

// Fork starts a call, after which Join is deferred. It can be cancelled only on the parent's goroutine
// while that lasts: anywhere else, nothing would stop the panic that ends it.
func (p *Parent) Fork() *Call {
	ctx, parent := context.Background(), p.call.Load()
	if parent != nil && spread.Goroutine() == p.goroutine {
		parent.Poll()
		ctx = parent.ctx
	} else {
		parent = nil
	}
	d := p.device
	for d.Acquire() != nil {
		spare, err := spareDevice()
		if err != nil {
			panic(err)
		}
		d = spare
	}
	c := begin(ctx, d, p.module, "")
	c.parent = parent
	return c
}

// Join ends a call that Fork started, and lets any panic go on.
func (c *Call) Join() {
	defer func() {
		if c.remote != nil {
			// What Synchronise has not reported cannot matter to anyone.
			_ = c.remote.End()
		}
		if c.parent != nil {
			c.parent.raised, c.parent.aborted = c.raised, c.aborted
		}
		c.release()
	}()
	if c.aborted == nil {
		// The caller is plain Go, and must see kept arrays too.
		c.Synchronise()
	}
}
