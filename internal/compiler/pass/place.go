package pass

import (
	"cmp"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// maxGPUReductions is how many a group has the shared memory to combine.
const maxGPUReductions = 64

// placeLaunches marks the kernels that run on the host whatever the device, with the reason.
func placeLaunches(u *unit) {
	for _, launch := range u.launches() {
		launch.HostOnly = cmp.Or(launch.Portable, launch.Ordered, u.whyNotOnGPU(launch))
		if launch.Processor {
			launch.HostOnly = "it has windows"
		}
	}
}

func (u *unit) whyNotOnGPU(launch *ir.Launch) string {
	nest := analysis.NestOf(u.Builder, launch.Loop())
	if a := nest.Untraced(); a != nil {
		launch.Untraced = true
		return "the memory used at " + u.report.Place(ir.PositionOf(a.Stmt)) + " cannot be traced to an array"
	}
	if len(analysis.Reductions(nest.Loop)) > maxGPUReductions {
		return "it has too many reductions"
	}
	why, seen := "", map[*ir.Value]bool{}
	for s := range ir.Walk(nest.Loop) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				switch {
				case !nest.Varies(v):
					return false
				case (v.Op == ir.OpEq || v.Op == ir.OpNe) && v.Args[0].Type == ir.Pointer && !v.Args[1].IsConst():
					// Only the pointers that a kernel follows are translated.
					why = "it compares two pointers"
				}
				return true
			})
		}
	}
	return why
}
