package pass

import (
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Limits on the trips, and on the statements that result. Unrolling a loop over a local array
// lets the array live in registers, which is worth far more code.
const (
	unrollTrips, unrollSize           = 4, 96
	arrayUnrollTrips, arrayUnrollSize = 32, 800
)

// unroll writes out the short, fixed loops inside parallel ones, and those with which sinter.Make2 and its kin multiply their sizes.
//
//	for d = 0 .. 2 { store v[d], x }    =>    store v[0], x; store v[1], x
func unroll(u *unit) {
	if u.reduced {
		return
	}
	fixedSize := map[*ir.Value]bool{}
	for alloc := range ir.Find[*ir.Alloc](u.fn.Body...) {
		fixedSize[alloc.Result] = alloc.Count == nil || alloc.Count.IsConst()
	}
	inKernel := map[*ir.Loop]bool{}
	for _, outer := range outermostParallel(u.fn.Body) {
		for loop := range ir.Find[*ir.Loop](outer.Body...) {
			inKernel[loop] = true
		}
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		loop, ok := s.(*ir.Loop)
		if !ok || !inKernel[loop] && (loop.Parallel || !strings.HasPrefix(loop.Sources[0].Library, "sinter.Make")) {
			return ir.Block{s}
		}
		if loop.Hi == nil || !loop.Lo.IsConst() || !loop.Hi.IsConst() || ir.HasParallel(loop.Body...) || ir.Recurses(loop) || loop.Parallel && u.watched {
			return ir.Block{s}
		}
		maxTrips, maxSize := unrollTrips, unrollSize
		if !loop.Parallel && indexesLocalArray(loop, fixedSize) {
			maxTrips, maxSize = arrayUnrollTrips, arrayUnrollSize
		}
		indices := tripsOf(loop, maxTrips+1)
		if len(indices) > maxTrips || len(indices)*ir.Size(loop.Body...) > maxSize {
			return ir.Block{s}
		}
		u.changed = true
		var unrolled ir.Block
		for _, i := range indices {
			unrolled = append(unrolled, u.Clone(loop.Body, ir.Substitution{loop.Index: u.Int(i)})...)
		}
		return unrolled
	})
}

// tripsOf returns the first indices of a loop with constant bounds, at most limit of them.
func tripsOf(loop *ir.Loop, limit int) []int64 {
	var indices []int64
	hi := loop.Hi.Int()
	for i := loop.Lo.Int(); len(indices) < limit && (i != hi && i < hi == (loop.Step > 0) || i == hi && loop.Inclusive); i += loop.Step {
		indices = append(indices, i)
	}
	return indices
}

func indexesLocalArray(loop *ir.Loop, fixedSize map[*ir.Value]bool) bool {
	scope := ir.ScopeOf(loop)
	for s := range ir.Walk(loop) {
		if addr := addressSlot(s); addr != nil && *addr != nil && fixedSize[(*addr).Root()] && scope.Varies(*addr) {
			return true
		}
	}
	return false
}
