package gpu

import (
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// BatchedDialect follows a dialect in the programs that a Batcher runs.
const BatchedDialect = "#define BATCHED\n"

// A Batcher lends an engine to other programs, each of which has an engine of its own. It makes one launch of many of theirs.
// Its methods enqueue, as a Driver's do, except that the bytes of an upload may be reused at once.
type Batcher struct {
	*Engine
	blocks map[Address]*block
}

// NewBatcher takes an engine that nothing else uses.
func NewBatcher(e *Engine) *Batcher { return &Batcher{e, map[Address]*block{}} }

// Allocate returns an error that wraps ErrNoMemory if there is too little.
func (b *Batcher) Allocate(size uint64) (at Address, err error) {
	err = b.use(func() {
		made := b.heap.allocate(size)
		at, b.blocks[made.at] = made.at, made
	})
	return at, err
}

// Free ends an allocation.
func (b *Batcher) Free(at Address) {
	b.blocks[at].release()
	delete(b.blocks, at)
}

// bytesAt returns a mirror that shares its block with no other, so that no transfer joins its own.
func bytesAt(at Address, bytes []byte, h holder) *mirror {
	base := unsafe.Pointer(unsafe.SliceData(bytes))
	m := newMirror(base, spanAt(base, uintptr(len(bytes))), h)
	m.block, m.at = new(block), at
	return m
}

func (e *Engine) put(to Address, from []byte) {
	m := bytesAt(to, from, onHost)
	e.transfer.each(true, m, m.Span, func(to []byte, part Span) { copy(to, m.bytes(part)) })
	e.transfer.flush()
}

func bytesOf(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordBytes)
}

// Upload copies bytes to the device.
func (b *Batcher) Upload(to Address, from []byte) error {
	b.BytesIn.Add(int64(len(from)))
	return b.use(func() { b.put(to, from) })
}

// Download has filled to by the end of the next Wait.
func (b *Batcher) Download(to []byte, from Address) error {
	b.BytesOut.Add(int64(len(to)))
	return b.use(func() {
		m := bytesAt(from, to, onDevice)
		b.transfer.each(false, m, m.Span, b.transfer.expect(m))
		b.transfer.flush()
	})
}

// Copy moves bytes within the device.
func (b *Batcher) Copy(to, from Address, size uint64) error {
	return b.use(func() { must(b.driver.Copy(to, from, size)) })
}

// Zero clears bytes on the device.
func (b *Batcher) Zero(at Address, size uint64) error {
	return b.use(func() { must(b.driver.Zero(at, size)) })
}

// Wait blocks until all work is done.
func (b *Batcher) Wait() error { return b.use(b.transfer.wait) }

// Compile takes a whole Program in the BatchedDialect.
func (b *Batcher) Compile(program string) (k Kernel, err error) {
	err = b.use(func() {
		k, err = b.build(new(launch.Module), program)
		must(err)
	})
	return k, err
}

// A Batched launch is one of those that run together. They have the same kernel and the same number of threads.
type Batched struct {
	Groups, SharedBytes int
	Words               []uint64
}

// TableBytes is the room that Launch needs for so many launches.
func TableBytes(launches int) uint64 { return uint64(3+launches*(1+maxDirectWords)) * wordBytes }

// Launch runs them as one. It writes their table, which prelude.h describes, at an address.
func (b *Batcher) Launch(k Kernel, threads int, launches []Batched, at Address) error {
	words := make([]uint64, len(launches[0].Words))
	table, groups, shared := []uint64{uint64(len(launches)), uint64(len(words)), 0}, 0, 0
	for _, l := range launches {
		if l.Groups > math.MaxInt32-groups {
			return fmt.Errorf("%d launches have too many groups to run as one", len(launches))
		}
		groups, shared = groups+l.Groups, max(shared, l.SharedBytes)
		table = append(table, uint64(groups))
	}
	for _, l := range launches {
		table = append(table, l.Words...)
	}
	words[0] = uint64(at)
	return b.use(func() {
		b.put(at, bytesOf(table))
		must(k.Launch(groups, threads, shared, words))
	})
}

// Stop ends the kernels of every program's first call early. Any goroutine may call it.
func (b *Batcher) Stop() {
	b.stopLock.Lock()
	defer b.stopLock.Unlock()
	if b.stopWord != nil {
		atomic.StoreUint32(b.stopWord, 1)
	}
}
