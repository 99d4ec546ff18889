package cpu

import (
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/pool"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// blocks runs a launch as blocks that are shaped for the caches or the registers, in place of stretches of rows.
// Kernels with reductions ask for neither, so the shape may depend on the machine.
type blocks struct {
	runner *Runner
	shape  tile.Shape
	count  int
	// recent remembers the last choice for each kernel.
	recent map[*launch.Kernel]*blockChoice
}

type blockChoice struct {
	launch launch.Launch
	caches tile.Caches
	shape  tile.Shape
	ok     bool
}

// blocksPerThread evens out the threads.
const blocksPerThread = 16

// cut reports whether l is better off in blocks, and if so gets them ready.
func (b *blocks) cut(r *Runner, l *launch.Launch) bool {
	if !l.Kernel.Blocked && l.Kernel.Together == (tile.Shape{}) {
		return false
	}
	caches := r.engine.caches.ofThread(r.threads, l.Place)
	if (!l.Kernel.Blocked || float64(l.Bytes) <= caches.Own) && (l.Kernel.Together == tile.Shape{} || !r.isNative(l.Kernel)) {
		return false
	}
	if b.recent == nil {
		b.recent = map[*launch.Kernel]*blockChoice{}
	}
	choice := b.recent[l.Kernel]
	if choice == nil {
		choice = new(blockChoice)
		b.recent[l.Kernel] = choice
	}
	if choice.launch.Kernel == nil || choice.caches != caches || !tile.SameIndices(&choice.launch, l) {
		choice.launch.Copy(l)
		clear(choice.launch.Views)
		choice.caches = caches
		choice.shape, choice.ok = tile.Blocks(l, min(r.tiling.count, blocksPerThread*r.threads), caches)
	}
	b.runner, b.shape = r, choice.shape
	count := 1.0
	for axis := range l.Kernel.Rank {
		count *= float64(ceilDiv(l.Box.Extent(axis), uint(max(b.shape[axis], 1))))
	}
	b.count = int(min(count, pool.MaxChunks))
	return choice.ok && count <= pool.MaxChunks
}

// RunChunks implements pool.Job.
func (b *blocks) RunChunks(thread, lo, hi int) {
	r := b.runner
	l, task := r.current, &r.tasks[thread]
	r.ready(&task.Task, l, l.Views, false)
	for block := lo; block < hi; block++ {
		task.Box = l.Box
		for axis, rest := l.Kernel.Rank-1, uint(block); axis >= 0; axis-- {
			parts := ceilDiv(l.Box.Extent(axis), uint(b.shape[axis]))
			task.Box.Lo[axis] += int(rest%parts) * b.shape[axis]
			task.Box.Hi[axis], rest = min(task.Box.Lo[axis]+b.shape[axis], l.Box.Hi[axis]), rest/parts
		}
		if task.account(l.Work() / r.engine.grain / float64(b.count)); r.faults.precedes(0, task.Box.Lo) {
			r.execute(&task.Task, l.Kernel, 0)
		}
	}
}
