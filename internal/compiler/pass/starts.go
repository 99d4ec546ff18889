package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of findReductions that keeps code from running where the value of a reduction before
// the loop rules it out. Threads start from the identity, so they would otherwise fail where plain Go does not.
//
//	par i { best b e { check ... } }    =>    start = b; par i { if start < e { best b e { check ... } } }

// A parFrame is a par loop around the statement, with what is to go before it and at the top of its body.
type parFrame struct {
	loop        *ir.Loop
	before, top ir.Block
	starts      map[ir.Place]*ir.Value
	undecided   map[ir.Place]*ir.Var
}

func mayFail(stmts ...ir.Stmt) bool { return ir.Has[*ir.Check](stmts...) || ir.Has[*ir.Loop](stmts...) }

// start returns what a variable holds before the outermost loop that shares it. Memory is read on the spot, by the
// statements that it returns: a launch either leaves the element alone until its loop ends or only brings it nearer
// to its result, and the serial fallback must see what overlapping arrays have done to it.
func (r *reducer) start(place ir.Place, t *ir.Type) (*ir.Value, ir.Block) {
	if place.Addr != nil {
		load := &ir.Load{Result: r.Result(t), Addr: place.Addr, Start: true}
		return load.Result, ir.Block{load}
	}
	at := slices.IndexFunc(r.frames, func(f *parFrame) bool { return !r.nest.ScopeOf(f.loop).Declares[place.Var] })
	f := r.frames[at]
	if f.starts[place] == nil {
		read, value := r.read(place, t)
		f.before, f.starts[place] = append(f.before, read), value
	}
	return f.starts[place], nil
}

// ifBeatsStart returns block, made to run only for the values that beat best's start if it may fail.
func (r *reducer) ifBeatsStart(best *ir.Best, block ir.Block) ir.Block {
	// An element that is not the same throughout a loop is compared as it stands.
	if !mayFail(block...) || best.Key.Addr != nil && r.innermost.Varies(best.Key.Addr) {
		return block
	}
	start, read := r.start(best.Key, best.Value.Type)
	return append(read, &ir.If{Cond: r.Beats(best.Order, best.Value, start), Then: block})
}

// ifUndecided returns block, which makes update, made to run only while neither the start nor this iteration has decided the result.
func (r *reducer) ifUndecided(update *ir.Update, block ir.Block) ir.Block {
	open := func(v *ir.Value) *ir.Value {
		if update.Op == ir.OpOr {
			return r.Not(v)
		}
		return v
	}
	f := r.frames[len(r.frames)-1]
	if !r.failsUnderTest(f.loop, update.Place) {
		return block
	}
	start, read := r.start(update.Place, ir.Bool)
	if update.Addr != nil && r.innermost.Varies(update.Addr) {
		return append(read, &ir.If{Cond: open(start), Then: block})
	}
	v := f.undecided[update.Place]
	if v == nil {
		v = r.newVar(ir.Bool, "")
		f.undecided[update.Place], f.top = v, append(f.top, &ir.Decl{Var: v}, &ir.Set{Var: v, Value: r.Bool(true)})
	}
	get, undecided := r.read(ir.Place{Var: v}, ir.Bool)
	return append(read, get, &ir.If{Cond: r.All(open(start), undecided), Then: ir.Rewrite(block, func(s ir.Stmt) ir.Block {
		if s == ir.Stmt(update) {
			return ir.Block{s, &ir.Set{Var: v, Value: open(update.Value)}}
		}
		return ir.Block{s}
	})})
}

// failsUnderTest reports whether loop, as it was written, has a branch on the bool at place that may fail.
func (r *reducer) failsUnderTest(loop *ir.Loop, place ir.Place) bool {
	known, ok := r.fallible[place]
	if !ok {
		known = ir.Any(func(s *ir.If) bool {
			cond := s.Cond
			if cond.Op == ir.OpNot {
				cond = cond.Args[0]
			}
			read, _ := ir.Reads(r.nest.Defs[cond])
			return read == place && mayFail(s)
		}, loop)
		r.fallible[place] = known
	}
	return known
}

// testLast moves the comparison in "if e < best && c { ... }" inside the other condition, where it is a reduction.
func (r *reducer) testLast(s *ir.If, valid current) (ir.Block, bool) {
	if len(s.Then) == 0 {
		return nil, false
	}
	inner, ok := s.Then[len(s.Then)-1].(*ir.If)
	reads := s.Then[:len(s.Then)-1]
	effects := analysis.EffectsOf(reads...)
	if !ok || len(inner.Else) > 0 || len(effects.Stores) > 0 || len(ir.Exits(reads...)) > 0 || ir.Any(r.setsOutside(reads), reads...) {
		return nil, false
	}
	best, ok := r.contest(s.Cond, valid, func(key ir.Place, value *ir.Value) bool {
		return !r.mentions(inner.Cond, key) && ir.Any(func(stmt ir.Stmt) bool {
			place, written := ir.Writes(stmt)
			return place == key && written == value && r.isShared(stmt)
		}, inner)
	})
	if !ok {
		return nil, false
	}
	inner.Then = ir.Block{&ir.If{Cond: s.Cond, Then: inner.Then}}
	return r.ifBeatsStart(best, r.block(s.Then, valid)), true
}

func (r *reducer) setsOutside(block ir.Block) func(*ir.Set) bool {
	scope := ir.ScopeOf(block...)
	return func(s *ir.Set) bool { return !scope.Declares[s.Var] }
}

func readsStart(s ir.Stmt) bool {
	load, ok := s.(*ir.Load)
	return ok && load.Start
}
