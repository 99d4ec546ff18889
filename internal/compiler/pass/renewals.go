package pass

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of formRegions for arrays that an iteration makes and the host may get to see. The host makes
// a few before each launch, and the kernel clears one that no variable holds.
//
//	for { y = alloc; ...; x = y }    =>    a = alloc; b = alloc; launch { for { y = x is a ? b : a; clear y; ...; x = y } }

// isRenewable reports whether the host can make such an array beforehand.
func (g *loopRegion) isRenewable(alloc *ir.Alloc) bool {
	return alloc.Count != nil && !alloc.Elem.HasPointers && !g.scope.Varies(alloc.Count) && !slices.ContainsFunc(g.parallel, func(inner *ir.Loop) bool {
		return ir.Any(func(s *ir.Alloc) bool { return s == alloc }, inner)
	})
}

// findRenewals gives each of them the pointers to avoid.
func (h *handback) findRenewals(kernel *ir.Loop) {
	planner := heapPlanner{h.unit, analysis.LifetimesOf(ir.Block{kernel}), kernel, ir.ScopeOf(kernel)}
	kernel.Body = planner.block(kernel.Body, kernel, nil)
	for alloc := range ir.Find[*ir.Alloc](kernel) {
		reachesHost := slices.ContainsFunc(h.exits, func(e *exit) bool {
			return slices.ContainsFunc(e.mark.Values, func(v *ir.Value) bool { return v.Uses(alloc.Result) })
		})
		switch {
		case h.confined[alloc] && !reachesHost || !h.isRenewable(alloc):
			alloc.With, alloc.Avoids = nil, nil
		case alloc.Avoids == nil && !planner.DiesWith(alloc, alloc):
			h.failed = true
		default:
			h.renewals = append(h.renewals, alloc)
		}
	}
}

// renew returns the host's allocations, once pointers have their tags. The kernel's own give way to a choice among those.
func (h *handback) renew(kernel *ir.Loop) (made ir.Block) {
	chosen := ir.Substitution{}
	kernel.Body = ir.Rewrite(kernel.Body, func(s ir.Stmt) ir.Block {
		alloc, _ := s.(*ir.Alloc)
		if !slices.Contains(h.renewals, alloc) {
			return ir.Block{s}
		}
		var tag, pointer *ir.Value
		for range len(alloc.Avoids) + 1 {
			spare := &ir.Alloc{Result: h.Leaf(ir.OpFresh, ir.Pointer, alloc.Result.Name), Elem: alloc.Elem, Count: alloc.Count, Pos: alloc.Pos}
			own, isFree := h.tagOf(spare.Result), h.Bool(true)
			for _, held := range alloc.Avoids {
				h.failed = h.failed || h.tagOf(held) == nil
				isFree = h.All(isFree, h.Binary(ir.OpNe, cmp.Or(h.tagOf(held), own), own))
			}
			made, tag, pointer = append(made, spare), h.Select(isFree, own, cmp.Or(tag, own)), h.Select(isFree, spare.Result, cmp.Or(pointer, spare.Result))
		}
		chosen[h.tagged[alloc.Result]], chosen[alloc.Result] = tag, pointer
		clearing := h.newLoop(h.Int(0), alloc.Count, true, kernel.Sources)
		element := h.Index(alloc.Elem, alloc.Result, clearing.Index, alloc.Count)
		clearing.Body = h.words.eachScalar(&ir.Var{Type: alloc.Elem}, element, h.Int(0), func(t *ir.Type, place ir.Place, _ *ir.Value) ir.Block {
			return ir.Block{assign(place, h.Zero(t))}
		})
		return ir.Block{clearing}
	})
	// One choice may depend on the tag of another.
	for range h.renewals {
		h.substitute(maps.Clone(chosen), kernel)
	}
	return made
}
