package emit

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Polls reports whether each iteration of loop should look for cancellation. A loop need not if
// the runtime cuts it into pieces, or if it ends with the array that it walks along.
func Polls(b *ir.Builder, loop *ir.Loop) bool {
	if loop.Hi == nil || ir.Has[*ir.Loop](loop.Body...) || ir.Has[*ir.Go](loop.Body...) {
		return true
	}
	short := loop.Lo.IsConst() && loop.Hi.IsConst() && loop.Hi.Int()-loop.Lo.Int() < 1<<16 && loop.Step > 0
	return loop.Axis == 0 && !short && !Walks(b, loop)
}

// Walks reports whether loop moves along an array.
func Walks(b *ir.Builder, loop *ir.Loop) bool {
	walks, seen := false, map[*ir.Value]bool{}
	for s := range ir.Walk(loop.Body...) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.Op == ir.OpIndex && !walks {
					stride, _, affine := analysis.PolyOf(b, v.Args[1]).Split(loop.Index)
					walks = affine && len(stride) > 0
				}
				return v.Op.IsAddress()
			})
		}
	}
	return walks
}
