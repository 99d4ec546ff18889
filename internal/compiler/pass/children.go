package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of aggregate that finds the loops whose lengths come from the data.

// childLoops returns those, and the parallel loops around them that are no axes, outermost first.
func (u *unit) childLoops(nest *analysis.Nest) (children []*ir.Loop) {
	for loop := range ir.Find[*ir.Loop](nest.Loop) {
		if loop.Parallel && loop.Axis == 0 && ir.Any(func(inner *ir.Loop) bool { return u.isRagged(nest, inner) }, loop) {
			children = append(children, loop)
		}
	}
	return children
}

func (u *unit) isRagged(nest *analysis.Nest, loop *ir.Loop) bool {
	if !loop.Parallel || loop.Axis > 0 {
		return false
	}
	fromRows, fromData := false, false
	for _, def := range u.countSources(nest, loop) {
		if load, ok := def.(*ir.Load); ok && analysis.InHeader(load.Addr) {
			fromRows = true
		} else if _, counts := def.(*ir.Loop); !counts {
			fromData = true
		}
	}
	// A plain pass along the rows of a grid is better left to the tiles.
	return fromData || fromRows && (len(analysis.Reductions(loop)) > 0 || ir.Has[*ir.Atomic](loop) ||
		slices.ContainsFunc(nest.Within(loop), func(a *analysis.Access) bool { return isIndirect(nest, a) }))
}

func isIndirect(nest *analysis.Nest, a *analysis.Access) bool {
	return slices.ContainsFunc(a.Steps, func(step analysis.Step) bool {
		return step.Index.Any(func(factor *ir.Value) bool {
			return factor.Contains(func(v *ir.Value) bool {
				load, ok := nest.Defs[v].(*ir.Load)
				return ok && !analysis.InHeader(load.Addr)
			})
		})
	})
}

// countSources returns the statements of the nest that the number of a loop's iterations is computed from.
func (u *unit) countSources(nest *analysis.Nest, loop *ir.Loop) (sources []ir.Stmt) {
	count := analysis.PolyOf(u.Builder, loop.Hi).Minus(analysis.PolyOf(u.Builder, loop.Lo)).Value(u.Builder)
	count.Visit(map[*ir.Value]bool{}, func(v *ir.Value) bool {
		if def := nest.Defs[v]; def != nil {
			sources = append(sources, def)
		}
		// A count that is cut off at a constant is small.
		return v.Op != ir.OpMin || !v.Args[0].IsConst() && !v.Args[1].IsConst()
	})
	return sources
}

// hasSteadyCounts reports whether each launch in a host loop is likely to find what the first did. Only speed depends on it.
func (u *unit) hasSteadyCounts(nest *analysis.Nest, children []*ir.Loop, repeats *ir.Loop) bool {
	// What host code stores is not known, but it seldom rebuilds a matrix.
	scope, stores := ir.ScopeOf(repeats), analysis.EffectsOf(repeats).Stores
	var isSteady func(v *ir.Value) bool
	isSteady = func(v *ir.Value) bool {
		return !v.Contains(func(leaf *ir.Value) bool {
			switch def := scope.Defs[leaf].(type) {
			case nil:
				return false
			case *ir.Loop:
				return !def.Parallel || !isSteady(def.Lo) || !isSteady(def.Hi)
			case *ir.Load:
				return !isSteady(def.Addr) || slices.ContainsFunc(stores, func(c analysis.Cell) bool { return c.Addr.Root() == def.Addr.Root() })
			}
			return true
		})
	}
	return !slices.ContainsFunc(children, func(child *ir.Loop) bool {
		return !alwaysRuns(nest.Loop.Body, child) || !isSteady(child.Lo) || !isSteady(child.Hi)
	})
}
