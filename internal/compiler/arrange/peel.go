package arrange

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
)

// peel gives the interior of each lane loop a body of its own, without boundary tests, clamps or wrap-around.
// The original body does the edges, and everything if the interior turns out to be empty or fails a check.
//
//	par j { use a[(j+1)%n] }    =>    par j = lo .. from { use a[(j+1)%n] }; par j = from .. to { use a[j+1] }; par j = to .. hi { the first again }
func (t *arranger) peel(body ir.Block) ir.Block {
	kernel, extents := ir.ScopeOf(body...), t.extentsIn(body)
	return rewriteUsual(body, func(loop *ir.Loop) ir.Block {
		if !isLaneLoop(loop) || analysis.Unvectorisable(loop) != "" {
			return nil
		}
		interior := t.copyOf(loop)
		in := interiorFinder{
			arranger: t, kernel: kernel, extents: extents, loop: interior, original: loop, scope: ir.ScopeOf(interior),
			from: loop.Lo, to: loop.Hi, holds: t.small(loop.Lo, loop.Hi), known: ir.Substitution{},
		}
		if in.simplify(); !in.worthwhile {
			return nil
		}
		t.note(loop.Pos(), "the boundaries of the loop at %s are peeled off, which leaves its interior without their tests")
		return t.withEdges(loop, &in)
	})
}

func (t *arranger) withEdges(edges *ir.Loop, in *interiorFinder) ir.Block {
	interior, lo, hi := in.loop, edges.Lo, edges.Hi
	interior.Lo, interior.Hi = in.from, in.to
	before := pass.Tidy(t.Builder, ir.Block{interior})
	before = before[:len(before)-1]
	holds := t.All(in.holds, t.notEmpty(interior), pass.LiftChecks(t.Builder, interior, nil))
	from, to := t.Select(holds, in.from, hi), t.Select(holds, in.to, hi)
	edges.Rare = true
	// One copy of the edges' code serves both ends.
	return append(before, t.scaffold(t.Int(0), t.Int(2), 1, edges, func(end *ir.Value) ir.Block {
		first := t.Binary(ir.OpEq, end, t.Int(0))
		edges.Lo, edges.Hi = t.Select(first, lo, to), t.Select(first, from, hi)
		interior.Lo, interior.Hi = t.Select(first, from, to), to
		return ir.Block{edges, interior}
	}))
}

// extentsIn returns the lengths of the arrays in body, as the host has them.
func (t *arranger) extentsIn(body ir.Block) map[*ir.Value]bool {
	extents := map[*ir.Value]bool{}
	ir.VisitOperands(body, map[*ir.Value]bool{}, func(v *ir.Value) bool {
		if v.Op == ir.OpIndex {
			extents[t.original.OnHost(t.Builder, v.Args[2])] = true
		}
		return true
	})
	return extents
}
