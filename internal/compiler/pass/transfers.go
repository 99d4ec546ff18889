package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// planTransfers finds the views that need not go to a device with memory of its own:
// those that the kernel no longer uses, and those that it may overwrite whole.
func planTransfers(u *unit) {
	for _, launch := range u.launches() {
		nest := analysis.NestOf(u.Builder, launch.Loop())
		launch.Untraced = nest.Untraced() != nil
		for i := range launch.Views {
			view := &launch.Views[i]
			accesses := nest.Through(*view)
			view.Idle = !launch.Untraced && !slices.ContainsFunc(nest.Accesses, func(a *analysis.Access) bool { return a.Base == view.Base })
			if !slices.ContainsFunc(accesses, func(a *analysis.Access) bool { _, reads := ir.Reads(a.Stmt); return reads }) {
				view.Overwritten = u.overwritten(nest, accesses)
			}
		}
	}
}

// overwritten counts the bytes that stores certainly write, leaving out any that might meet an earlier one.
func (u *unit) overwritten(nest *analysis.Nest, stores []*analysis.Access) *ir.Value {
	total := u.Int(0)
	var counted []*analysis.Access
	for _, a := range stores {
		if !a.Always || slices.ContainsFunc(counted, func(other *analysis.Access) bool { return analysis.MayAlias(a.Cell, other.Cell) }) {
			continue
		}
		bytes := u.Int(a.Type.Size)
		for _, loop := range a.Loops {
			if loop.Hi == nil || loop.Step != 1 || loop.Inclusive || nest.Varies(loop.Lo) || nest.Varies(loop.Hi) {
				bytes = u.Int(0)
				break
			}
			distinct := u.All(u.Binary(ir.OpLt, loop.Lo, loop.Hi), nest.Independent(a, a, loop))
			bytes = u.Mul(bytes, u.Select(distinct, u.Sub(loop.Hi, loop.Lo), u.Int(0)))
		}
		total, counted = u.Add(total, bytes), append(counted, a)
	}
	return total
}
