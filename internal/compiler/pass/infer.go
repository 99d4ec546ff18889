package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// inferParallelLoops marks a plain innermost loop of a kernel as parallel if its iterations are provably
// independent and it writes consecutive elements. Its lanes then run along a row, not across rows.
//
//	par i { for j { store b[i][j], ... } }    =>    par i { par j { store b[i][j], ... } }
func inferParallelLoops(u *unit) {
	for _, launch := range u.launches() {
		nest := analysis.NestOf(u.Builder, launch.Loop())
		var independent []*ir.Loop
		for loop := range ir.Find[*ir.Loop](launch.Loop().Body...) {
			if !loop.Parallel && u.isIndependent(nest, loop) && u.writesConsecutively(loop) {
				independent = append(independent, loop)
			}
		}
		if len(independent) == 0 || analysis.Share(launch.Loop(), independent) < leastInferredShare {
			continue
		}
		for _, loop := range independent {
			if loop.Parallel = true; loop.Inclusive {
				loop.Hi, loop.Inclusive = u.Add(loop.Hi, u.Int(1)), false
			}
		}
	}
}

// leastInferredShare keeps a loop that only fills an array from taking the lanes, or making a team, while the real work runs alone.
const leastInferredShare = 0.05

func (u *unit) isIndependent(nest *analysis.Nest, loop *ir.Loop) bool {
	if loop.Hi == nil || loop.Step != 1 || ir.Has[*ir.Loop](loop.Body...) || len(ir.Exits(loop)) > 0 || analysis.Unvectorisable(loop) != "" {
		return false
	}
	for set := range ir.Find[*ir.Set](loop) {
		if !nest.ScopeOf(loop).Declares[set.Var] {
			return false
		}
	}
	accesses := accessesIn(nest, loop)
	return !slices.ContainsFunc(accesses, func(a *analysis.Access) bool {
		return a.Write && slices.ContainsFunc(accesses, func(b *analysis.Access) bool { return !nest.Independent(a, b, loop).IsTrue() })
	})
}

func (u *unit) writesConsecutively(loop *ir.Loop) bool {
	lanes := analysis.LanesOf(u.Builder, loop)
	for s := range ir.Walk(loop) {
		if place, value := ir.Writes(s); place.Addr != nil {
			if stride, ok := lanes.Stride(place.Addr); ok && stride == value.Type.Size {
				return true
			}
		}
	}
	return false
}
