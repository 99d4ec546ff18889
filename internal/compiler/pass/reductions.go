package pass

import (
	"go/token"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// findReductions rewrites the writes that a parallel loop's iterations may share as updates.
//
//	g = s; s = g + e                          =>    update s add e
//	g = best; if e < g { best = e; at = i }    =>    best best e { update at assign i }
//
// Any other write of an outer variable becomes an assignment, for refuseRaces to judge.
func findReductions(u *unit) {
	before := map[ir.Stmt]ir.Block{}
	for _, loop := range outermostParallel(u.fn.Body) {
		r := reducer{unit: u, nest: analysis.NestOf(u.Builder, loop), readOf: map[*ir.Value]ir.Place{}, fallible: map[ir.Place]bool{}}
		before[loop] = r.loop(loop, current{})
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block { return append(before[s], s) })
	u.reduced = true
	removeDeadCode(u)
}

// absorbAssignments reads "ok = false" as "ok = ok && false" where the loop also has that reduction, and likewise for |, & and *.
func absorbAssignments(loop *ir.Loop) {
	ops, followers := map[ir.Place]ir.Op{}, map[ir.Stmt]bool{}
	for update := range ir.Find[*ir.Update](loop) {
		if update.Op != ir.OpAssign {
			ops[update.Place] = update.Op
		}
	}
	for best := range ir.Find[*ir.Best](loop) {
		for _, s := range best.Body {
			followers[s] = true
		}
	}
	loop.Body = ir.Rewrite(loop.Body, func(s ir.Stmt) ir.Block {
		place, value := ir.Writes(s)
		update, _ := s.(*ir.Update)
		_, store := s.(*ir.Store)
		if !store && (update == nil || update.Op != ir.OpAssign) || followers[s] || !value.IsConst() || value.Type.IsFloat() {
			return ir.Block{s}
		}
		if op := ops[place]; value.Bits == 0 && (op == ir.OpAnd || op == ir.OpMul) || op == ir.OpOr && (value.IsTrue() || value.Is(-1)) {
			s = &ir.Update{Op: op, Place: place, Value: value, Pos: ir.PositionOf(s)}
		}
		return ir.Block{s}
	})
}

type reducer struct {
	*unit
	nest *analysis.Nest
	// innermost is the scope of the nearest parallel loop.
	innermost *ir.Scope
	readOf    map[*ir.Value]ir.Place
	// frames are the par loops around the statement, outermost first.
	frames   []*parFrame
	fallible map[ir.Place]bool
}

// current holds the results of reads whose place has not been written since.
type current map[*ir.Value]bool

func (r *reducer) expire(valid current, s ir.Stmt) {
	for written := range ir.Walk(s) {
		place, value := ir.Writes(written)
		if value == nil {
			continue
		}
		maps.DeleteFunc(valid, func(result *ir.Value, _ bool) bool {
			read := r.readOf[result]
			return read == place || read.Addr != nil && place.Addr != nil && read.Addr.Root() == place.Addr.Root() &&
				analysis.MayAlias(analysis.Cell{Addr: read.Addr, Type: result.Type}, analysis.Cell{Addr: place.Addr, Type: value.Type})
		})
	}
}

// loop returns what must go before it.
func (r *reducer) loop(loop *ir.Loop, valid current) ir.Block {
	f := &parFrame{loop: loop, starts: map[ir.Place]*ir.Value{}, undecided: map[ir.Place]*ir.Var{}}
	if outer := r.innermost; loop.Parallel {
		r.innermost, r.frames = r.nest.ScopeOf(loop), append(r.frames, f)
		defer func() { r.innermost, r.frames = outer, r.frames[:len(r.frames)-1] }()
	}
	r.expire(valid, loop)
	body := r.block(loop.Body, maps.Clone(valid))
	if loop.Body = append(f.top, body...); loop.Parallel {
		absorbAssignments(loop)
	}
	return f.before
}

func (r *reducer) block(block ir.Block, valid current) ir.Block {
	var out ir.Block
	for _, s := range block {
		replacement := ir.Block{s}
		switch s := s.(type) {
		case *ir.Get, *ir.Load:
			result := *s.Results()[0]
			r.readOf[result], _ = ir.Reads(s)
			valid[result] = true
		case *ir.Set:
			if r.isShared(s) {
				replacement = r.write(s, s.Pos, valid, &ir.Update{Op: ir.OpAssign, Place: ir.Place{Var: s.Var}, Value: s.Value, Pos: s.Pos})
			}
		case *ir.Store:
			if r.isShared(s) {
				replacement = r.write(s, s.Pos, valid, r.lastWins(s))
			}
		case *ir.Loop:
			replacement = append(r.loop(s, valid), s)
		case *ir.If:
			replacement = r.branch(s, valid)
		case *ir.Labeled:
			s.Body = r.block(s.Body, maps.Clone(valid))
		case *ir.Routine:
			s.Body = r.block(s.Body, current{})
		case *ir.Recur:
			clear(valid)
		}
		r.expire(valid, s)
		out = append(out, replacement...)
	}
	return out
}

// isShared reports whether s writes a place that other iterations may write too.
func (r *reducer) isShared(s ir.Stmt) bool {
	if place, value := ir.Writes(s); value == nil || place.Var != nil {
		return value != nil && !r.innermost.Declares[place.Var]
	}
	store, _ := s.(*ir.Store)
	return (store == nil || !store.Own) && !r.ownership(r.nest, s, isParallel).IsTrue()
}

// lastWins returns s as an assignment, whose order is kept, if all iterations share its element and use that in no other way.
func (r *reducer) lastWins(s *ir.Store) ir.Stmt {
	accesses := r.nest.Of(s)
	if len(accesses) != 1 || s.Value.Type == ir.Pointer || analysis.InHeader(s.Addr) || r.innermost.Varies(s.Addr) {
		return s
	}
	a, matters := accesses[0], false
	for _, b := range r.nest.Accesses {
		if b.Base != nil && b.Base != a.Base || !analysis.MayAlias(a.Cell, b.Cell) {
			continue
		}
		other, ok := b.Stmt.(*ir.Store)
		if !ok || other.Addr != s.Addr || b.Always && r.nest.Varies(other.Value) {
			return s
		}
		matters = matters || other.Value != s.Value || r.nest.Varies(other.Value)
	}
	if a.Base == nil || !matters || !r.nest.Owned(a, func(l *ir.Loop) bool { return l.Parallel && r.nest.ScopeOf(l).Varies(s.Addr) }).IsTrue() {
		return s
	}
	return &ir.Update{Op: ir.OpAssign, Place: ir.Place{Addr: s.Addr}, Value: s.Value, Pos: s.Pos}
}

func (r *reducer) write(s ir.Stmt, pos token.Pos, valid current, otherwise ir.Stmt) ir.Block {
	place, value := ir.Writes(s)
	if updates, ok := r.updates(place, value, pos, valid); ok {
		return updates
	}
	return ir.Block{otherwise}
}

// mentions reports whether v uses what place holds in this iteration. An earlier read is only a value.
func (r *reducer) mentions(v *ir.Value, place ir.Place) bool {
	return v.Contains(func(leaf *ir.Value) bool { return r.readOf[leaf] == place && r.innermost.Defs[leaf] != nil })
}

var reducing = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpMin, ir.OpMax, ir.OpMathMin, ir.OpMathMax}

// updates returns the steps that take place from what it holds to v. Each operation is a step
// of its own, so that run in order they round as the source does.
func (r *reducer) updates(place ir.Place, v *ir.Value, pos token.Pos, valid current) (ir.Block, bool) {
	switch {
	case valid[v] && r.readOf[v] == place:
		return nil, true
	case v.Op == ir.OpSelect:
		return r.selection(place, v, pos, valid)
	case !slices.Contains(reducing, v.Op):
		return nil, false
	}
	op, old, operand := v.Op, v.Args[0], v.Args[1]
	if op == ir.OpSub {
		op, operand = ir.OpAdd, r.Unary(ir.OpNeg, operand)
	} else if r.mentions(operand, place) {
		old, operand = operand, old
	}
	before, ok := r.updates(place, old, pos, valid)
	for earlier := range ir.Find[*ir.Update](before...) {
		ok = ok && earlier.Op == op
	}
	return append(before, &ir.Update{Op: op, Place: place, Value: operand, Pos: pos}), ok && !r.mentions(operand, place)
}

// selection handles what a helper such as a hand-written max returns.
func (r *reducer) selection(place ir.Place, v *ir.Value, pos token.Pos, valid current) (ir.Block, bool) {
	cond := v.Args[0]
	if !r.mentions(cond, place) {
		then, okThen := r.updates(place, v.Args[1], pos, valid)
		otherwise, okElse := r.updates(place, v.Args[2], pos, valid)
		return ir.Block{&ir.If{Cond: cond, Then: then, Else: otherwise}}, okThen && okElse
	}
	chosen, kept := v.Args[1], v.Args[2]
	if r.readOf[chosen] == place {
		cond, chosen, kept = r.Not(cond), kept, chosen
	}
	best, ok := r.contest(cond, valid, func(key ir.Place, value *ir.Value) bool { return key == place && value == chosen })
	if !ok || !valid[kept] || r.readOf[kept] != place {
		return nil, false
	}
	best.Pos = pos
	return ir.Block{simplest(best)}, true
}

// contest recognises cond as comparing a place with a value that accept takes as its replacement.
func (r *reducer) contest(cond *ir.Value, valid current, accept func(ir.Place, *ir.Value) bool) (*ir.Best, bool) {
	if cond.Op != ir.OpLt && cond.Op != ir.OpLe {
		return nil, false
	}
	for side, old := range cond.Args {
		key, value := r.readOf[old], cond.Args[1-side]
		if valid[old] && !r.mentions(value, key) && accept(key, value) {
			return &ir.Best{Key: key, Value: value, Order: ir.Order{Greatest: side == 0, Ties: cond.Op == ir.OpLe}}, true
		}
	}
	return nil, false
}

// simplest returns a plain minimum or maximum where that is all that best amounts to.
func simplest(best *ir.Best) ir.Stmt {
	if len(best.Body) > 0 || best.Value.Type.IsFloat() {
		return best
	}
	op := map[bool]ir.Op{true: ir.OpMax, false: ir.OpMin}[best.Order.Greatest]
	return &ir.Update{Op: op, Place: best.Key, Value: best.Value, Pos: best.Pos}
}

func (r *reducer) branch(s *ir.If, valid current) ir.Block {
	if len(s.Else) == 0 {
		if best, ok := r.best(s, valid); ok {
			return r.ifBeatsStart(best, ir.Block{simplest(best)})
		}
		if update := r.dropLogicalTest(s, valid); update != nil {
			return r.ifUndecided(update, r.block(s.Then, valid))
		}
		if block, ok := r.testLast(s, valid); ok {
			return block
		}
	}
	s.Then, s.Else = r.block(s.Then, maps.Clone(valid)), r.block(s.Else, maps.Clone(valid))
	return ir.Block{s}
}

func (r *reducer) best(s *ir.If, valid current) (*ir.Best, bool) {
	var keyWrite ir.Stmt
	best, ok := r.contest(s.Cond, valid, func(key ir.Place, value *ir.Value) bool {
		for _, stmt := range s.Then {
			if place, written := ir.Writes(stmt); place == key && written == value && r.isShared(stmt) {
				keyWrite = stmt
			}
		}
		return keyWrite != nil
	})
	if !ok {
		return nil, false
	}
	for _, stmt := range s.Then {
		switch place, value := ir.Writes(stmt); {
		case stmt == keyWrite:
			best.Pos = ir.PositionOf(stmt)
		case len(stmt.Blocks()) > 0 || ir.Has[*ir.Atomic](stmt) || len(ir.Exits(stmt)) > 0 || value != nil && (place == best.Key || !r.isShared(stmt)):
			return nil, false
		case value != nil:
			best.Body = append(best.Body, &ir.Update{Op: ir.OpAssign, Place: place, Value: value, Pos: ir.PositionOf(stmt)})
		default:
			best.Body = append(best.Body, stmt)
		}
	}
	return best, true
}

// dropLogicalTest turns the body of "if ok { ok = e }" into "ok = ok && e", and likewise for ||. It returns the update, or nil.
func (r *reducer) dropLogicalTest(s *ir.If, valid current) *ir.Update {
	old, op := s.Cond, ir.OpAnd
	if old.Op == ir.OpNot {
		old, op = old.Args[0], ir.OpOr
	}
	scope := ir.ScopeOf(s)
	var write ir.Stmt
	for stmt := range ir.Walk(s) {
		if place, value := ir.Writes(stmt); value != nil && !scope.Declares[place.Var] {
			if write != nil || place != r.readOf[old] || !r.isShared(stmt) {
				return nil
			}
			write = stmt
		}
	}
	if !valid[old] || write == nil || len(ir.Exits(s)) > 0 || ir.Has[*ir.Atomic](s) {
		return nil
	}
	place, value := ir.Writes(write)
	if !slices.Contains(s.Then, write) && !value.IsConst() {
		return nil
	}
	update := &ir.Update{Op: op, Place: place, Value: value, Pos: ir.PositionOf(write)}
	s.Then = ir.Rewrite(s.Then, func(stmt ir.Stmt) ir.Block {
		if stmt == write {
			stmt = update
		}
		return ir.Block{stmt}
	})
	return update
}
