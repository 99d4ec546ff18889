package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// maxDirectWords is how many arguments a kernel takes as parameters. More go through memory.
const maxDirectWords = 96

// Run enqueues a launch, and leaves its results pending. If it finds that an earlier one has failed, it does nothing.
func (c *Call) Run(l *launch.Launch) error {
	c.host = hostAccess{}
	return c.use(func() {
		for i, bytes := range l.Sizes.Locals {
			// A make with a vast or impossible size may never be reached.
			if uint64(bytes) > c.arenaBudget() {
				l.Sizes.Locals[i] = launch.Unknown
			}
		}
		grows := slices.Contains(l.Sizes.Locals, launch.Unknown)
		if grows || c.isQueueFull() || resultsAt+(len(c.pending)+l.Kernel.Results)*wordBytes > statusBytes {
			c.collect()
		}
		if c.fault != nil {
			return
		}
		run := func() { c.enqueue(l, c.shapeOf(l, c.capacitiesOf(l)), nil) }
		if grows {
			run = func() { c.runGrowing(l) }
		}
		c.claimStopWord()
		c.calls[c] = true
		before := len(c.own)
		err := attempt(run)
		for evicted := false; errors.Is(err, ErrNoMemory); evicted = true {
			if c.evict(); c.fault != nil {
				return
			}
			if shared, ok := c.driver.(SharedDriver); evicted && (!ok || !shared.AwaitMemory()) {
				break
			}
			err = attempt(run)
		}
		must(err)
		c.sweepIfDue(l.Bytes, len(c.own) > before)
	})
}

// capacitiesOf returns the room for each of the kernel's locals.
func (c *Call) capacitiesOf(l *launch.Launch) []uint64 {
	if len(l.Sizes.Locals) == 0 {
		return nil
	}
	if c.capacities[l.Kernel] == nil {
		c.capacities[l.Kernel] = slices.Repeat([]uint64{firstCapacity}, len(l.Sizes.Locals))
	}
	capacities := c.capacities[l.Kernel]
	for i, bytes := range l.Sizes.Locals {
		if bytes != launch.Unknown {
			capacities[i] = roundUp(uint64(bytes), mirrorAlignment)
		}
	}
	return capacities
}

// runGrowing runs a kernel that finds the sizes of its arrays as it goes. If one has too little room,
// what the kernel wrote is put back, and it runs again with more.
func (c *Call) runGrowing(l *launch.Launch) {
	saved := map[*block]*block{}
	defer func() {
		for _, b := range saved {
			b.release()
		}
	}()
	save := func(m *mirror, _ Span) {
		if saved[m.block] == nil {
			saved[m.block] = c.heap.allocate(m.block.size)
			must(c.driver.Copy(saved[m.block].at, m.block.at, m.block.size))
		}
	}
	starts, capacities := slices.Clone(l.Pending), c.capacitiesOf(l)
	for {
		c.enqueue(l, c.shapeOf(l, capacities), save)
		c.collect()
		if c.fault == nil || c.fault.Site != launch.SiteOutOfMemory {
			return
		}
		bytes, local := c.fault.Values[0], c.fault.Values[1]
		if bytes > c.info.MaxAllocation {
			return
		}
		for capacities[local] < bytes {
			capacities[local] = max(capacities[local]*capacityStep, firstCapacity)
		}
		if capacities[local] > c.arenaBudget() {
			capacities[local] = roundUp(bytes, mirrorAlignment)
		}
		for b, original := range saved {
			must(c.driver.Copy(b.at, original.at, b.size))
		}
		c.fault = nil
		copy(l.Pending, starts)
	}
}

// enqueue packs the arguments in the order in which kernels read them. Unless nil, save is shown what the kernel writes.
func (c *Call) enqueue(l *launch.Launch, s shape, save func(*mirror, Span)) {
	c.openStatus()
	k := l.Kernel
	// All memory is taken first, so that running out of it leaves every mirror as it was.
	partials, arena := uint64(k.Results*s.groups)*wordBytes, s.arena*uint64(s.groups)
	count := 6 + 2*k.Rank + k.Scalars + k.Deferred + len(k.Views) + len(s.words)
	far := roundUp(uint64(count)*wordBytes, blockAlignment)
	scratch := c.heap.allocate(far + roundUp(partials, blockAlignment) + arena)
	defer scratch.release()
	bind := c.bind
	if c.part != nil {
		bind = c.bindPart
	}
	bases := bind(l, save)

	results := c.status.at + resultsAt + Address(len(c.pending)*wordBytes)
	w := append(c.words[:0], uint64(c.status.at), uint64(c.number)|uint64(c.part.tag())<<32, uint64(results), uint64(scratch.at)+far, uint64(scratch.at)+far+roundUp(partials, blockAlignment), s.arena)
	for axis := range k.Rank {
		w = append(w, uint64(l.Box.Lo[axis]), uint64(l.Box.Hi[axis]))
	}
	for i, bits := range l.Scalars {
		switch {
		case i >= k.Deferred:
			w = append(w, bits)
		case l.Pending[i] == nil:
			w = append(w, bits, 0)
		case l.Pending[i].Done:
			w = append(w, l.Pending[i].Bits, 0)
		default:
			w = append(w, 0, l.Pending[i].Address)
		}
	}
	for _, base := range bases {
		w = append(w, uint64(base))
	}
	c.words = append(w, s.words...)
	if w = c.words; len(w) > maxDirectWords {
		c.put(scratch.at, bytesOf(w))
		w = []uint64{uint64(scratch.at)}
	}
	c.transfer.flush()
	c.launcher = c.number
	if err := c.launch(l, s, w); err != nil {
		// Not wrapped: the mirrors already count on this launch, so it cannot be tried again.
		must(fmt.Errorf("launching a kernel: %s", err.Error()))
	}
	c.queued, c.work, c.fallible = c.queued+1, c.work+l.Work(), c.fallible || k.GPU.Fallible
	for i := range k.Results {
		l.Pending[i] = &launch.Pending{Address: uint64(results) + uint64(i)*wordBytes}
		c.pending = append(c.pending, l.Pending[i])
	}
}
