package emit

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file translates a kernel's integers into the terms of its Reach.

func (d *describer) term(t Term) int {
	number, known := d.numbers[t]
	if !known {
		number, d.Terms = len(d.Terms), append(d.Terms, t)
		d.numbers[t] = number
	}
	return number
}

func (d *describer) operation(op byte, x, y int) int { return d.term(Term{Op: op, X: x, Y: y}) }

func (d *describer) unknown() int { return d.term(Term{Op: 'u'}) }

func (d *describer) constant(n int64) int {
	if n != int64(int32(n)) {
		return d.unknown()
	}
	return d.term(Term{Op: 'k', X: int(n)})
}

// index puts in the ends of a loop that moves with the data before anything is added up, so that start + (end - start) is end.
func (d *describer) index(p analysis.Poly) int {
	for _, part := range p.Terms() {
		loop, _ := d.nest.Defs[part.Value(d.b)].(*ir.Loop)
		if loop == nil || loop.Axis > 0 || loop.Hi == nil || loop.Step != 1 || loop.Inclusive || !d.nest.Varies(loop.Hi) {
			continue
		}
		if stride, rest, ok := p.Split(loop.Index); ok && stride.Equal(analysis.Constant(1)) {
			first, last := rest.Plus(analysis.PolyOf(d.b, loop.Lo)), rest.Plus(analysis.PolyOf(d.b, loop.Hi)).Minus(stride)
			return d.operation('r', d.value(first.Value(d.b)), d.value(last.Value(d.b)))
		}
	}
	return d.value(p.Value(d.b))
}

func (d *describer) value(v *ir.Value) int {
	number, known := d.terms[v]
	if !known {
		number = d.translate(v)
		// Narrow arithmetic wraps, and whatever is unknown of such a type is still in its range.
		if t := v.Type; t.IsInteger() && t.Size < 8 && isFollowed(t) && !v.IsConst() {
			least, most := d.b.Extreme(t, false).Int(), d.b.Extreme(t, true).Int()
			number = d.term(Term{Op: 'f', X: number, Y: d.constant(least), Z: d.constant(most)})
		}
		d.terms[v] = number
	}
	return number
}

var termOps = map[ir.Op]byte{
	ir.OpAdd: '+', ir.OpSub: '-', ir.OpMul: '*', ir.OpDiv: '/', ir.OpRem: '%', ir.OpAnd: '&', ir.OpOr: '|', ir.OpXor: '^',
	ir.OpMin: 'm', ir.OpMax: 'M', ir.OpLt: '<', ir.OpEq: '=',
}

// isFollowed reports whether the numbers of type t keep their order as terms.
func isFollowed(t *ir.Type) bool {
	return t.Kind == ir.KindBool || t.Kind == ir.KindSigned || t.Kind == ir.KindUnsigned && t.Size < 4
}

// slotOf returns the number of the scalar that v is, or -1.
func (d *describer) slotOf(v *ir.Value) int {
	if at := slices.IndexFunc(d.kernel.Scalars, func(a Argument) bool { return a.Param == v }); at >= 0 {
		return d.kernel.Scalars[at].Slot
	}
	return -1
}

func (d *describer) translate(v *ir.Value) int {
	arg := func(i int) int { return d.value(v.Args[i]) }
	not := func(x int) int { return d.operation('-', d.constant(1), x) }
	loop, _ := d.nest.Defs[v].(*ir.Loop)
	switch {
	case !isFollowed(v.Type):
	case v.IsConst():
		return d.constant(v.Int())
	case d.slotOf(v) >= 0:
		return d.term(Term{Op: 's', X: d.slotOf(v)})
	case loop != nil && loop.Axis > 0:
		return d.term(Term{Op: 'i', X: loop.Axis - 1})
	case loop != nil && loop.Hi != nil:
		return d.indices(loop)
	case d.isLoaded(v):
		return d.loaded(v)
	case v.Op == ir.OpConvert && v.Args[0].Type == ir.Uint32 && d.isLoaded(v.Args[0]):
		return d.loaded(v.Args[0])
	case v.Op == ir.OpShl:
		return d.operation('*', arg(0), d.power(v.Args[1]))
	case v.Op == ir.OpShr:
		return d.operation('>', arg(0), d.power(v.Args[1]))
	case len(v.Args) == 0 || !isFollowed(v.Args[0].Type):
	case v.Type == ir.Bool && (v.Op == ir.OpAnd || v.Op == ir.OpOr):
		return d.operation(map[ir.Op]byte{ir.OpAnd: 'm', ir.OpOr: 'M'}[v.Op], arg(0), arg(1))
	case v.Type == ir.Bool && v.Op == ir.OpNot:
		return not(arg(0))
	case v.Type == ir.Bool && v.Op == ir.OpXor:
	case termOps[v.Op] != 0:
		return d.operation(termOps[v.Op], arg(0), arg(1))
	case v.Op == ir.OpLe:
		return not(d.operation('<', arg(1), arg(0)))
	case v.Op == ir.OpNe:
		return not(d.operation('=', arg(0), arg(1)))
	case v.Op == ir.OpNeg:
		return d.operation('-', d.constant(0), arg(0))
	case v.Op == ir.OpConvert:
		return arg(0)
	case v.Op == ir.OpSelect:
		return d.term(Term{Op: '?', X: arg(0), Y: arg(1), Z: arg(2)})
	}
	if v.Type == ir.Bool {
		return d.operation('r', d.constant(0), d.constant(1))
	}
	return d.unknown()
}

// isLoaded reports whether v is an integer from an array that the kernel does not write.
func (d *describer) isLoaded(v *ir.Value) bool {
	touch, known := d.touched[d.nest.Defs[v]]
	if !known || !v.Type.IsInteger() {
		return false
	}
	view := d.kernel.Views[d.Touches[touch].View]
	return !view.Written && view.Leaf().SoleScalar() == v.Type
}

func (d *describer) loaded(v *ir.Value) int {
	load := d.nest.Defs[v].(*ir.Load)
	number := d.term(Term{Op: map[bool]byte{true: 'v', false: 'V'}[v.Type.Kind == ir.KindSigned], X: d.touched[load]})
	if load.When != nil {
		return d.term(Term{Op: '?', X: d.value(load.When), Y: number, Z: d.constant(0)})
	}
	return number
}

// power returns 2 to the power of a shift's count.
func (d *describer) power(count *ir.Value) int {
	switch {
	case count.IsConst() && count.Bits < 31:
		return d.constant(1 << count.Bits)
	case d.slotOf(count) >= 0:
		return d.term(Term{Op: 'p', X: d.slotOf(count)})
	}
	return d.unknown()
}

// indices tells loops apart by their depth, because no access is inside two at the same one.
func (d *describer) indices(loop *ir.Loop) int {
	first, last := d.value(loop.Lo), d.value(loop.Hi)
	if !loop.Inclusive {
		last = d.operation('-', last, d.constant(max(-1, min(loop.Step, 1))))
	}
	if loop.Step < 0 {
		first, last = last, first
	}
	return d.term(Term{Op: 'j', X: first, Y: last, Z: d.depths[loop]})
}
