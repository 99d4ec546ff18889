package cpu

import (
	"math"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/memory"
	"github.com/sinter-go/sinter/internal/runtime/pool"
)

const (
	// maxPrivateBytes bounds the copies of one accumulator.
	maxPrivateBytes = 256 << 20
	// workPerPrivateByte is the launch's work that pays for filling and merging a byte of a copy.
	workPerPrivateByte = 2
	// mergeBytes is about how much of each accumulator one chunk of the merge takes.
	mergeBytes = 64 << 10
	// falseSharing keeps two threads' copies out of one pair of cache lines.
	falseSharing = 128
)

// privateCopies gives each thread but the first its own copy of the accumulators that are small
// for the work done on them, so that none needs atomics.
type privateCopies struct {
	// exclusive is the tasks' Exclusive.
	exclusive uint64
	launch    *launch.Launch
	scratch   *memory.Pool
	// views lists those that are copied.
	views   []int
	threads []threadCopies
	chunks  int
}

// threadCopies is empty until its thread first takes a chunk.
type threadCopies struct {
	views   []launch.View
	buffers []*memory.Buffer
}

func (c *privateCopies) plan(l *launch.Launch, threads int, e *Engine) {
	c.views, c.exclusive = c.views[:0], math.MaxUint64
	if threads == 1 {
		return
	}
	c.launch, c.scratch, c.exclusive, c.chunks = l, &e.Scratch, 0, 1
	// The top bit stays clear, or the others could pass for "no other thread".
	for i, v := range l.Views[:min(len(l.Views), 63)] {
		shape := &l.Kernel.Views[i]
		if !shape.Private || v.Base == nil || v.Hi <= v.Lo {
			continue
		}
		bytes := float64(v.Hi) * float64(shape.ElemSize)
		// Threads mostly read one that settles, so its copies pay only while they stay in the cache.
		if shape.Accumulator.Settles && bytes*float64(threads) > float64(e.caches.last) {
			continue
		}
		if copied := bytes * float64(threads-1); copied <= maxPrivateBytes && copied*workPerPrivateByte <= l.Work() {
			c.views, c.exclusive, c.chunks = append(c.views, i), c.exclusive|1<<i, max(c.chunks, int(bytes/mergeBytes))
		}
	}
	if len(c.views) > 0 {
		c.threads = slices.Grow(c.threads[:0], threads)[:threads]
	}
}

// viewsOf returns the views that a thread works on.
func (c *privateCopies) viewsOf(thread int, l *launch.Launch) []launch.View {
	if thread == 0 || len(c.views) == 0 {
		return l.Views
	}
	t := &c.threads[thread]
	if len(t.views) > 0 {
		return t.views
	}
	t.views = append(t.views, l.Views...)
	for _, i := range c.views {
		v, shape := &t.views[i], &l.Kernel.Views[i]
		buffer, _ := c.scratch.Get(v.Hi*int(shape.ElemSize) + falseSharing)
		v.Base, t.buffers = buffer.Base(), append(t.buffers, buffer)
		shape.Accumulator.Fill(unsafe.Add(v.Base, uintptr(v.Lo)*shape.ElemSize), uintptr(v.Hi-v.Lo)*shape.ElemSize)
	}
	return t.views
}

// merge folds the copies into the arrays, and gives them back.
func (c *privateCopies) merge() {
	workers.Run(c, pool.Plan{Chunks: c.chunks, Threads: min(len(c.threads), c.chunks), Batch: 1})
	c.release()
}

// RunChunks implements pool.Job for merge.
func (c *privateCopies) RunChunks(_, lo, hi int) {
	for _, i := range c.views {
		v, shape := c.launch.Views[i], &c.launch.Kernel.Views[i]
		offset := func(chunk int) uintptr {
			return uintptr(v.Lo+int(int64(v.Hi-v.Lo)*int64(chunk)/int64(c.chunks))) * shape.ElemSize
		}
		from, to := offset(lo), offset(hi)
		for _, t := range c.threads {
			if len(t.views) > 0 && from < to {
				shape.Accumulator.Merge(unsafe.Add(v.Base, from), unsafe.Add(t.views[i].Base, from), to-from)
			}
		}
	}
}

func (c *privateCopies) release() {
	for i := range c.threads {
		t := &c.threads[i]
		for _, buffer := range t.buffers {
			c.scratch.Put(buffer)
		}
		clear(t.views)
		clear(t.buffers)
		t.views, t.buffers = t.views[:0], t.buffers[:0]
	}
}
