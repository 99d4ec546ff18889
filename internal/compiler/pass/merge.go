package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of a machine that lets the pieces of a child loop reduce into their parent.

func (m *machine) reductionsOf(loop *ir.Loop) []analysis.Reduction {
	return slices.DeleteFunc(analysis.Reductions(loop), func(r analysis.Reduction) bool { return !m.scope.Declares[r.Var] })
}

// shareOut readies a loop to run on many threads. Its updates of memory become atomic, and it records which variables it assigns.
func (m *machine) shareOut(loop *ir.Loop) {
	marked := map[*ir.Var]bool{}
	for _, r := range m.reductionsOf(loop) {
		marked[r.Var] = r.HasHit()
		if r.HasHit() && m.hits[r.Var] == nil {
			m.hits[r.Var] = m.newVar(ir.Bool, "")
			m.scope.Declares[m.hits[r.Var]], m.common[m.hits[r.Var]] = true, true
		}
	}
	mark := func(v *ir.Var, op ir.Op) ir.Stmt {
		return &ir.Update{Op: op, Place: ir.Place{Var: m.hits[v]}, Value: m.Bool(true)}
	}
	loop.Body = ir.Rewrite(loop.Body, func(s ir.Stmt) ir.Block {
		if best, ok := s.(*ir.Best); ok && marked[best.Key.Var] && !m.marks[s] {
			best.Body, m.marks[s] = append(best.Body, mark(best.Key.Var, ir.OpAssign)), true
		} else if update, ok := s.(*ir.Update); ok {
			if update.Atomic = update.Addr != nil; marked[update.Var] && !m.marks[s] {
				m.marks[s] = true
				return ir.Block{s, mark(update.Var, ir.OpOr)}
			}
		}
		return ir.Block{s}
	})
}

// merge folds in the result of later iterations, whose variables are in from.
func (m *machine) merge(r analysis.Reduction, from frameMemory, at func(*ir.Var) *ir.Value) (out ir.Block) {
	if r.Follower {
		return nil
	}
	theirs := func(v *ir.Var) *ir.Value {
		load, held := from.load(at(v), v.Type)
		out = append(out, load)
		return held
	}
	get, own := m.read(r.Place, r.Type)
	out = ir.Block{get}
	value := theirs(r.Var)
	if r.Op != ir.OpAssign {
		return append(out, &ir.Set{Var: r.Var, Value: m.Binary(r.Op, own, value)})
	}
	wins := &ir.If{Cond: theirs(m.hits[r.Var]), Then: ir.Block{&ir.Set{Var: r.Var, Value: value}}}
	if r.Order != nil {
		wins.Cond = m.All(wins.Cond, m.Beats(*r.Order, value, own))
	}
	for _, place := range r.With {
		wins.Then = append(wins.Then, &ir.Set{Var: place.Var, Value: theirs(place.Var)})
	}
	return append(out, wins)
}
