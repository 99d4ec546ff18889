package pass

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// chooseStorage marks the allocations whose memory can be reused, and the kernels that need Go's
// garbage collector and so cannot be machine code.
func chooseStorage(u *unit) {
	lifetimes := analysis.LifetimesOf(u.fn.Body)
	for alloc := range ir.Find[*ir.Alloc](u.fn.Body...) {
		alloc.Confined = alloc.Confined || lifetimes.DiesWith(alloc, alloc)
	}
	for _, launch := range u.launches() {
		u.planHeap(launch.Loop(), lifetimes)
		scope := ir.ScopeOf(launch.Loop())
		for s := range ir.Walk(launch.Loop()) {
			if alloc, ok := s.(*ir.Alloc); ok && !alloc.Confined && !alloc.OnHeap() {
				launch.Portable = "the memory made at " + u.report.Place(alloc.Pos) + " outlives its iteration"
			}
			place, value := ir.Writes(s)
			if value == nil || value.Type != ir.Pointer || scope.Declares[place.Var] {
				continue
			}
			if place.Var != nil {
				u.refuse(s, launch.Loop(), describe(place)+" is declared outside the loop and is assigned a slice or pointer in it",
					"record the index instead, and take the slice or address after the loop")
			} else if root := place.Addr.Root(); root.Op != ir.OpFresh || !scope.Varies(root) {
				launch.Portable = "it stores a slice or pointer at " + u.report.Place(ir.PositionOf(s))
			}
		}
	}
}
