package rt

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A Call is one call of a twin. Host code leaves it on a fault or on cancellation by panicking,
// so that the user's deferred functions run as they would in plain Go; End turns that into an error.
type Call struct {
	runner cpu.Runner
	ctx    context.Context
	device *device.Device
	module *Module
	// stop is set when the context ends, and unwatch withdraws that arrangement.
	stop      uint32
	unwatch   func() bool
	cancelled bool
	fellBack  bool
}

var idleCalls = sync.Pool{New: func() any { return new(Call) }}

// Begin starts a call. Unless it fails, the twin defers End.
func Begin(ctx context.Context, dev *sinter.Device, module *Module) (*Call, error) {
	if ctx == nil {
		return nil, errors.New("sinter: the context is nil; pass context.Background()")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	engine, err := (*device.Device)(dev).Acquire()
	if err != nil {
		return nil, err
	}
	c := idleCalls.Get().(*Call)
	c.ctx, c.device, c.module = ctx, (*device.Device)(dev), module
	c.runner.Attach(engine, module, &c.stop)
	if ctx.Done() != nil {
		c.unwatch = context.AfterFunc(ctx, func() { atomic.StoreUint32(&c.stop, 1) })
	}
	return c, nil
}

// End finishes the call and stores in *err what ended it early, if anything did.
func (c *Call) End(err *error) {
	if value := recover(); c.cancelled {
		*err = c.ctx.Err()
	} else if value != nil {
		*err = panicError(value)
	}
	c.device.Release()
	c.runner.Detach()
	// Once the watcher has started, it may set stop at any time.
	if c.unwatch == nil || c.unwatch() {
		c.ctx, c.device, c.unwatch, c.fellBack = nil, nil, nil, false
		idleCalls.Put(c)
	}
}

// Poll leaves the call if its context has ended.
func (c *Call) Poll() {
	if atomic.LoadUint32(&c.stop) != 0 {
		c.cancel()
	}
}

func (c *Call) cancel() {
	c.cancelled = true
	panic(c.ctx.Err())
}

// OnGPU reports whether the device wants many short pieces of work, not a few long ones.
func (c *Call) OnGPU() bool { return false }

// Prepare returns the launch that the next Run starts, for host code to fill in.
func (c *Call) Prepare(k *Kernel) *Launch {
	l := &c.runner.Launch
	l.Kernel = k
	l.Scalars = slices.Grow(l.Scalars[:0], k.Scalars)[:k.Scalars]
	l.Views = slices.Grow(l.Views[:0], len(k.Views))[:len(k.Views)]
	return l
}

// Run runs the prepared launch. It returns false, having done nothing, if the arrays overlap.
func (c *Call) Run() bool {
	if c.runner.Overlaps() {
		return false
	}
	c.device.Counters().Launches.Add(1)
	c.run()
	return true
}

func (c *Call) run() {
	if fault := c.runner.Run(); fault != nil {
		c.Fail(fault.Site, fault.Values[:]...)
	}
}

// Rearranged says that slices or pointers in memory may have changed since the last launch.
// Host code calls it on entry, and wherever that can happen.
func (c *Call) Rearranged() { c.runner.Rearranged() }

// RanSerially records that a loop gave up its launch and ran in plain Go's order.
func (c *Call) RanSerially() {
	if !c.fellBack {
		c.fellBack = true
		c.device.Counters().Fallbacks.Add(1)
	}
}

// Fail leaves the call because the check at a site failed.
func (c *Call) Fail(site int, values ...uint64) {
	switch site {
	case launch.SiteStopped:
		c.cancel()
	case launch.SiteOutOfMemory:
		panic("out of memory for an array made inside a par loop")
	}
	s := c.module.Sites[site-1]
	panic(&sinter.PanicError{File: s.File, Line: s.Line, Message: s.Message(values)})
}
