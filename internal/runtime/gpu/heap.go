package gpu

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// blockAlignment suits the widest access and a whole memory transaction.
	blockAlignment = 256
	leastSlab      = 1 << 20
	// roomySlab is as far as slabs grow beyond what is asked for, unless the driver allows only a few.
	roomySlab = 256 << 20
	// spareShare keeps such room to a small part of the memory, because a large array cannot use it.
	spareShare = 64
)

// A heap hands out blocks of a few large allocations, which it keeps, because a driver's own are slow and wait for the device.
type heap struct {
	engine *Engine
	slabs  []*slab
	total  uint64
}

type slab struct {
	whole extent
	// free is in address order, and no two of its extents touch.
	free []extent
}

type extent struct {
	at   Address
	size uint64
}

func (x extent) end() Address { return x.at + Address(x.size) }

// A block is memory from the heap, and the count of those who use it.
type block struct {
	extent
	slab  *slab
	users int
}

func roundUp(n, multiple uint64) uint64 { return (n + multiple - 1) / multiple * multiple }

// allocate returns a block with one user.
func (h *heap) allocate(size uint64) *block {
	size = roundUp(max(size, 1), blockAlignment)
	var home *slab
	best := -1
	for _, s := range h.slabs {
		for i, x := range s.free {
			if x.size >= size && (home == nil || x.size < home.free[best].size) {
				home, best = s, i
			}
		}
	}
	if home == nil {
		home, best = h.grow(size), 0
	}
	x := &home.free[best]
	b := &block{extent{x.at, size}, home, 1}
	if x.at, x.size = b.end(), x.size-size; x.size == 0 {
		home.free = slices.Delete(home.free, best, best+1)
	}
	return b
}

func (h *heap) grow(size uint64) *slab {
	info := h.engine.info
	if size > info.MaxAllocation {
		must(fmt.Errorf("%w: one array needs %d bytes, and it allocates at most %d at once", ErrNoMemory, size, info.MaxAllocation))
	}
	generous := min(h.total, roomySlab, roundUp(info.Memory/spareShare, blockAlignment))
	if info.MaxAllocations > 0 {
		// Each slab is then at least as large as all before it, so that a few can span the memory.
		generous = h.total
	}
	s, err := h.add(min(max(size, generous, leastSlab), info.MaxAllocation))
	if errors.Is(err, ErrNoMemory) {
		h.trim()
		s, err = h.add(size)
	}
	must(err)
	return s
}

func (h *heap) add(size uint64) (*slab, error) {
	info := h.engine.info
	if h.total+size > info.Memory || info.MaxAllocations > 0 && len(h.slabs) == info.MaxAllocations {
		return nil, fmt.Errorf("%w: %d more bytes are needed, and %d of its %d are in use", ErrNoMemory, size, h.total, info.Memory)
	}
	at, err := h.engine.driver.Allocate(size)
	if err != nil {
		return nil, err
	}
	s := &slab{extent{at, size}, []extent{{at, size}}}
	h.slabs, h.total = append(h.slabs, s), h.total+size
	return s, nil
}

// Usage is what an engine holds.
type Usage struct {
	// Allocations counts the driver's, and Bytes what is handed out of them.
	Allocations int
	Bytes       uint64
	// Calls counts those that have launched something and not yet been cleared away.
	Calls int
}

// Usage waits for the device's turn to come, and counts.
func (e *Engine) Usage() Usage {
	e.lock.Lock()
	defer e.lock.Unlock()
	u := Usage{Allocations: len(e.heap.slabs), Bytes: e.heap.total, Calls: len(e.calls)}
	for _, s := range e.heap.slabs {
		for _, x := range s.free {
			u.Bytes -= x.size
		}
	}
	return u
}

// trim gives the empty slabs back.
func (h *heap) trim() {
	h.engine.transfer.wait()
	for i, s := range slices.Backward(h.slabs) {
		if len(s.free) == 1 && s.free[0] == s.whole {
			h.slabs, h.total = slices.Delete(h.slabs, i, i+1), h.total-s.whole.size
			must(h.engine.driver.Free(s.whole.at))
		}
	}
}

// release ends one use of b, which may be nil.
func (b *block) release() {
	if b == nil {
		return
	}
	if b.users--; b.users > 0 {
		return
	}
	s, x := b.slab, b.extent
	from := 0
	for from < len(s.free) && s.free[from].end() < x.at {
		from++
	}
	to := from
	for ; to < len(s.free) && s.free[to].at <= b.end(); to++ {
		x = extent{min(x.at, s.free[to].at), x.size + s.free[to].size}
	}
	s.free = slices.Replace(s.free, from, to, x)
}
