package emit

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// lookups counts, by their pointers, the loads of the flat views that a point only looks a few elements up in, at indices
// that follow no stride. A GPU may leave such an array spread over its peers.
func (k *Kernel) lookups(nest *analysis.Nest) map[*ir.Value]int {
	counts := map[*ir.Value]int{}
	for _, arg := range k.Pointers {
		view := k.Views[arg.Slot]
		if view.Written || len(view.Hops) > 0 || view.Elem.HasPointers || k.Launch.Untraced || k.Loop.Strands ||
			slices.ContainsFunc(k.Views[arg.Slot+1:], func(other ir.View) bool { return other.Base == view.Base }) {
			continue
		}
		accesses := slices.DeleteFunc(slices.Clone(nest.Accesses), func(a *analysis.Access) bool { return a.Base != arg.Param })
		if !slices.ContainsFunc(accesses, func(a *analysis.Access) bool { return !isLookup(nest, a) }) {
			counts[arg.Param] = len(analysis.Distinct(accesses))
		}
	}
	return counts
}

func isLookup(nest *analysis.Nest, a *analysis.Access) bool {
	isUnforeseen := func(v *ir.Value) bool {
		_, index := nest.Defs[v].(*ir.Loop)
		return !index && nest.Varies(v)
	}
	return a.Addr.Root() == a.Base && a.Steps[0].Index.Any(isUnforeseen) &&
		!slices.ContainsFunc(a.Loops, func(loop *ir.Loop) bool { return loop.Axis == 0 && !loop.Serialised })
}
