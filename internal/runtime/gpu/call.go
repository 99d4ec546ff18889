package gpu

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// The layout of a call's status, which prelude.h shares: a fault's site, the count of finished
// groups, the fault's values and tag, and then the results that the host has not yet collected.
const (
	faultValuesAt = 8
	faultTagAt    = faultValuesAt + launch.MaxFaultValues*wordBytes
	resultsAt     = 128
	statusBytes   = 4096
)

// Bounds on what a call enqueues before it waits, so that cancellation is prompt.
const (
	maxQueuedLaunches = 512
	// The work is for each multiprocessor, or for each core of a device that is the processor.
	maxQueuedWork, maxQueuedCoreWork = 5e8, 2e7
)

func (c *Call) isQueueFull() bool {
	limit := maxQueuedWork
	if c.info.Processor {
		limit = maxQueuedCoreWork
	}
	return c.queued >= maxQueuedLaunches || c.work > limit*float64(c.info.Units)
}

// A Call is one call of a twin on an engine. It has mirrors of its own, so it sees each array as it is when it starts.
// A method that returns an error leaves the call fit only for End.
type Call struct {
	space
	module *launch.Module
	number uint32

	// status is nil until the first launch. It mirrors copy.
	status *mirror
	copy   [statusBytes]byte
	// pending are the results in the status, in order.
	pending []*launch.Pending
	// queued counts the launches since the last wait, and work their operations. fallible is set if one can fail.
	queued   int
	work     float64
	fallible bool
	fault    *launch.Fault
	faultTag uint32

	// part is set while a part of a launch is being enqueued. probe mirrors probed, the fault's site as it was at the last Fetch.
	part   *Part
	probe  *mirror
	probed [wordBytes]byte
	// lent are the blocks that other devices are using.
	lent []*block

	// bound holds the nested views that were ready at the engine's version boundAt.
	bound   map[nestedView]bool
	boundAt uint64
	// capacities remembers how far each kernel's locals have had to grow.
	capacities map[*launch.Kernel][]uint64
	host       hostAccess
	growth     growth

	// stopped is closed by Stop. A call that was waiting for another then gives up: it brings nothing more back.
	stopped chan struct{}
	gaveUp  atomic.Bool
	// tied keeps it from that, because some of its arrays may lie in kept mirrors, and would come back after it had returned.
	tied bool

	// Buffers that each launch reuses.
	bindings []binding
	needs    []need
	bases    []Address
	words    []uint64
}

// Begin starts a call of code in module.
func (e *Engine) Begin(module *launch.Module) *Call {
	c := &Call{space: space{Engine: e}, module: module, bound: map[nestedView]bool{}, capacities: map[*launch.Kernel][]uint64{}, stopped: make(chan struct{})}
	for c.number == 0 {
		c.number = atomic.AddUint32(&e.lastCall, 1)
	}
	return c
}

// Fault returns a kernel's fault, once, after the wait that found it.
func (c *Call) Fault() *launch.Fault {
	fault := c.fault
	c.fault = nil
	return fault
}

// Rearranged says that slices or pointers in memory may have changed since the last launch.
func (c *Call) Rearranged() { clear(c.bound) }

// Settle waits for the launches so far if one of them may have failed.
func (c *Call) Settle() error {
	if !c.fallible {
		return nil
	}
	return c.use(c.collect)
}

// Await waits for a result.
func (c *Call) Await(p *launch.Pending) error {
	if p.Done {
		return nil
	}
	return c.use(c.collect)
}

// collect waits for the launches so far, and takes their results and their fault.
func (c *Call) collect() { c.collectWith(func() {}) }

// collectWith also waits for what fetch asks for.
func (c *Call) collectWith(fetch func()) {
	if c.queued == 0 {
		fetch()
		c.transfer.finish()
		return
	}
	used := Span{c.status.Lo, c.status.Lo + resultsAt + uintptr(len(c.pending))*wordBytes}
	c.transfer.each(false, c.status, used, c.transfer.expect(c.status))
	fetch()
	c.transfer.finish()
	word := func(at int) uint64 { return binary.NativeEndian.Uint64(c.copy[at:]) }
	for i, p := range c.pending {
		p.Bits, p.Done = word(resultsAt+i*wordBytes), true
	}
	clear(c.pending)
	c.pending, c.queued, c.work, c.fallible = c.pending[:0], 0, 0, false
	if site := int32(binary.NativeEndian.Uint32(c.copy[:])); site != 0 {
		if c.fault == nil {
			c.fault, c.faultTag = &launch.Fault{Site: int(site)}, uint32(word(faultTagAt))
			for i := range c.fault.Values {
				c.fault.Values[i] = word(faultValuesAt + i*wordBytes)
			}
		}
		// The function may recover and go on.
		must(c.driver.Zero(c.status.at, resultsAt))
	}
}

func (c *Call) openStatus() {
	if c.status != nil {
		return
	}
	b := c.heap.allocate(statusBytes)
	c.status = newMirror(unsafe.Pointer(&c.copy), spanAt(unsafe.Pointer(&c.copy), statusBytes), onDevice)
	c.status.block, c.status.at = b, b.at
	c.transfer.flush()
	must(c.driver.Zero(b.at, resultsAt))
}

// End brings back what the call wrote, except to kept arrays, and frees the rest.
func (c *Call) End() error {
	taken, err := c.take(true)
	if !taken {
		return nil
	}
	defer c.unlock()
	defer c.clearAway()
	if err != nil {
		return err
	}
	return c.enter(func() {
		c.collectWith(func() {
			for _, m := range c.own {
				if !m.temporary {
					c.fetch(m, m.Span)
				}
			}
		})
		c.giveBack(c.kept, notKept)
	})
}

func (c *Call) clearAway() {
	delete(c.calls, c)
	c.endLoans()
	if c.drop(&c.own, func(*mirror) bool { return true }); c.status != nil {
		c.status.block.release()
	}
}
