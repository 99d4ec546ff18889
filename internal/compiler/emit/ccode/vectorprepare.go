package ccode

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// maxWalkSize, in statements, is the largest body of an inner loop that is rewritten.
const maxWalkSize = 32

// prepare gives the lanes a copy of the loop of their own, in the form that suits them.
func (l *laneLoop) prepare() {
	loop := *l.loop
	loop.Body, l.loop = l.clone(loop.Body, ir.Substitution{}), &loop
	loop.Body = l.assignOwnVariables(loop.Body)
	interleave(l.Builder, l.loop, l.first, l.count)
	l.analyse()
	l.openUpdates(&loop.Body)
	l.analyse()
	loop.Body = ir.Rewrite(loop.Body, func(s ir.Stmt) ir.Block {
		if inner, ok := s.(*ir.Loop); ok && l.isWalk(inner) {
			return append(l.carry(inner), l.unrollWalk(inner)...)
		}
		return ir.Block{s}
	})
	l.analyse()
}

func (l *laneLoop) analyse() {
	l.lanes, l.effects = analysis.LanesOf(l.Builder, l.loop), analysis.EffectsOf(l.loop)
	l.scope, l.accesses = ir.ScopeOf(l.loop), map[ir.Stmt]*access{}
}

// clone copies block, and remembers which of the kernel's statements each copy stands for.
func (l *laneLoop) clone(block ir.Block, s ir.Substitution) ir.Block {
	copied, originals := l.Clone(block, s), slices.Collect(ir.Walk(block...))
	for i, stmt := range slices.Collect(ir.Walk(copied...)) {
		l.sources[stmt] = l.source(originals[i])
	}
	return copied
}

func (l *laneLoop) source(s ir.Stmt) ir.Stmt {
	if original := l.sources[s]; original != nil {
		return original
	}
	return s
}

// assignOwnVariables turns the updates of variables that each lane has for itself into assignments. Such updates are left
// where a temporary's element has become a variable, and where an inner par loop has become a plain one.
func (l *laneLoop) assignOwnVariables(body ir.Block) ir.Block {
	scope := ir.ScopeOf(body...)
	return ir.Rewrite(body, func(s ir.Stmt) ir.Block {
		place, value := ir.Writes(s)
		if _, assigns := s.(*ir.Set); assigns || !scope.Declares[place.Var] {
			return ir.Block{s}
		}
		get, set := &ir.Get{Result: l.Result(value.Type), Var: place.Var}, &ir.Set{Var: place.Var, Value: value}
		if best, ok := s.(*ir.Best); ok {
			return ir.Block{get, &ir.If{Cond: l.Beats(best.Order, value, get.Result), Then: append(ir.Block{set}, best.Body...)}}
		} else if op := s.(*ir.Update).Op; op != ir.OpAssign {
			set.Value = l.Binary(op, get.Result, value)
		}
		return ir.Block{get, set}
	})
}

// openUpdates turns into a load and a store each update that no two lanes make to the same element.
func (l *laneLoop) openUpdates(block *ir.Block) {
	var updates []*access
	for _, s := range *block {
		for _, nested := range s.Blocks() {
			l.openUpdates(nested)
		}
		if update, ok := s.(*ir.Update); ok && update.Addr != nil {
			store := &ir.Store{Addr: update.Addr, Value: update.Value}
			l.sources[store], updates = l.source(update), append(updates, l.accessOf(store))
		}
	}
	var opened ir.Block
	for _, s := range *block {
		update, ok := s.(*ir.Update)
		if ok = ok && update.Addr != nil && !update.Atomic && update.Op != ir.OpAssign && len(updates) <= maxMove; ok {
			a := updates[slices.IndexFunc(updates, func(a *access) bool { return l.source(a.Stmt) == l.source(update) })]
			ok = a.even && !slices.ContainsFunc(updates, func(b *access) bool {
				ownElement := a.anchor == b.anchor && max(a.offset-b.offset+a.t.Size, b.offset-a.offset+b.t.Size) <= max(a.stride, -a.stride)
				return !ownElement && (a == b || l.mayMeet(a, b))
			})
		}
		if !ok {
			opened = append(opened, s)
			continue
		}
		load := &ir.Load{Result: l.Result(update.Value.Type), Addr: update.Addr, Pos: update.Pos}
		store := &ir.Store{Addr: update.Addr, Value: l.Binary(update.Op, load.Result, update.Value), Pos: update.Pos}
		l.sources[load], l.sources[store], opened = l.source(update), l.source(update), append(opened, load, store)
	}
	*block = opened
}

// isWalk reports whether s is a short, straight loop whose range all lanes share.
func (l *laneLoop) isWalk(s *ir.Loop) bool {
	return s.Hi != nil && !l.lanes.Ragged(s) && max(s.Step, -s.Step) == 1 && ir.Size(s.Body...) <= maxWalkSize && !slices.ContainsFunc(s.Body, func(s ir.Stmt) bool {
		_, checks := s.(*ir.Check)
		return !checks && addressOf(s) == nil && !staysInRegisters(s)
	})
}

// later returns where an access of a loop lies in the next iteration, unless that depends on the body.
func (l *laneLoop) later(a *access, s *ir.Loop) (anchor *ir.Value, offset int64) {
	if ir.ScopeOf(s.Body...).Varies(a.addr) {
		return nil, 0
	}
	return l.lanes.Locate(l.Substitute(a.addr, ir.Substitution{s.Index: l.Add(s.Index, l.Int(s.Step))}))
}

// carry keeps in a variable what one iteration stores and the next loads, and returns the statements that start it off.
//
//	for k { x[k] = f(x[k-1]) }    =>    v = x[lo-1]; for k { v = f(v); x[k] = v }
func (l *laneLoop) carry(s *ir.Loop) (before ir.Block) {
	if l.kernel.Off.Has(technique.Registers) {
		return nil
	}
	stores := slices.Collect(ir.Find[*ir.Store](s))
	for _, load := range slices.Collect(ir.Find[*ir.Load](s)) {
		a := l.accessOf(load)
		anchor, offset := l.later(a, s)
		// The one store that may touch what it loads must be the one that feeds it.
		meeting := slices.DeleteFunc(slices.Clone(stores), func(store *ir.Store) bool { return !l.mayMeet(a, l.accessOf(store)) })
		if len(meeting) != 1 || anchor == nil || load.When != nil || !l.lanes.Varying(load.Result) || a.t == ir.Pointer {
			continue
		}
		store, at := l.accessOf(meeting[0]), slices.Index(s.Body, ir.Stmt(load))
		if store.anchor != anchor || store.offset != offset || store.t != a.t || slices.Index(s.Body, store.Stmt) < at {
			continue
		}
		first := &ir.Load{Result: l.Result(a.t), Addr: l.Substitute(a.addr, ir.Substitution{s.Index: s.Lo}), When: l.runs(s)}
		if ir.Has[*ir.Check](s.Body[:at]...) {
			reachable := analysis.Reachable(l.Builder, first.Addr)
			if reachable == nil {
				continue
			}
			first.When = l.All(first.When, reachable)
		}
		variable := &ir.Var{ID: l.NextID(), Type: a.t}
		l.sources[first], before = l.source(load), append(before, &ir.Decl{Var: variable}, first, &ir.Set{Var: variable, Value: first.Result})
		s.Body[at], l.carries = &ir.Get{Result: load.Result, Var: variable}, true
		s.Body = append(s.Body, &ir.Set{Var: variable, Value: store.value})
	}
	return before
}

// runs returns whether a loop makes any iteration.
func (l *laneLoop) runs(s *ir.Loop) *ir.Value {
	op := map[bool]ir.Op{true: ir.OpLe, false: ir.OpLt}[s.Inclusive]
	if s.Step < 0 {
		return l.Binary(op, s.Hi, s.Lo)
	}
	return l.Binary(op, s.Lo, s.Hi)
}

// unrollWalk takes several iterations at a time where each lane walks along a row of its own, so that its accesses make pieces.
func (l *laneLoop) unrollWalk(s *ir.Loop) ir.Block {
	copies := int64(1)
	for _, stmt := range s.Body {
		if _, opened := l.source(stmt).(*ir.Update); opened && l.accessOf(stmt) != nil {
			// Another lane may come to the same element in a later iteration.
			return ir.Block{s}
		}
		if a := l.accessOf(stmt); a != nil && a.canShuffle() && a.when == nil {
			if anchor, offset := l.later(a, s); anchor == a.anchor && max(offset-a.offset, a.offset-offset) == a.t.Size {
				copies = max(copies, min(4, minRegister/a.t.Size))
			}
		}
	}
	if copies == 1 || l.kernel.Off.Has(technique.Shuffles) {
		return ir.Block{s}
	}
	step := l.Int(s.Step)
	whole := l.Mul(step, l.Binary(ir.OpAnd, l.Mul(step, l.Sub(s.Hi, s.Lo)), l.Int(-copies)))
	main := &ir.Loop{Index: l.Result(ir.Int), Lo: s.Lo, Hi: l.Select(l.runs(s), l.Add(s.Lo, whole), s.Lo), Step: copies * s.Step, Sources: s.Sources}
	for n := range copies {
		main.Body = append(main.Body, l.clone(s.Body, ir.Substitution{s.Index: l.Add(main.Index, l.Int(n*s.Step))})...)
	}
	s.Lo, l.leftovers[s] = main.Hi, true
	return ir.Block{main, s}
}
