package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Team says how a group of threads runs one point of a launch's box together.
//
// Every thread runs the serial code, and so has the same variables and takes the same branches.
// What must happen once is left to the leader, and the inner par loops are spread over all.
type Team struct {
	// Roles holds the statements of the serial code. Those inside a Leader or Spread one have none.
	Roles map[ir.Stmt]Role
	// Barriers holds the statements that must wait for all that came before. The Else of a Guard
	// also ends in one, so that the usual path pays nothing for it.
	Barriers map[ir.Stmt]bool
	// Width estimates the iterations of the largest spread loop. It does not vary in the nest.
	Width *ir.Value

	nest  *Nest
	views []ir.View
	point *ir.Loop
}

// A Role is who runs a statement.
type Role uint8

// The roles.
const (
	Everyone Role = iota + 1
	Leader
	Spread
)

// guessedWidth stands in for a par loop's length when that comes from the data.
const guessedWidth = 32

// TeamOf plans the body of point, the last axis. It returns nil if that has no loop to spread.
func (n *Nest) TeamOf(point *ir.Loop, views []ir.View) *Team {
	if !ir.HasParallel(point.Body...) {
		return nil
	}
	t := &Team{Roles: map[ir.Stmt]Role{}, Barriers: map[ir.Stmt]bool{}, Width: n.b.Int(1), nest: n, views: views, point: point}
	t.assign(point.Body)
	t.placeBarriers()
	return t
}

func (t *Team) assign(block ir.Block) {
	for _, s := range block {
		switch t.Roles[s] = t.roleOf(s); t.Roles[s] {
		case Spread:
			t.Width = t.nest.b.Binary(ir.OpMax, t.Width, t.widthOf(s.(*ir.Loop)))
		case Everyone:
			for _, nested := range s.Blocks() {
				t.assign(*nested)
			}
		}
	}
}

func (t *Team) roleOf(s ir.Stmt) Role {
	switch s := s.(type) {
	case *ir.Store, *ir.Atomic:
		return Leader
	case *ir.Update:
		if s.Addr != nil || t.IsPartial(s.Var, s.Op) {
			return Leader
		}
	case *ir.Load:
		// Threads must agree on a value that another team may be changing.
		if slices.ContainsFunc(t.nest.Of(s), func(a *Access) bool {
			return t.nest.Races(a, t.views, func(l *ir.Loop) bool { return l.Axis > 0 }, func(ir.Stmt) bool { return true })
		}) {
			return Leader
		}
	case *ir.Loop, *ir.Labeled:
		if loop, ok := s.(*ir.Loop); ok && loop.Parallel {
			return Spread
		}
		// A serial loop that writes would otherwise need barriers in every iteration.
		if ir.Has[*ir.Loop](s) && !ir.HasParallel(s) && len(ir.Exits(s)) == 0 && len(EffectsOf(s).Stores) > 0 {
			return Leader
		}
	}
	return Everyone
}

// UsualBarriers counts the barriers in block when no guard fails.
func (t *Team) UsualBarriers(block ir.Block) (n int) {
	for _, s := range block {
		if t.Barriers[s] {
			n++
		}
		for i, nested := range s.Blocks() {
			if branch, ok := s.(*ir.If); !ok || !branch.Guard || i == 0 {
				n += t.UsualBarriers(*nested)
			}
		}
	}
	return n
}

// IsPartial reports whether each thread keeps its own part of a reduction until the launch ends.
// Any other variable has the same value in all of them.
func (t *Team) IsPartial(v *ir.Var, op ir.Op) bool { return !t.nest.Declares[v] && op != ir.OpAssign }

// Merged lists the reductions that the threads combine at the end of a spread loop.
func (t *Team) Merged(loop *ir.Loop) []Reduction {
	return slices.DeleteFunc(Reductions(loop), func(r Reduction) bool { return t.IsPartial(r.Var, r.Op) })
}

// Inner returns the par loop that block ends in, perhaps under conditions, if the threads that
// have an iteration of block's own loop can share it out in turn. Otherwise it returns nil.
func (t *Team) Inner(block ir.Block) *ir.Loop {
	if len(block) == 0 || !t.nest.Repeatable(block, t.views) {
		return nil
	}
	switch last := block[len(block)-1].(type) {
	case *ir.Loop:
		// Ties are settled by one index.
		if last.Parallel && !slices.ContainsFunc(Reductions(last), func(r Reduction) bool { return r.Op == ir.OpAssign }) {
			return last
		}
	case *ir.If:
		if inner := t.Inner(last.Then); inner != nil {
			return inner
		}
		return t.Inner(last.Else)
	}
	return nil
}

// Below returns the lengths of the loops that share out an iteration of loop, as far as they are known before it starts.
func (t *Team) Below(loop *ir.Loop) []*ir.Value {
	var lengths []*ir.Value
	for inner := t.Inner(loop.Body); inner != nil; inner = t.Inner(inner.Body) {
		lengths = append(lengths, t.length(inner, t.nest.ScopeOf(loop)))
	}
	return lengths
}

func (t *Team) length(loop *ir.Loop, outside *ir.Scope) *ir.Value {
	b, limits := t.nest.b, []*ir.Value{loop.Hi}
	if loop.Hi.Op == ir.OpMin {
		// A tile that is cut short at the edge.
		limits = append(limits, loop.Hi.Args...)
	}
	for _, limit := range limits {
		if span := PolyOf(b, limit).Minus(PolyOf(b, loop.Lo)); !span.Any(outside.Varies) {
			return span.Value(b)
		}
	}
	return b.Int(guessedWidth)
}

func (t *Team) widthOf(loop *ir.Loop) *ir.Value {
	b, width := t.nest.b, t.nest.b.Int(1)
	for ; loop != nil; loop = t.Inner(loop.Body) {
		const plenty = 1 << 12
		width = b.Binary(ir.OpMin, b.Mul(width, b.Binary(ir.OpMin, t.length(loop, t.nest.Scope), b.Int(plenty))), b.Int(plenty))
	}
	return width
}
