package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// promote turns an allocation into one Var per scalar, if it is only ever loaded and stored at constant places.
//
//	p = alloc {float64,float64}        var p_1 float64
//	store p.1, x                 =>    p_1 = x
func promote(u *unit) {
	p := promoter{unit: u, allocs: map[*ir.Value]*ir.Alloc{}, vars: map[*ir.Value]map[int64]*ir.Var{}}
	for alloc := range ir.Find[*ir.Alloc](u.fn.Body...) {
		if alloc.Count == nil || alloc.Count.IsConst() {
			p.allocs[alloc.Result] = alloc
		}
	}
	p.dropEscaping()
	if len(p.allocs) == 0 {
		return
	}
	u.changed = true
	u.fn.Body = ir.Rewrite(u.fn.Body, p.rewriteAccess)
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		alloc, ok := s.(*ir.Alloc)
		if !ok || p.allocs[alloc.Result] == nil {
			return ir.Block{s}
		}
		var decls ir.Block
		for _, leaf := range slices.Sorted(maps.Keys(p.vars[alloc.Result])) {
			decls = append(decls, &ir.Decl{Var: p.vars[alloc.Result][leaf]})
		}
		return decls
	})
}

type promoter struct {
	*unit
	allocs map[*ir.Value]*ir.Alloc
	vars   map[*ir.Value]map[int64]*ir.Var
}

// addressSlot returns the operand of s that is the address of the scalar it reads or writes.
func addressSlot(s ir.Stmt) **ir.Value {
	switch s := s.(type) {
	case *ir.Load:
		return &s.Addr
	case *ir.Store:
		return &s.Addr
	case *ir.Update:
		return &s.Addr
	case *ir.Best:
		return &s.Key.Addr
	}
	return nil
}

func (p *promoter) dropEscaping() {
	seen := map[*ir.Value]bool{}
	for s := range ir.Walk(p.fn.Body...) {
		for _, operand := range s.Operands() {
			if _, constant := p.leafAt(*operand); constant && operand == addressSlot(s) {
				continue
			}
			(*operand).Visit(seen, func(v *ir.Value) bool {
				delete(p.allocs, v)
				return true
			})
		}
	}
}

// leafAt returns which scalar of a candidate allocation addr is.
func (p *promoter) leafAt(addr *ir.Value) (leaf int64, ok bool) {
	for ; addr.Op.IsAddress(); addr = addr.Args[0] {
		if addr.Op == ir.OpField {
			leaf += addr.Mem.LeafOffset(addr.Field())
			continue
		}
		i, n := addr.Args[1], addr.Args[2]
		if !p.Binary(ir.OpBelow, i, n).IsTrue() {
			return 0, false
		}
		leaf += i.Int() * addr.Mem.Leaves
	}
	return leaf, p.allocs[addr] != nil
}

func (p *promoter) varAt(addr *ir.Value, t *ir.Type) *ir.Var {
	leaf, ok := p.leafAt(addr)
	if !ok {
		return nil
	}
	root := addr.Root()
	if p.vars[root] == nil {
		p.vars[root] = map[int64]*ir.Var{}
	}
	if p.vars[root][leaf] == nil {
		p.vars[root][leaf] = p.newVar(t, root.Name)
	}
	return p.vars[root][leaf]
}

func (p *promoter) rewriteAccess(s ir.Stmt) ir.Block {
	move := func(place *ir.Place, t *ir.Type) {
		if place.Addr != nil && p.varAt(place.Addr, t) != nil {
			*place = ir.Place{Var: p.varAt(place.Addr, t)}
		}
	}
	switch s := s.(type) {
	case *ir.Load:
		if v := p.varAt(s.Addr, s.Result.Type); v != nil {
			return ir.Block{&ir.Get{Result: s.Result, Var: v, Pos: s.Pos}}
		}
	case *ir.Store:
		if v := p.varAt(s.Addr, s.Value.Type); v != nil {
			return ir.Block{&ir.Set{Var: v, Value: s.Value, Pos: s.Pos}}
		}
	case *ir.Update:
		move(&s.Place, s.Value.Type)
	case *ir.Best:
		move(&s.Key, s.Value.Type)
	}
	return ir.Block{s}
}
