package rt

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/memory"
	"github.com/sinter-go/sinter/internal/runtime/record"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

// A Call is one call of a twin. Host code leaves it on a fault or on cancellation by panicking,
// so that the user's deferred functions run as they would in plain Go; End turns that into an error.
type Call struct {
	runner cpu.Runner
	// remote is nil on the processor. spread is the same call, if the device has several members.
	remote remote
	spread *spread.Call
	// retired are temporaries that launches in the queue of those still use.
	retired []*memory.Buffer
	// behind is set while launches may not yet have run: always on those, and on the processor while some wait to run in tiles.
	behind bool
	ctx    context.Context
	device *device.Device
	module *Module
	// function is empty for a function value. began is for a profile.
	function string
	began    record.Time
	// stop is set when the context ends, and unwatch withdraws that arrangement.
	stop    uint32
	unwatch func() bool
	// aborted is the cancellation or the device's error, which the function cannot recover from.
	aborted  error
	fellBack bool
	// inOrder is set if the last loop had to keep plain Go's order.
	inOrder    bool
	pauses     pauses
	handedBack *handedBack
	// deferred counts the deferred functions that are yet to run.
	deferred int
	// raised is the last failed check.
	raised raisedPanic
	// panics build the values whose types only a host function can spell.
	panics map[string]func(values []any) any
	// asParent is made for the first function value, and parent is set for a call of one that can be cancelled.
	asParent *Parent
	parent   *Call
}

var idleCalls = sync.Pool{New: func() any { return new(Call) }}

// Begin starts a call of a function's twin. Unless it fails, that defers End.
func Begin(ctx context.Context, dev *sinter.Device, module *Module, function string) (*Call, error) {
	if ctx == nil {
		return nil, errors.New("sinter: the context is nil; pass context.Background()")
	}
	d := (*device.Handle)(dev).Device()
	if err := ctx.Err(); err != nil && !d.HasRanks() {
		return nil, err
	}
	if err := d.Acquire(); err != nil {
		return nil, err
	}
	c := begin(ctx, d, module, function)
	if c.spread != nil && (ctx.Err() != nil || c.spread.Settle() != nil) {
		// The other ranks must hear of it.
		var err error
		c.interrupt()
		c.End(&err)
		return nil, err
	}
	return c, nil
}

// begin is called by a function that the code which makes the call has called.
func begin(ctx context.Context, d *device.Device, module *Module, function string) *Call {
	c := idleCalls.Get().(*Call)
	c.ctx, c.device, c.module, c.function, c.began = ctx, d, module, function, d.Track.Start()
	c.runner.Attach(d.CPU, module, &c.stop)
	if d.Group != nil {
		c.beginSpread()
	} else if len(d.GPUs) > 0 {
		c.remote = d.GPUs[0].Begin(module)
	}
	c.behind = c.remote != nil
	if ctx.Done() != nil {
		c.unwatch = context.AfterFunc(ctx, c.interrupt)
	}
	return c
}

func (c *Call) interrupt() {
	if atomic.StoreUint32(&c.stop, 1); c.remote != nil {
		c.remote.Stop()
	}
}

// End finishes the call and stores in *err what ended it early, if anything did.
func (c *Call) End(err *error) {
	if value := recover(); value != nil && c.aborted == nil {
		*err = c.raised.describe(value)
	}
	if c.remote != nil {
		c.endRemotely(err)
	} else if c.behind && c.aborted == nil {
		c.prefer(c.runner.Drain(), err)
	}
	if c.aborted != nil {
		*err = c.aborted
	}
	if track := c.device.Track; track != nil {
		track.End(record.CallOf(c.module, c.function), c.began)
	}
	c.release()
}

func (c *Call) release() {
	if c.asParent != nil {
		c.asParent.call.Store(nil)
	}
	c.pauses.forget()
	c.pauses.lent = false
	for _, buffer := range c.retired {
		c.device.CPU.Scratch.Put(buffer)
	}
	c.device.Release()
	c.runner.Detach()
	// Once the watcher has started, it may set stop at any time. So may a notice from another rank.
	if (c.unwatch == nil || c.unwatch()) && c.spread == nil {
		c.ctx, c.device, c.remote, c.unwatch, c.aborted, c.fellBack = nil, nil, nil, nil, nil, false
		c.raised, c.asParent, c.parent = raisedPanic{}, nil, nil
		idleCalls.Put(c)
	}
}

// prefer lets a kernel's fault take the place of whatever the host met after enqueueing it.
func (c *Call) prefer(fault *Fault, err *error) {
	if fault != nil && fault.Site == launch.SiteStopped {
		c.aborted = c.cancellation()
	} else if fault != nil {
		*err = c.failure(fault.Site, fault.Values[:]).err
	}
}

// Poll leaves the call if its context has ended.
func (c *Call) Poll() {
	if atomic.LoadUint32(&c.stop) != 0 {
		c.abort(c.cancellation())
	}
}

// cancellation allows for the context of another rank having ended.
func (c *Call) cancellation() error { return cmp.Or(c.ctx.Err(), context.Canceled) }

func (c *Call) abort(err error) {
	c.aborted, c.behind = cmp.Or(c.aborted, err), c.remote != nil
	c.runner.Discard()
	panic(err)
}

// Fail leaves the call because the check at a site failed, unless an earlier loop did.
func (c *Call) Fail(site int, values ...uint64) {
	c.Settle()
	c.raise(site, values)
}

func (c *Call) raise(site int, values []uint64) {
	if site == launch.SiteStopped {
		c.abort(c.cancellation())
	}
	// The function may recover, and the launch has taken places that nothing has counted.
	c.pauses.forget()
	c.raised = c.failure(site, values)
	panic(c.raised.value)
}

func (c *Call) failure(site int, values []uint64) raisedPanic {
	if site == launch.SiteOutOfMemory {
		site = int(values[2])
	}
	return c.failedCheck(c.module.Sites[site-1], values)
}
