package pass

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// maxStreams is how many arrays a loop can walk before the processor's prefetchers and the ways
	// of its first-level cache run out. Past it, only reuse pays for a fusion.
	maxStreams = 16
	// maxFusedSize, in statements, bounds register pressure and the time to compile.
	maxFusedSize = 1200
)

// unprofitable says why candidate, the fusion of two loops, would be slower than they are, or returns "".
func (f *fuser) unprofitable(nest *analysis.Nest, candidate, first, second *ir.Loop) string {
	if ir.Size(candidate) > maxFusedSize {
		return "the fused loop would be too large"
	}
	if isVectorLoop(first) != isVectorLoop(second) && (ir.HasParallel(candidate.Body...) || !isVectorLoop(candidate)) &&
		!f.ridesAlong(first, second) && !f.ridesAlong(second, first) {
		return "one of them would no longer be vectorised"
	}
	if together := len(streams(nest.Accesses)); nest.Loop == candidate && together > maxStreams && f.sharedArrays(first, second) == 0 {
		return fmt.Sprintf("they share no array, and would walk %d at once", together)
	}
	return ""
}

// ridesAlong reports whether a light loop costs less inside a loop over rows of uneven length than in lanes of its own.
func (f *fuser) ridesAlong(light, rows *ir.Loop) bool {
	operations, accesses := analysis.Work(light)
	nest := analysis.NestOf(f.Builder, rows)
	return operations <= accesses && !ir.Has[*ir.Loop](light.Body...) && f.sharedArrays(light, rows) > 0 && !keepsOrder(light) &&
		ir.Any(func(child *ir.Loop) bool { return f.isRagged(nest, child) }, rows.Body...)
}

// sharedArrays counts the arrays that fusing two loops would walk once, not twice.
func (f *fuser) sharedArrays(a, b *ir.Loop) int {
	shared, others := 0, streams(analysis.NestOf(f.Builder, b).Accesses)
	for base := range streams(analysis.NestOf(f.Builder, a).Accesses) {
		if others[base] {
			shared++
		}
	}
	return shared
}

func isVectorLoop(loop *ir.Loop) bool {
	return !ir.HasParallel(loop.Body...) && analysis.Unvectorisable(loop) == ""
}

func streams(accesses []*analysis.Access) map[*ir.Value]bool {
	bases := map[*ir.Value]bool{}
	for _, a := range accesses {
		bases[a.Base] = true
	}
	return bases
}
