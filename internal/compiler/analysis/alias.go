package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Cell is a scalar in memory.
type Cell struct {
	Addr *ir.Value
	Type *ir.Type
}

// MayAlias reports whether two cells can be the same memory, going by Go's type rules alone.
func MayAlias(a, b Cell) bool {
	if a.Type != b.Type {
		return false
	}
	if p, q := a.Addr.Root(), b.Addr.Root(); p != q && isObject(p) && isObject(q) && (p.Op == ir.OpFresh || q.Op == ir.OpFresh) {
		return false
	}
	return mayCoincide(a.Addr, b.Addr)
}

// isObject reports whether p is the start of an allocation or variable, and so not a part of anything.
func isObject(p *ir.Value) bool { return p.Op == ir.OpFresh || p.Op == ir.OpVariable }

func mayCoincide(p, q *ir.Value) bool {
	known := func(v *ir.Value) bool { return isObject(v) || v.Op == ir.OpField || v.Op == ir.OpIndex }
	switch {
	case p == q:
		return true
	case !known(p) || !known(q):
		return !InHeader(p) && !InHeader(q)
	case p.Op != q.Op || p.Mem != q.Mem || isObject(p):
		return false
	case p.Op == ir.OpField:
		return p.Bits == q.Bits && mayCoincide(p.Args[0], q.Args[0])
	}
	i, j := p.Args[1], q.Args[1]
	return p.Args[0] != q.Args[0] || i == j || !i.IsConst() || !j.IsConst()
}

// InHeader reports whether p is a word of a slice, string or interface, which no Go pointer can name.
func InHeader(p *ir.Value) bool {
	return p.Op == ir.OpField && (p.Mem == ir.SliceHeader || p.Mem == ir.StringHeader || p.Mem == ir.Interface)
}

// Effects are what some statements do, as far as moving other statements past them is concerned.
type Effects struct {
	Gets, Sets    map[*ir.Var]bool
	Loads, Stores []Cell
	// Opaque is set by host code, which may touch any memory.
	Opaque bool
	// Reenters is set, with Opaque, by a call of a routine around the statements. It may touch any variable too.
	Reenters bool
}

// EffectsOf sums up stmts.
func EffectsOf(stmts ...ir.Stmt) *Effects {
	e := &Effects{Gets: map[*ir.Var]bool{}, Sets: map[*ir.Var]bool{}}
	var routines []*ir.Label
	for s := range ir.Walk(stmts...) {
		switch s := s.(type) {
		case *ir.Routine:
			routines = append(routines, s.Label)
		case *ir.Recur:
			if !slices.Contains(routines, s.Label) {
				e.Opaque, e.Reenters = true, true
			}
		case *ir.Go:
			e.Opaque = true
		case *ir.Decl:
			e.Sets[s.Var] = true
		case *ir.Get:
			e.Gets[s.Var] = true
		case *ir.Load:
			e.Loads = append(e.Loads, Cell{s.Addr, s.Result.Type})
		}
		if place, value := ir.Writes(s); place.Var != nil {
			e.Sets[place.Var] = true
		} else if value != nil {
			e.Stores = append(e.Stores, Cell{place.Addr, value.Type})
		}
	}
	return e
}

// Clobbers reports whether the statements may change c.
func (e *Effects) Clobbers(c Cell) bool {
	return c.Addr.Root().Op != ir.OpText &&
		(e.Opaque || slices.ContainsFunc(e.Stores, func(store Cell) bool { return MayAlias(store, c) }))
}

// Conflicts reports whether the order of two sets of statements may matter.
func (e *Effects) Conflicts(other *Effects) bool {
	return e.Opaque || other.Opaque || e.disturbs(other) || other.disturbs(e)
}

func (e *Effects) disturbs(other *Effects) bool {
	for v := range e.Sets {
		if other.Gets[v] || other.Sets[v] {
			return true
		}
	}
	return slices.ContainsFunc(other.Loads, e.Clobbers) || slices.ContainsFunc(other.Stores, e.Clobbers)
}

// Reachable returns a condition under which addr is certainly inside an object, whatever checks have
// yet to be made, and which holds whenever those checks pass. It returns nil if it knows of none.
func Reachable(b *ir.Builder, addr *ir.Value) *ir.Value {
	var conds []*ir.Value
	for addr.Op.IsAddress() {
		if addr.Op == ir.OpField {
			addr = addr.Args[0]
			continue
		}
		// Only the outermost bound is not itself the unchecked result of slicing.
		index, bound := addr.Args[1], addr.Args[2]
		for addr = addr.Args[0]; addr.Op == ir.OpSlice; addr = addr.Args[0] {
			index, bound = b.Add(index, addr.Args[1]), addr.Args[2]
		}
		conds = append(conds, b.Binary(ir.OpBelow, index, bound))
	}
	if len(addr.Args) > 0 || addr.IsConst() {
		return nil
	}
	return b.All(append(conds, b.NotNil(addr))...)
}
