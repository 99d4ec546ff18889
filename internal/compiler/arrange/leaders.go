package arrange

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// manyRows is more than the processor's own prefetchers keep up with.
const manyRows = 12

// prefetchInTeams marks the loops of a kernel that makes arrays. They read in short bursts, between which the
// processor's own prefetchers lose track.
func prefetchInTeams(body ir.Block) {
	for lanes := range ir.Find[*ir.Loop](body...) {
		lanes.Prefetch = lanes.Prefetch || isLaneLoop(lanes) && !ir.Has[*ir.Loop](lanes.Body...)
	}
}

// markLeaders has a wide stencil fetch ahead along the rows that it comes to first: the furthest of each array. The rest are in some cache by then.
func (t *arranger) markLeaders(body ir.Block) ir.Block {
	top := lastLoop(body)
	if top == nil {
		return body
	}
	nest := analysis.NestOf(t.Builder, top)
	return rewriteUsual(body, func(lanes *ir.Loop) ir.Block {
		if !isLaneLoop(lanes) || ir.Has[*ir.Loop](lanes.Body...) {
			return nil
		}
		along, rows, leaders := analysis.LanesOf(t.Builder, lanes), map[*ir.Value]bool{}, map[*ir.Value]*analysis.Access{}
		for _, s := range lanes.Body {
			for _, a := range nest.Of(s) {
				if stride, even := along.Stride(a.Addr); !even || stride != a.Type.Size || a.Base == nil || nest.PrivateTo(a, top) {
					continue
				}
				row, _ := along.Locate(a.Addr)
				if rows[row] = true; leaders[a.Base] == nil || isFurther(nest, a, leaders[a.Base]) {
					leaders[a.Base] = a
				}
			}
		}
		if len(rows) < manyRows {
			return nil
		}
		for _, a := range leaders {
			switch s := a.Stmt.(type) {
			case *ir.Load:
				s.Leads = true
			case *ir.Store:
				s.Leads = true
			}
		}
		t.note(lanes.Pos(), "the loop at %s walks many rows, and fetches ahead along the furthest")
		return nil
	})
}

// isFurther compares two accesses to one array by the first subscript in which they are a fixed distance apart.
func isFurther(nest *analysis.Nest, a, b *analysis.Access) bool {
	for i := range min(len(a.Steps), len(b.Steps)) {
		if gap := a.Steps[i].Index.Minus(b.Steps[i].Index); len(gap) > 0 && !gap.Any(nest.Varies) {
			return gap.LooksPositive()
		}
	}
	return false
}
