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
	return alloc.Count != nil && !alloc.Elem.HasPointers && (g.rooms[alloc] != nil || !g.scope.Varies(alloc.Count)) && !g.isInParallelLoop(alloc)
}

func (g *loopRegion) isInParallelLoop(alloc *ir.Alloc) bool {
	return slices.ContainsFunc(g.parallel, func(inner *ir.Loop) bool {
		return ir.Any(func(s *ir.Alloc) bool { return s == alloc }, inner)
	})
}

// measureRenewals gives a variable to each whose length may change. An iteration that needs more than that goes to the host, which raises it.
// It returns their declarations.
func (g *loopRegion) measureRenewals() (decls ir.Block) {
	g.rooms = map[*ir.Alloc]*ir.Var{}
	g.loop.Body = ir.Rewrite(g.loop.Body, func(s ir.Stmt) ir.Block {
		alloc, ok := s.(*ir.Alloc)
		if !ok || g.confined[alloc] || alloc.Count == nil || alloc.Elem.HasPointers || !g.scope.Varies(alloc.Count) || g.isInParallelLoop(alloc) {
			return ir.Block{s}
		}
		g.rooms[alloc] = g.newVar(ir.Int, "room")
		decls = append(decls, &ir.Decl{Var: g.rooms[alloc]})
		get, room := g.read(ir.Place{Var: g.rooms[alloc]}, ir.Int)
		raise := append(goText("").at(s), &ir.Set{Var: g.rooms[alloc], Value: alloc.Count})
		return ir.Block{get, &ir.If{Cond: g.Binary(ir.OpLt, room, alloc.Count), Then: raise}, s}
	})
	g.scope = ir.ScopeOf(g.loop)
	return decls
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
		room := alloc.Count
		if h.rooms[alloc] != nil {
			var get ir.Stmt
			get, room = h.read(ir.Place{Var: h.rooms[alloc]}, ir.Int)
			made = append(made, get)
		}
		for range len(alloc.Avoids) + 1 {
			spare := &ir.Alloc{Result: h.Leaf(ir.OpFresh, ir.Pointer, alloc.Result.Name), Elem: alloc.Elem, Count: room, Pos: alloc.Pos}
			start := h.Slice(alloc.Elem, spare.Result, h.Int(0), room)
			own, isFree := h.tagOf(start), h.Bool(true)
			for _, held := range alloc.Avoids {
				h.failed = h.failed || h.tagOf(held) == nil
				isFree = h.All(isFree, h.Binary(ir.OpNe, cmp.Or(h.tagOf(held), own), own))
			}
			made, tag, pointer = append(made, spare), h.Select(isFree, own, cmp.Or(tag, own)), h.Select(isFree, start, cmp.Or(pointer, start))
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
