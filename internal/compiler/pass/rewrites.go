package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of bind that deals with an element which iterations may share, and which they read and
// store again in a way that no atomic operation can: a complex product, or anything else that is no reduction.

// eachSharedRewrite visits each par loop around such a store, with the condition for its iterations not to share the element.
// The user's promise covers an index from the data, unless it is a product's or is plainly meant to repeat.
func (u *unit) eachSharedRewrite(nest *analysis.Nest, visit func(s ir.Stmt, loop *ir.Loop, apart *ir.Value)) {
	products, loaded := productsIn(nest.Loop), map[*ir.Value]bool{}
	for load := range ir.Find[*ir.Load](nest.Loop) {
		loaded[load.Addr] = true
	}
	for _, a := range nest.Writes() {
		store, ok := a.Stmt.(*ir.Store)
		if !ok || !loaded[a.Addr] {
			continue
		}
		_, multiplies := products[store]
		for _, loop := range a.Loops {
			scope := nest.ScopeOf(loop)
			repeats := !store.Value.IsConst() && (!scope.Varies(a.Addr) || isBin(a.Addr, scope))
			if loop.Parallel && (multiplies || repeats) && !u.isSingledOut(store, loop, scope) {
				visit(store, loop, nest.Independent(a, a, loop))
			}
		}
	}
}

// isBin reports whether the part of addr that varies has only a few values.
func isBin(addr *ir.Value, scope *ir.Scope) bool {
	for addr.Op == ir.OpField {
		addr = addr.Args[0]
	}
	if addr.Op != ir.OpIndex || scope.Varies(addr.Args[0]) {
		return false
	}
	const few = 256
	index := addr.Args[1]
	for index.Op == ir.OpConvert && index.Type.Size > 1 {
		index = index.Args[0]
	}
	small := func(v *ir.Value) bool { return v.IsConst() && v.Bits <= few }
	return index.Type.Size == 1 || small(addr.Args[2]) || (index.Op == ir.OpAnd || index.Op == ir.OpRem) && small(index.Args[1])
}

// isSingledOut reports whether only one iteration of loop gets to s, as at a boundary.
func (u *unit) isSingledOut(s ir.Stmt, loop *ir.Loop, scope *ir.Scope) bool {
	if u.Sub(loop.Hi, loop.Lo).Is(1) {
		return true
	}
	picksOne := func(cond *ir.Value) bool {
		if cond.Op != ir.OpEq || cond.Args[0].Type != ir.Int {
			return false
		}
		coef, rest, ok := analysis.PolyOf(u.Builder, u.Sub(cond.Args[0], cond.Args[1])).Split(loop.Index)
		_, constant := coef.Const()
		return ok && constant && len(coef) > 0 && !rest.Any(scope.Varies)
	}
	return ir.Any(func(branch *ir.If) bool {
		holds := func(block ir.Block, cond *ir.Value) bool {
			return slices.ContainsFunc(cond.Conjuncts(), picksOne) && ir.Any(func(inner ir.Stmt) bool { return inner == s }, block...)
		}
		return holds(branch.Then, branch.Cond) || holds(branch.Else, u.Not(branch.Cond))
	}, loop)
}

// orderRewrites keeps the order of the loops whose iterations may share one.
func (u *unit) orderRewrites(launch *ir.Launch, nest *analysis.Nest, hopeful bool) {
	u.eachSharedRewrite(nest, func(s ir.Stmt, loop *ir.Loop, apart *ir.Value) {
		switch {
		case apart.IsTrue() || hopeful && !apart.IsFalse():
		case loop == nest.Loop:
			launch.Ordered = "iterations may share the element at " + u.report.Place(ir.PositionOf(s)) + ", and no atomic operation can update it in that way"
		default:
			loop.Parallel = false
		}
	})
}
