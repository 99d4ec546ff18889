package arrange

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// More than cachedRows, of a usual length, push each other out of the first-level cache before the next row can use them.
const cachedRows = 32

// maxJammedSize is in statements.
const maxJammedSize = 400

// jam runs several iterations of an outer axis through the inner loops together, so that what they share is
// loaded and computed once and stays in registers: a stencil's neighbours, coefficients, a product's factors.
//
//	par i { par j { use a[i][j], w[j] } }    =>    for i by 2 { par j { v = w[j]; use a[i][j], v; use a[i+1][j], v } }; the rest
func (t *arranger) jam(body ir.Block) ir.Block {
	if !canReorder(body) {
		return body
	}
	var best, bestTrial *ir.Loop
	var bestMirror *mirror
	// Less of a saving is lost to the pointers and values that no longer fit in registers.
	most := 0.07
	for loop := range ir.Find[*ir.Loop](body...) {
		if _, isAxis := t.axes[loop.Index]; !isAxis || isLaneLoop(loop) || loop.Rare || ir.Has[*ir.Alloc](loop) || ir.Any(isScaffold, loop) {
			continue
		}
		alone := t.weigh(loop)
		for _, copies := range copiesToTry(loop, alone) {
			trial := t.jammed(loop, copies)
			// More copies must pay for their code.
			if countLoops(trial) > countLoops(loop) {
				// The copies would only take turns.
				break
			}
			together := t.weigh(trial)
			if copies > 2 && together.rows > cachedRows {
				break
			}
			saving := 1 - together.cost/float64(copies)/alone.cost
			if isNextToLanes(loop) && !alone.scatters && carriedVariables(loop) == 0 {
				// The last row is in the first-level cache anyway.
				saving *= 0.65
			}
			if saving > most {
				best, bestTrial, bestMirror, most = loop, trial, nil, saving+0.05
			}
		}
		for skipped := int64(0); skipped < 2 && countsDown(loop) && 2*ir.Size(loop) <= maxJammedSize; skipped++ {
			m := t.mirrorOf(loop, skipped)
			if saving := 1 - t.weigh(m.pairs).cost/2/alone.cost; saving > most && countLoops(m.pairs) == countLoops(loop) {
				best, bestMirror, most = loop, m, saving+0.05
			}
		}
	}
	if best == nil {
		return body
	}
	t.require(t.notEmpty(best), t.small(best.Lo, best.Hi))
	if bestMirror != nil {
		t.Together[t.axes[best.Index]] = mirroredAxis
		t.note(best.Pos(), "mirrored iterations of the loop at %s run together, and keep what they share in registers")
		return replace(body, best, bestMirror.loops())
	}
	axis, step := t.axes[best.Index], t.Int(bestTrial.Step)
	t.Together[axis] = max(t.Together[axis], int(bestTrial.Step))
	t.note(best.Pos(), fmt.Sprintf("%d iterations of the loop at %%s run together, and keep what they share in registers", bestTrial.Step))
	bestTrial.Hi = t.Sub(best.Hi, t.Binary(ir.OpRem, t.Sub(best.Hi, best.Lo), step))
	best.Lo, best.Rare = bestTrial.Hi, true
	return replace(body, best, ir.Block{bestTrial, best})
}

func isNextToLanes(loop *ir.Loop) bool {
	return lastLoop(loop.Body) != nil && isLaneLoop(lastLoop(loop.Body))
}

func countLoops(loop *ir.Loop) int { return len(slices.Collect(ir.Find[*ir.Loop](loop))) }

func isScaffold(loop *ir.Loop) bool { return loop.Scaffold }

// accumulatorRegisters is how many of AVX2's sixteen can hold running values.
const accumulatorRegisters, accumulatorsInFlight = 12, 2

func copiesToTry(loop *ir.Loop, alone weight) []int {
	counts := []int{2, 4}
	switch carried := carriedVariables(loop); {
	case carried > 0:
		counts = []int{accumulatorRegisters / accumulatorsInFlight / carried}
	case alone.scatters:
		// The copies may use up each lane's line between them.
		counts = []int{4, 8}
	case isNextToLanes(loop):
		// More rows at once would fight for the sets of the first-level cache.
		counts = []int{2}
	}
	return slices.DeleteFunc(counts, func(n int) bool { return n < 2 || n*ir.Size(loop) > maxJammedSize })
}

// carriedVariables counts those that a plain loop among the lanes sets, and that outlive it.
func carriedVariables(loop *ir.Loop) (most int) {
	for inner := range ir.Find[*ir.Loop](loop) {
		if inner.Parallel || ir.HasParallel(inner) {
			continue
		}
		scope, carried := ir.ScopeOf(inner), 0
		for v := range analysis.EffectsOf(inner).Sets {
			if !scope.Declares[v] {
				carried++
			}
		}
		most = max(most, carried)
	}
	return most
}

func (t *arranger) jammed(loop *ir.Loop, copies int) *ir.Loop {
	together := *loop
	together.Index, together.Step, together.Parallel = t.Result(ir.Int), int64(copies), false
	bodies := make([]ir.Block, copies)
	for i := range bodies {
		bodies[i] = t.Clone(loop.Body, ir.Substitution{loop.Index: t.Add(together.Index, t.Int(int64(i)))})
	}
	t.runTogether(&together, bodies)
	return &together
}

// runTogether makes one body for a loop out of several iterations'.
func (t *arranger) runTogether(together *ir.Loop, bodies []ir.Block) {
	m := merger{arranger: t, replaced: ir.Substitution{}, normal: ir.Substitution{}}
	together.Body = m.merge(bodies, map[sharedLoad]loaded{})
	for lanes := range ir.Find[*ir.Loop](together.Body...) {
		if isLaneLoop(lanes) && carriedVariables(lanes) > 0 {
			lanes.InFlight = accumulatorsInFlight
		}
	}
}
