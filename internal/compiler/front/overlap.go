package front

import "github.com/sinter-go/sinter/internal/compiler/ir"

// distinct reports whether p and q certainly point into different objects: one of them was
// allocated after the other was known.
func distinct(p, q *ir.Value) bool {
	p, q = p.Root(), q.Root()
	switch {
	case p.Op == ir.OpSelect:
		return distinct(p.Args[1], q) && distinct(p.Args[2], q)
	case q.Op == ir.OpSelect:
		return distinct(q, p)
	case p.IsConst() || q.IsConst():
		return true
	}
	// Leaves are numbered in the order in which their statements run.
	older := func(p, fresh *ir.Value) bool {
		return fresh.Op == ir.OpFresh && (p.ID < fresh.ID || p.Op == ir.OpVariable)
	}
	return older(p, q) || older(q, p)
}

// sameStart returns whether two arrays start at one address.
func (l *lowerer) sameStart(a, b array) *ir.Value {
	if distinct(a.base, b.base) {
		return l.Bool(false)
	}
	return l.Binary(ir.OpEq, a.base, b.base)
}

// overlap returns whether two arrays share memory.
func (l *lowerer) overlap(a, b array) *ir.Value {
	if distinct(a.base, b.base) || l.layout(a.elem).Leaves == 0 || l.layout(b.elem).Leaves == 0 {
		return l.Bool(false)
	}
	reaches := func(a, b array) *ir.Value {
		return l.All(l.Binary(ir.OpLt, l.Int(0), a.len), l.Binary(ir.OpLe, b.base, l.lastScalar(a)))
	}
	return l.All(reaches(a, b), reaches(b, a))
}

// lastScalar stands in for the end of an array, which Go's collector must not see a pointer to.
func (l *lowerer) lastScalar(a array) *ir.Value {
	t, addr := l.layout(a.elem), l.element(a, l.Sub(a.len, l.Int(1))).addr
	for !t.IsScalar() {
		if t.Kind == ir.KindArray {
			t, addr = t.Elem, l.Index(t.Elem, addr, l.Int(t.Len-1), l.Int(t.Len))
			continue
		}
		last := len(t.Fields) - 1
		for t.Fields[last].Leaves == 0 {
			last--
		}
		t, addr = t.Fields[last], l.Field(t, addr, last)
	}
	return addr
}
