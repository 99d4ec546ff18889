package front

import (
	"math"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

type complexValue struct{ re, im *ir.Value }

func (l *lowerer) complexArithmetic(op ir.Op, x, y complexValue) complexValue {
	if op == ir.OpAdd || op == ir.OpSub {
		return complexValue{l.Binary(op, x.re, y.re), l.Binary(op, x.im, y.im)}
	}
	// Go multiplies and divides complex64 in double precision.
	convert := func(t *ir.Type, z complexValue) complexValue {
		return complexValue{l.Convert(t, z.re), l.Convert(t, z.im)}
	}
	part := x.re.Type
	x, y = convert(ir.Float64, x), convert(ir.Float64, y)
	if op == ir.OpDiv {
		return convert(part, l.complexQuotient(x, y))
	}
	return convert(part, complexValue{
		l.Sub(l.Mul(x.re, y.re), l.Mul(x.im, y.im)),
		l.Add(l.Mul(x.re, y.im), l.Mul(x.im, y.re)),
	})
}

// complexQuotient divides as Go does: by Smith's method, with C99's results for zeros and infinities.
func (l *lowerer) complexQuotient(n, m complexValue) complexValue {
	constant := func(x float64) *ir.Value { return l.Float(ir.Float64, x) }
	div := func(x, y *ir.Value) *ir.Value { return l.Binary(ir.OpDiv, x, y) }
	abs := func(x *ir.Value) *ir.Value { return l.Call("Abs", ir.Float64, x) }
	choose := func(cond *ir.Value, a, b complexValue) complexValue {
		return complexValue{l.Select(cond, a.re, b.re), l.Select(cond, a.im, b.im)}
	}
	inf := constant(math.Inf(1))
	isNaN := func(x *ir.Value) *ir.Value { return l.Binary(ir.OpNe, x, x) }
	isInf := func(x *ir.Value) *ir.Value { return l.Binary(ir.OpEq, abs(x), inf) }
	isZero := func(x *ir.Value) *ir.Value { return l.Binary(ir.OpEq, x, constant(0)) }
	finite := func(z complexValue) *ir.Value {
		return l.All(l.Binary(ir.OpLt, abs(z.re), inf), l.Binary(ir.OpLt, abs(z.im), inf))
	}
	withSignOf := func(x, magnitude *ir.Value) *ir.Value {
		sign := l.Binary(ir.OpAnd, l.Bitcast(ir.Uint64, x), l.Const(ir.Uint64, 1<<63))
		return l.Bitcast(ir.Float64, l.Or(sign, l.Bitcast(ir.Uint64, magnitude)))
	}
	direction := func(z complexValue) complexValue {
		unit := func(x *ir.Value) *ir.Value { return withSignOf(x, l.Select(isInf(x), constant(1), constant(0))) }
		return complexValue{unit(z.re), unit(z.im)}
	}
	scaledProduct := func(scale *ir.Value, a, b complexValue) complexValue {
		return complexValue{
			l.Mul(scale, l.Add(l.Mul(a.re, b.re), l.Mul(a.im, b.im))),
			l.Mul(scale, l.Sub(l.Mul(a.im, b.re), l.Mul(a.re, b.im))),
		}
	}

	wide := l.Binary(ir.OpLe, abs(m.im), abs(m.re))
	large, small := l.Select(wide, m.re, m.im), l.Select(wide, m.im, m.re)
	ratio := div(small, large)
	denominator := l.Add(large, l.Mul(ratio, small))
	top := choose(wide,
		complexValue{l.Add(n.re, l.Mul(n.im, ratio)), l.Sub(n.im, l.Mul(n.re, ratio))},
		complexValue{l.Add(l.Mul(n.re, ratio), n.im), l.Sub(l.Mul(n.im, ratio), n.re)})
	q := complexValue{div(top.re, denominator), div(top.im, denominator)}

	special := choose(l.All(l.Or(isInf(m.re), isInf(m.im)), finite(n)), scaledProduct(constant(0), n, direction(m)), q)
	special = choose(l.All(l.Or(isInf(n.re), isInf(n.im)), finite(m)), scaledProduct(inf, direction(n), m), special)
	byZero := complexValue{l.Mul(withSignOf(m.re, inf), n.re), l.Mul(withSignOf(m.re, inf), n.im)}
	special = choose(l.All(isZero(m.re), isZero(m.im), l.Not(l.All(isNaN(n.re), isNaN(n.im)))), byZero, special)
	return choose(l.All(isNaN(q.re), isNaN(q.im)), special, q)
}
