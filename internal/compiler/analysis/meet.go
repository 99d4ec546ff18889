package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// MayMeet reports whether two accesses can touch one scalar, given that a launch keeps its views apart
// unless they are of one class.
func (n *Nest) MayMeet(a, b *Access, views []ir.View) bool {
	switch {
	case !MayAlias(a.Cell, b.Cell):
		return false
	case a.Base == nil || b.Base == nil || a.Base.Root() == b.Base.Root():
		return true
	case n.PrivateTo(a, n.Loop) || n.PrivateTo(b, n.Loop):
		return false
	}
	classes := func(a *Access) (all []int) {
		reached := slices.DeleteFunc(slices.Clone(views), func(v ir.View) bool { return v.Base != a.Base && v.Base != a.Base.Root() })
		// The tables of two nested slices may be one class while their rows are not.
		known := slices.ContainsFunc(reached, func(v ir.View) bool { return len(v.Hops) == a.Hops() })
		for _, v := range reached {
			if !known || len(v.Hops) == a.Hops() {
				all = append(all, v.Class)
			}
		}
		return all
	}
	p, q := classes(a), classes(b)
	return p == nil || q == nil || slices.ContainsFunc(p, func(class int) bool { return class != 0 && slices.Contains(q, class) })
}

// Within returns the accesses that stmts make, at any depth.
func (n *Nest) Within(stmts ...ir.Stmt) []*Access {
	inside := map[ir.Stmt]bool{}
	for s := range ir.Walk(stmts...) {
		inside[s] = true
	}
	return slices.DeleteFunc(slices.Clone(n.Accesses), func(a *Access) bool { return !inside[a.Stmt] })
}

// Repeatable reports whether all but the last statement of block can be run again for each piece of the last.
func (n *Nest) Repeatable(block ir.Block, views []ir.View) bool {
	last := len(block) - 1
	for _, s := range block[:last] {
		switch s.(type) {
		case *ir.Load, *ir.Get, *ir.Check:
		default:
			return false
		}
	}
	later := n.Within(block[last])
	return !slices.ContainsFunc(n.Within(block[:last]...), func(read *Access) bool {
		return slices.ContainsFunc(later, func(w *Access) bool { return w.Write && n.MayMeet(read, w, views) })
	})
}

// Races reports whether another iteration of loops may write what a uses.
func (n *Nest) Races(a *Access, views []ir.View, loops func(*ir.Loop) bool, writer func(ir.Stmt) bool) bool {
	return slices.ContainsFunc(n.Accesses, func(w *Access) bool {
		return w.Write && writer(w.Stmt) && n.MayMeet(a, w, views) && slices.ContainsFunc(a.Common(w), func(loop *ir.Loop) bool {
			return loops(loop) && n.Independent(a, w, loop).IsFalse()
		})
	})
}
