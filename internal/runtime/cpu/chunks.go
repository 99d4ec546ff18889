package cpu

import (
	"math"
	"math/bits"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/pool"
)

const (
	// balancedChunks is enough chunks to keep a large machine evenly busy.
	balancedChunks = 1024
	// batchGrains is long enough to hide the cost of claiming a batch and calling C. It is also short
	// enough that Go's monitor thread does not take the call for a blocked one, and stays asleep.
	batchGrains = 16
	// irregularChunks is the fewest chunks when the work in each is unknown.
	irregularChunks = 16
	// Cancellation is noticed between chunks, and their number is limited. A launch with more grains than
	// vastGrains is therefore run in halves, while it has enough points to keep every thread busy.
	vastGrains, vastPoints = 1 << 23, 1 << 16
	// laneGroup is a multiple of every vector's lanes, and a cache line of 4-byte elements.
	laneGroup = 16
)

// A tiling cuts a box into chunks. It depends on the launch alone, never on the number of
// threads, which is why reductions give the same bits on every run.
//
// Axes before axis are cut into single indices, axis is cut every step, and later axes stay whole.
type tiling struct {
	box           launch.Box
	axis, step    int
	pieces, count int
	// chunkGrains is the estimated work in one chunk.
	chunkGrains float64
}

func (t *tiling) cut(l *launch.Launch, grain float64) {
	t.box = l.Box
	grains := l.Work() / grain
	if grains < 2 && !l.Kernel.Irregular {
		t.axis, t.step, t.pieces, t.count, t.chunkGrains = 0, math.MaxInt, 1, 1, 1
		return
	}
	// The first few chunks are a grain each, to bring in threads; further ones are larger, to cost less.
	// A power of two makes launches over one range meet at the same indices, so data stays in its cache.
	wanted := uint(min(max(min(grains, 4+grains/4, balancedChunks), grains/batchGrains, 1), pool.MaxChunks/2))
	wanted = 1 << (bits.Len(wanted) - 1)
	if l.Kernel.Irregular {
		wanted = max(wanted, irregularChunks)
	}

	leading := uint(1)
	t.axis = 0
	for t.axis < l.Kernel.Rank-1 && l.Box.Extent(t.axis) < ceilDiv(wanted, leading) {
		leading *= l.Box.Extent(t.axis)
		t.axis++
	}
	n := l.Box.Extent(t.axis)
	step := ceilDiv(n, ceilDiv(wanted, leading))
	if t.axis == l.Kernel.Rank-1 && !l.Kernel.Strands && (step >= laneGroup || n >= 8*laneGroup) {
		step = ceilDiv(step, laneGroup) * laneGroup
	}
	t.step = int(min(step, math.MaxInt))
	t.pieces = int(ceilDiv(n, uint(t.step)))
	t.count = int(leading) * t.pieces
	t.chunkGrains = grains / float64(t.count)
}

func ceilDiv(a, b uint) uint { return (a-1)/b + 1 }

// run sets box to the longest stretch of chunks from first, before limit, that is itself a box,
// and returns its length.
func (t *tiling) run(box *launch.Box, first, limit int) int {
	*box = t.box
	piece := first
	if t.axis > 0 {
		piece = first % t.pieces
		for axis, row := t.axis-1, uint(first/t.pieces); axis >= 0; axis-- {
			n := t.box.Extent(axis)
			if t.box.Lo[axis] < t.box.Hi[axis] {
				box.Lo[axis] += int(row % n)
				box.Hi[axis] = box.Lo[axis] + 1
			}
			row /= n
		}
	}
	length := min(limit-first, t.pieces-piece)
	box.Lo[t.axis] += piece * t.step
	if piece+length < t.pieces {
		box.Hi[t.axis] = box.Lo[t.axis] + length*t.step
	}
	return length
}

func (t *tiling) plan(k *launch.Kernel, threads int) pool.Plan {
	plan := pool.Plan{Chunks: t.count, Threads: min(threads, t.count), Batch: 1}
	if t.count == 1 {
		return plan
	}
	plan.Batch = int(max(1, min(batchGrains/t.chunkGrains, pool.MaxChunks)))
	if k.Irregular {
		plan.Batch = max(1, min(plan.Batch, t.count/(4*plan.Threads)))
	}
	if k.Ordered {
		plan.Threads = 1
	}
	return plan
}
