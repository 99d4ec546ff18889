package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of fuse that gives a loop a second launch, for when sub-slices that its own function took
// from one array overlap, as a pivot row overlaps a flat matrix. That is plain in the source, so the user's
// promise covers it. The second launch sees them as parts of the whole.

// asWhole returns that launch, or nil if there is no need for one or the loop would depend on its order in it.
func (u *unit) asWhole(loop *ir.Loop) *ir.Launch {
	if !loop.Sources[0].OwnsSlices || !hasSiblings(analysis.NestOf(u.Builder, loop)) {
		return nil
	}
	whole := u.cloneLoop(loop)
	whole.Whole = true
	nest, guard := analysis.NestOf(u.Builder, whole), u.Bool(true)
	apart := analysis.NestOf(u.Builder, new(ir.Loop{Index: whole.Index, Lo: whole.Lo, Hi: whole.Hi, Step: 1, Parallel: true, Body: whole.Body}))
	for _, write := range nest.Writes() {
		for _, other := range nest.Accesses {
			// The search for reductions has taken these to be apart.
			siblings := !slices.ContainsFunc(apart.Of(write.Stmt), func(a *analysis.Access) bool {
				return slices.ContainsFunc(apart.Of(other.Stmt), func(b *analysis.Access) bool { return a.Base == b.Base })
			})
			for _, around := range write.Common(other) {
				if !siblings || !around.Parallel {
					continue
				}
				if nest.Collide(write, other, around) {
					return nil
				} else if other.Write {
					guard = u.All(guard, nest.Independent(write, other, around))
				}
			}
		}
	}
	if guard.IsFalse() {
		return nil
	}
	return &ir.Launch{Guard: guard, Body: ir.Block{whole}, Fallback: ir.Block{u.serialClone(loop)}, Serial: true}
}

// hasSiblings reports whether the nest uses a sub-slice that may be a part of another of its arrays, and writes one of the two.
func hasSiblings(nest *analysis.Nest) bool {
	accesses := analysis.Distinct(nest.Accesses)
	return slices.ContainsFunc(accesses, func(part *analysis.Access) bool {
		return part.Base != nil && part.Base.Op == ir.OpSlice && slices.ContainsFunc(accesses, func(other *analysis.Access) bool {
			if other.Base == nil || other.Base == part.Base || !part.Write && !other.Write || other.Type != part.Type {
				return false
			}
			inRows := other.Write && slices.ContainsFunc(other.Steps, func(s analysis.Step) bool { return s.Kind == analysis.Follow })
			return inRows || slicedFrom(other.Base) == slicedFrom(part.Base)
		})
	})
}
