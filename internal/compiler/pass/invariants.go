package pass

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// hoistInvariants moves reads that give the same value in every iteration out of their loop.
// Their checks stay behind, so a hoisted load happens only when its address is valid.
//
//	par i { check s != nil; u = load s.0; ... }    =>    u = load s.0 when s != nil; par i { check s != nil; ... }
func hoistInvariants(u *unit) {
	if u.watched {
		return
	}
	kernels := map[*ir.Loop]bool{}
	for _, launch := range u.launches() {
		kernels[launch.Loop()] = true
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		loop, ok := s.(*ir.Loop)
		if !ok || kernels[loop] {
			return ir.Block{s}
		}
		h := hoister{unit: u, scope: ir.ScopeOf(loop), effects: analysis.EffectsOf(loop)}
		loop.Body = h.sift(loop.Body)
		// That is all that is left of a loop which made the rows of a grid.
		if !loop.Parallel && onlyChecks(loop.Body) && countsFromZero(loop) && !dependsOn(loop, h.scope) {
			u.changed = true
			return append(h.hoisted, u.excused(loop.Body, u.Binary(ir.OpLe, loop.Hi, loop.Lo))...)
		}
		return append(h.hoisted, loop)
	})
}

type hoister struct {
	*unit
	scope   *ir.Scope
	effects *analysis.Effects
	hoisted ir.Block
}

func (h *hoister) sift(block ir.Block) ir.Block {
	var kept ir.Block
	for _, s := range block {
		if load, _ := s.(*ir.Load); (load == nil || !load.Stays) && len(s.Results()) > 0 && !dependsOn(s, h.scope) && isSteadyRead(s, h.effects) && h.speculate(s) {
			delete(h.scope.Defs, *s.Results()[0])
			h.hoisted, h.changed = append(h.hoisted, s), true
			continue
		}
		// Nothing has left a loop that recurses, because all that it reads may change.
		if _, inner := s.(*ir.Loop); isBranching(s) || inner && ir.Has[*ir.Recur](s) {
			for _, nested := range s.Blocks() {
				*nested = h.sift(*nested)
			}
		}
		kept = append(kept, s)
	}
	return kept
}

func isBranching(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.If, *ir.Labeled, *ir.Routine:
		return true
	}
	return false
}

// speculate makes a read safe to run ahead of its checks, and reports whether it could.
func (u *unit) speculate(s ir.Stmt) bool {
	load, ok := s.(*ir.Load)
	if !ok {
		return true
	}
	when := analysis.Reachable(u.Builder, load.Addr)
	if when != nil {
		load.When = map[bool]*ir.Value{false: when}[when.IsTrue()]
	}
	load.Early = load.Early || when != nil
	return when != nil
}
