package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// deferResults lets the results of launches stay on the device until host code needs their values.
// It marks the variables that may hold one, and puts off the assignments that would have to wait for one.
//
//	launch { update s }; v = s; a = 1/v; launch { ... 1/v ... }    =>    launch { update s }; v = s; launch { ... 1/v ... }; a = 1/v
func deferResults(u *unit) {
	for _, launch := range u.launches() {
		for _, r := range analysis.Reductions(launch.Loop()) {
			r.Var.Deferred = true
		}
	}
	defs := ir.ScopeOf(u.fn.Body...).Defs
	isDeferred := func(v *ir.Value) bool {
		get, ok := defs[v].(*ir.Get)
		return ok && get.Var.Deferred
	}
	for changed := true; changed; {
		changed = false
		eachHostBlock(&u.fn.Body, func(block *ir.Block) {
			for _, s := range *block {
				if set, ok := s.(*ir.Set); ok && !set.Var.Deferred && isDeferred(set.Value) {
					set.Var.Deferred, changed = true, true
				}
			}
		})
	}
	eachHostBlock(&u.fn.Body, func(block *ir.Block) { postpone(*block, isDeferred) })
	for _, launch := range u.launches() {
		seen := map[*ir.Value]bool{}
		for _, input := range ir.ScopeOf(launch.Loop()).Inputs(nil) {
			input.Visit(seen, func(v *ir.Value) bool {
				if isDeferred(v) {
					launch.Deferred = append(launch.Deferred, v)
				}
				return true
			})
		}
	}
}

// eachHostBlock visits block and those in it, but not kernels.
func eachHostBlock(block *ir.Block, visit func(*ir.Block)) {
	visit(block)
	for _, s := range *block {
		if asParallel(s) == nil {
			for _, nested := range s.Blocks() {
				eachHostBlock(nested, visit)
			}
		}
	}
}

// postpone moves each assignment that computes with a deferred value as far down block as it can go.
func postpone(block ir.Block, isDeferred func(*ir.Value) bool) {
	for i, s := range slices.Backward(block) {
		set, ok := s.(*ir.Set)
		if !ok || len(set.Value.Args) == 0 || !set.Value.Contains(isDeferred) {
			continue
		}
		for at := i; at+1 < len(block); at++ {
			next := block[at+1]
			if e := analysis.EffectsOf(next); e.Gets[set.Var] || e.Sets[set.Var] || len(ir.Exits(next)) > 0 || ir.Terminates(ir.Block{next}) {
				break
			}
			block[at], block[at+1] = next, set
		}
	}
}
