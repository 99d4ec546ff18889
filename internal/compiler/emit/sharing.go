package emit

import (
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Sharing says what becomes of a written view where the members of a device each have their own copy of some of its elements.
type Sharing struct {
	// Unit is the narrowest scalar that is written. It is nil if the copies cannot be merged, because of the statement at Pos.
	Unit *ir.Type
	Pos  token.Pos
	// Op is how the copies of an accumulator combine. It is ir.OpConst if each changed scalar just takes its new value.
	Op ir.Op
}

// SharingOf returns that of each of k's views.
func SharingOf(b *ir.Builder, k *Kernel) []Sharing {
	nest, all := k.wholeNest(b), make([]Sharing, len(k.Views))
	through := map[int][]*analysis.Access{}
	for _, a := range nest.Accesses {
		if view := k.viewThrough(nest, a); view >= 0 {
			through[view] = append(through[view], a)
		} else if a.Write && (a.Base == nil || !nest.PrivateTo(a, nest.Loop)) {
			return all
		}
	}
	used := usedValues(k.Loop)
	for i, view := range k.Views {
		if view.Written {
			all[i] = sharingOf(through[i], used)
		}
		// A recursion may count on adding to its own element in plain Go's order.
		if s := &all[i]; view.Leaf().HasPointers || k.Loop.Strands && s.Op != ir.OpConst && s.Unit != nil && s.Unit.IsFloat() {
			s.Unit = nil
		}
	}
	return all
}

func sharingOf(accesses []*analysis.Access, used map[*ir.Value]bool) (s Sharing) {
	if at := slices.IndexFunc(accesses, func(a *analysis.Access) bool { return isAtomic(a.Stmt) }); at >= 0 {
		first := accesses[at]
		s.Op, s.Pos = accumulation(first.Stmt, used)
		if s.Op != ir.OpConst && !slices.ContainsFunc(accesses, func(a *analysis.Access) bool {
			op, _ := accumulation(a.Stmt, used)
			return op != s.Op || a.Type != first.Type
		}) {
			s.Unit = first.Type
		}
		return s
	}
	for _, a := range accesses {
		if a.Write && (s.Unit == nil || a.Type.Size < s.Unit.Size) {
			s.Unit = a.Type
		}
	}
	return s
}

// accumulation returns the operation of a statement that only accumulates, or else ir.OpConst.
func accumulation(s ir.Stmt, used map[*ir.Value]bool) (ir.Op, token.Pos) {
	switch s := s.(type) {
	case *ir.Update:
		if s.Op != ir.OpAssign {
			return s.Op, s.Pos
		}
	case *ir.Atomic:
		if s.Op != ir.OpAssign && !used[s.Result] {
			return s.Op, s.Pos
		}
		return ir.OpConst, s.Pos
	}
	return ir.OpConst, token.NoPos
}

func usedValues(loop *ir.Loop) map[*ir.Value]bool {
	used := map[*ir.Value]bool{}
	if ir.Has[*ir.Atomic](loop) {
		for s := range ir.Walk(loop) {
			for _, operand := range s.Operands() {
				(*operand).Visit(used, func(*ir.Value) bool { return true })
			}
		}
	}
	return used
}

// Rounds reports whether a result depends on how the kernel's box is cut.
func (k *Kernel) Rounds() bool {
	return slices.ContainsFunc(k.Results, func(r Result) bool {
		return r.Type.IsFloat() && r.Op != ir.OpAssign && r.Op != ir.OpMin && r.Op != ir.OpMax
	})
}

// KeepsOrder reports whether one depends on the order in which the parts are combined, other than by rounding.
func (k *Kernel) KeepsOrder() bool {
	return slices.ContainsFunc(k.Results, func(r Result) bool { return r.HitWord > 0 })
}
