// Package memory recycles the temporary arrays of compiled functions.
package memory

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// A Buffer is memory that holds no pointers.
type Buffer struct {
	words []uint64
	self  weak.Pointer[Buffer]
}

func onHeap(size int) *Buffer { return &Buffer{words: make([]uint64, size/8+1)} }

// Size returns the buffer's length in bytes.
func (b *Buffer) Size() int { return 8 * len(b.words) }

// Base returns the buffer's address.
func (b *Buffer) Base() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b.words)) }

// Bytes returns the buffer's memory.
func (b *Buffer) Bytes() []byte { return unsafe.Slice((*byte)(b.Base()), b.Size()) }

// largeBytes is worth a system call.
const largeBytes = 256 << 10

// maxIdle bounds the search for a buffer.
const maxIdle = 256

// A Pool holds idle buffers weakly. Repeated calls reuse the same memory and leave no garbage,
// and whatever is idle when the collector runs is freed. The zero value is ready to use.
type Pool struct {
	// Sparse is set if only parts of large buffers will be used. The rest then costs nothing, however large.
	Sparse bool

	lock sync.Mutex
	idle []idleBuffer
	made atomic.Uint32
}

type idleBuffer struct {
	size   int
	buffer weak.Pointer[Buffer]
}

// Get returns a buffer of at least size bytes. Unless fresh, it holds whatever it last did.
func (p *Pool) Get(size int) (b *Buffer, fresh bool) {
	if b := p.take(size); b != nil {
		return b, false
	}
	skip := p.stagger(size)
	if p.Sparse && size >= largeBytes {
		b = Reserve(skip + size)
		avoidHugePages(b.Bytes())
	} else {
		b = onHugePages(skip + size)
	}
	b.words = b.words[skip/8:]
	b.self = weak.Make(b)
	return b, true
}

// stagger returns how many bytes to leave before a new buffer. Large ones would all start on a page, and the
// elements that a loop takes from several would then compete for one set of the cache.
func (p *Pool) stagger(size int) int {
	const large, page, step = 16 << 10, 4 << 10, 7 * 128
	if size < large {
		return 0
	}
	return int(p.made.Add(1) * step % page)
}

func (p *Pool) take(size int) *Buffer {
	p.lock.Lock()
	defer p.lock.Unlock()
	// The most recently used is the likeliest to be in the cache.
	for i, idle := range slices.Backward(p.idle) {
		if idle.size < size || idle.size/2 > size+8 {
			continue
		}
		p.idle = slices.Delete(p.idle, i, i+1)
		if b := idle.buffer.Value(); b != nil {
			return b
		}
	}
	return nil
}

// Put makes b idle. It may be nil.
func (p *Pool) Put(b *Buffer) {
	if b == nil {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.idle) == maxIdle {
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.idle = append(p.idle, idleBuffer{b.Size(), b.self})
}
