package analysis

import "github.com/sinter-go/sinter/internal/compiler/ir"

// Families groups the pointers of a kernel that may stand for one another, as two arrays do once
// a variable holds now one and now the other. Each family must live in one kind of memory.
type Families struct {
	parent map[*ir.Value]*ir.Value
	// foreign holds the leaves that may point to memory which the kernel did not make.
	foreign []*ir.Value
}

// FamiliesOf analyses a kernel's loop.
func FamiliesOf(b *ir.Builder, loop *ir.Loop) *Families {
	f, scope := &Families{parent: map[*ir.Value]*ir.Value{}}, ir.ScopeOf(loop)
	held, seen := map[*ir.Var]*ir.Value{}, map[*ir.Value]bool{}
	holder := func(v *ir.Var) *ir.Value {
		if held[v] == nil {
			held[v] = b.Result(ir.Pointer)
		}
		return held[v]
	}
	for s := range ir.Walk(loop) {
		if place, value := ir.Writes(s); value != nil && value.Type == ir.Pointer && place.Var != nil {
			f.join(holder(place.Var), value)
		} else if value != nil && value.Type == ir.Pointer {
			f.foreign = append(f.foreign, value)
		}
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				switch def := scope.Defs[v].(type) {
				case *ir.Alloc:
				case *ir.Get:
					f.join(holder(def.Var), v)
				default:
					if v.Type == ir.Pointer && v.Op == ir.OpSelect {
						f.join(v, v.Args[1])
						f.join(v, v.Args[2])
					} else if v.Type == ir.Pointer && len(v.Args) == 0 && !v.IsConst() {
						f.foreign = append(f.foreign, v)
					}
				}
				return true
			})
		}
	}
	return f
}

// Of returns the value that stands for p's family.
func (f *Families) Of(p *ir.Value) *ir.Value {
	for p = p.Root(); f.parent[p] != nil; {
		p = f.parent[p]
	}
	return p
}

func (f *Families) join(p, q *ir.Value) {
	if p, q = f.Of(p), f.Of(q); p != q && !q.IsConst() {
		f.parent[q] = p
	}
}

// IsForeign reports whether p's family has pointers that the kernel was given, or that pass through memory.
func (f *Families) IsForeign(p *ir.Value) bool {
	for _, other := range f.foreign {
		if f.Of(other) == f.Of(p) {
			return true
		}
	}
	return false
}
