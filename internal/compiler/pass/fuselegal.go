package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of fuse that says when two loops may be one.

func clashingVariable(candidate *ir.Loop) string {
	if !ir.Has[*ir.Update](candidate) && !ir.Has[*ir.Best](candidate) {
		return ""
	}
	effects, first := analysis.EffectsOf(candidate), map[*ir.Var]analysis.Reduction{}
	for _, r := range analysis.Updates(candidate) {
		earlier, repeated := first[r.Var]
		if r.Var != nil && (effects.Gets[r.Var] || repeated && (r.Op == ir.OpAssign || !r.Agrees(earlier))) {
			return "both use " + describe(r.Place)
		}
		first[r.Var] = r
	}
	return ""
}

// orderKept returns a condition under which each element that both parts of candidate use belongs to one iteration.
func (f *fuser) orderKept(nest *analysis.Nest, candidate *ir.Loop, later ir.Block) (*ir.Value, string) {
	isLater := map[ir.Stmt]bool{}
	for s := range ir.Walk(later...) {
		isLater[s] = true
	}
	cond, accesses := f.Bool(true), accessesIn(nest, candidate)
	added := slices.IndexFunc(accesses, func(a *analysis.Access) bool { return isLater[a.Stmt] })
	if added < 0 {
		return cond, ""
	}
	second := analysis.Distinct(accesses[added:])
	for _, a := range analysis.Distinct(accesses[:added]) {
		for _, b := range second {
			if !a.Write && !b.Write {
				continue
			}
			cond = f.All(cond, nest.Independent(a, b, candidate))
			if cond.IsFalse() || likelyOverlap(a.Base, b.Base) {
				return f.Bool(false), "the element used at " + f.report.Place(ir.PositionOf(b.Stmt)) +
					" may be one that another iteration uses at " + f.report.Place(ir.PositionOf(a.Stmt))
			}
		}
	}
	return cond, ""
}

// likelyOverlap reports whether two bases are sub-slices of one array, and so would most likely fail a launch's test for overlap.
func likelyOverlap(p, q *ir.Value) bool {
	return p != nil && q != nil && p != q && slicedFrom(p) == slicedFrom(q) && (!p.IsRow() || !q.IsRow())
}

func slicedFrom(p *ir.Value) *ir.Value {
	for p.Op == ir.OpSlice {
		p = p.Args[0]
	}
	return p
}
