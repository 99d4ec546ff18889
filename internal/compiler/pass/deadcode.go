package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// removeDeadCode removes reads, allocations and variables that nothing with an effect depends on,
// assignments that are never read, and branches and plain loops left empty.
func removeDeadCode(u *unit) {
	size := ir.Size(u.fn.Body...)
	u.fn.Body = dropOverwritten(u.fn.Body)
	live := findLive(u.fn.Body)
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		if live.keeps(s) {
			return ir.Block{s}
		}
		return nil
	})
	u.changed = u.changed || ir.Size(u.fn.Body...) < size
}

type liveness struct {
	defs    map[*ir.Value]ir.Stmt
	writers map[*ir.Var][]ir.Stmt
	values  map[*ir.Value]bool
	vars    map[*ir.Var]bool
}

func findLive(body ir.Block) *liveness {
	l := &liveness{ir.ScopeOf(body...).Defs, map[*ir.Var][]ir.Stmt{}, map[*ir.Value]bool{}, map[*ir.Var]bool{}}
	var roots []ir.Stmt
	for s := range ir.Walk(body...) {
		switch s := s.(type) {
		case *ir.Load, *ir.Get, *ir.Alloc:
		case *ir.Set:
			l.writers[s.Var] = append(l.writers[s.Var], s)
		default:
			// Reductions stay even if unused, so that the loops a user wrote are the loops that run.
			roots = append(roots, s)
		}
	}
	for _, s := range roots {
		if _, declares := s.(*ir.Decl); !declares {
			l.use(s)
		}
	}
	return l
}

func (l *liveness) use(s ir.Stmt) {
	for _, operand := range s.Operands() {
		(*operand).Visit(l.values, func(v *ir.Value) bool {
			if def := l.defs[v]; def != nil {
				l.use(def)
			}
			return true
		})
	}
	if slot := ir.VarOf(s); slot != nil && !l.vars[*slot] {
		l.vars[*slot] = true
		for _, writer := range l.writers[*slot] {
			l.use(writer)
		}
	}
}

func (l *liveness) keeps(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Load, *ir.Get, *ir.Alloc:
		return l.values[*s.Results()[0]]
	case *ir.Decl, *ir.Set:
		return l.vars[*ir.VarOf(s)]
	case *ir.If:
		return len(s.Then)+len(s.Else) > 0
	case *ir.Loop:
		return len(s.Body) > 0 || s.Parallel || s.Hi == nil
	}
	return true
}

// dropOverwritten removes each Set whose variable is set again, or goes out of scope, before any read.
func dropOverwritten(block ir.Block) ir.Block {
	unread := map[*ir.Var]bool{}
	for _, s := range block {
		if decl, ok := s.(*ir.Decl); ok {
			unread[decl.Var] = true
		}
	}
	var kept ir.Block
	for _, s := range slices.Backward(block) {
		if set, ok := s.(*ir.Set); ok {
			if !unread[set.Var] {
				kept = append(kept, s)
			}
			unread[set.Var] = true
			continue
		}
		for _, nested := range s.Blocks() {
			*nested = dropOverwritten(*nested)
		}
		if len(ir.Exits(s)) > 0 || ir.Has[*ir.Recur](s) {
			clear(unread)
		}
		for inner := range ir.Walk(s) {
			if place, reads := ir.Reads(inner); reads {
				delete(unread, place.Var)
			}
		}
		kept = append(kept, s)
	}
	slices.Reverse(kept)
	return kept
}
