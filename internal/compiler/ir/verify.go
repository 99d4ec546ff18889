package ir

import "fmt"

// Verify checks that f is well formed: everything is used in scope, types agree, and parallel
// loops hold no host code and are never left early.
func Verify(f *Func) error {
	v := verifier{defined: ScopeOf(f.Body...).Defs, homes: map[int]*home{}, current: &home{}}
	v.outermost = v.current
	v.block(f.Body)
	return v.firstError
}

type verifier struct {
	defined map[*Value]Stmt
	// homes gives, by ID, the scope of each leaf, Var and label, and the innermost that a sound operation needs.
	homes              map[int]*home
	current, outermost *home
	firstError         error
}

// A home is a scope that is or was open.
type home struct {
	depth  int
	closed bool
}

func (v *verifier) require(ok bool, s Stmt, problem string) {
	if !ok && v.firstError == nil {
		text := (&Func{Body: Block{s}}).String()
		v.firstError = fmt.Errorf("%s in:\n%.600s", problem, text)
	}
}

func (v *verifier) visible(id int) bool { return v.homes[id] != nil && !v.homes[id].closed }

func (v *verifier) define(s Stmt, id int) {
	v.require(v.homes[id] == nil, s, "second definition")
	v.homes[id] = v.current
}

func (v *verifier) scoped(visit func()) {
	outer := v.current
	v.current = &home{depth: outer.depth + 1}
	visit()
	v.current.closed = true
	v.current = outer
}

func (v *verifier) block(block Block) {
	v.scoped(func() {
		for _, s := range block {
			v.stmt(s)
		}
	})
}

func (v *verifier) stmt(s Stmt) {
	for _, operand := range s.Operands() {
		v.value(s, *operand)
	}
	if decl, ok := s.(*Decl); ok {
		v.define(s, decl.Var.ID)
	} else if slot := VarOf(s); slot != nil {
		v.require(v.visible((*slot).ID), s, "variable out of scope")
	}
	v.rules(s)
	inner := func() {
		for _, result := range s.Results() {
			v.define(s, (*result).ID)
		}
		if labeled, ok := s.(*Labeled); ok {
			v.define(s, labeled.Label.ID)
		} else if routine, ok := s.(*Routine); ok {
			v.define(s, routine.Label.ID)
		}
		for _, nested := range s.Blocks() {
			v.block(*nested)
		}
	}
	if len(s.Blocks()) > 0 {
		v.scoped(inner)
	} else {
		inner()
	}
}

func (v *verifier) rules(s Stmt) {
	if place, ok := Reads(s); ok && place.Addr != nil {
		v.require(place.Addr.Type == Pointer, s, "address is not a pointer")
	}
	if place, value := Writes(s); value != nil {
		v.require(place.Var == nil && place.Addr.Type == Pointer || place.Var != nil && place.Var.Type == value.Type, s, "write of the wrong type")
	}
	switch s := s.(type) {
	case *Get:
		v.require(s.Var.Type == s.Result.Type, s, "read of the wrong type")
	case *Check:
		v.require(s.Cond.Type == Bool, s, "condition is not a bool")
	case *If:
		v.require(s.Cond.Type == Bool, s, "condition is not a bool")
	case *Break:
		v.require(v.visible(s.Label.ID), s, "label out of scope")
	case *Recur:
		v.require(v.visible(s.Label.ID), s, "routine out of scope")
	case *Loop:
		v.require(s.Lo.Type == Int && (s.Hi == nil || s.Hi.Type == Int) && s.Step != 0, s, "bad loop bounds")
		if s.Parallel {
			v.require(s.Hi != nil && s.Step == 1 && !s.Inclusive, s, "bad parallel loop bounds")
			v.require(len(Exits(s)) == 0 && !Has[*Go](s) && !Has[*Launch](s), s, "exit or host code in a parallel loop")
		}
	}
}

// value checks x, and returns the scope that it can be used in.
func (v *verifier) value(s Stmt, x *Value) *home {
	if known := v.homes[x.ID]; known != nil && !known.closed {
		return known
	}
	innermost := v.outermost
	if len(x.Args) == 0 {
		v.require(x.Op != OpResult && x.Op != OpFresh && v.defined[x] == nil, s, "value out of scope")
		return innermost
	}
	for _, arg := range x.Args {
		if needed := v.value(s, arg); needed.depth > innermost.depth {
			innermost = needed
		}
	}
	if !wellTyped(x) {
		v.require(false, s, "operands of "+x.Op.String()+" have the wrong types")
	}
	v.homes[x.ID] = innermost
	return innermost
}

func wellTyped(x *Value) bool {
	first, last := x.Args[0].Type, x.Args[len(x.Args)-1].Type
	switch x.Op {
	case OpShl, OpShr:
		return first.IsInteger() && last == Uint64
	case OpBelow, OpAtMost:
		return first == Int && last == Int
	case OpSelect:
		return first == Bool && x.Args[1].Type == last
	case OpConvert:
		return (first.IsInteger() || first.IsFloat()) && (x.Type.IsInteger() || x.Type.IsFloat())
	case OpBitcast:
		return first.Size == x.Type.Size
	case OpIndex, OpSlice:
		return first == Pointer && x.Args[1].Type == Int && last == Int
	case OpField:
		return first == Pointer && x.Field() < len(x.Mem.Fields)
	}
	return first == last
}
