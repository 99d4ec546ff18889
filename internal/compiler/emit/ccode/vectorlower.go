package ccode

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// lower writes an operation that vectors lack in terms of ones that they have, or returns nil.
func (v *vectoriser) lower(x *ir.Value) *ir.Value {
	same, usual := v.lowerUsually(x)
	if same == nil || usual.IsTrue() {
		return same
	}
	return v.mended(x, same, v.Not(usual), func(operand func(*ir.Value) string) string { return scalarOperation(x, operand) })
}

// lowerUsually returns what equals x in the lanes where usual holds.
func (v *vectoriser) lowerUsually(x *ir.Value) (same, usual *ir.Value) {
	switch {
	case x.Op == ir.OpConvert && x.Type.IsFloat() && x.Args[0].Type.IsInteger():
		return v.lowerToFloat(x.Args[0], x.Type)
	case x.Op == ir.OpConvert && x.Type.IsInteger() && x.Args[0].Type.IsFloat():
		return v.lowerToInteger(x.Args[0], x.Type)
	case (x.Op == ir.OpDiv || x.Op == ir.OpRem) && v.dividesInFloats(x):
		return v.lowerDivision(x.Op, x.Args[0], x.Args[1])
	case x.Op == ir.OpCall && x.Name == "Mul64" && v.set != baseline:
		return v.highProduct(x.Args[0], x.Args[1]), v.Bool(true)
	}
	return nil, nil
}

// Around bias, neighbouring floats are neighbouring integers. Small ones convert by way of it.
const (
	smallBits = 51
	bias      = 3 << smallBits
)

func (v *vectoriser) word(n uint64) *ir.Value { return v.Const(ir.Uint64, n) }

// areSmall returns whether all of some 64-bit integers are small.
func (v *vectoriser) areSmall(integers ...*ir.Value) *ir.Value {
	all := v.word(0)
	for _, x := range integers {
		if x.Type.Kind == ir.KindSigned {
			all = v.Or(all, v.Binary(ir.OpShr, v.Add(v.Convert(ir.Uint64, x), v.word(1<<smallBits)), v.word(1)))
		} else {
			all = v.Or(all, v.Convert(ir.Uint64, x))
		}
	}
	return v.Binary(ir.OpEq, v.Binary(ir.OpShr, all, v.word(smallBits)), v.word(0))
}

func (v *vectoriser) smallToFloat(x *ir.Value) *ir.Value {
	return v.Sub(v.Bitcast(ir.Float64, v.Add(v.Convert(ir.Uint64, x), v.word(math.Float64bits(bias)))), v.Float(ir.Float64, bias))
}

func (v *vectoriser) smallToInteger(t *ir.Type, whole *ir.Value) *ir.Value {
	biased := v.Add(v.Rounded(whole), v.Float(ir.Float64, bias))
	return v.Convert(t, v.Sub(v.Bitcast(ir.Uint64, biased), v.word(math.Float64bits(bias))))
}

// isNearIndex reports whether x is the loop's index plus a constant, which a float64 holds exactly while indicesAreSmall.
func (l *laneLoop) isNearIndex(x *ir.Value) bool {
	if x.Op == ir.OpAdd && x.Args[1].IsConst() && fits(x.Args[1], ir.Int32) {
		x = x.Args[0]
	}
	return x == l.loop.Index
}

// indicesAreSmall spells the condition that isNearIndex relies on.
func indicesAreSmall(index, hi string) string {
	return fmt.Sprintf("%[1]s > -(1ll << %[3]d) && %[2]s < 1ll << %[3]d", index, hi, smallBits)
}

func (v *vectoriser) lowerToFloat(x *ir.Value, t *ir.Type) (same, usual *ir.Value) {
	always := v.Bool(true)
	switch from := x.Type; {
	case v.isNearIndex(x):
		v.convertsIndex = true
		start := v.splat(ir.Float64, v.define("f64", v.lane(x, 0)))
		steps := v.fromLanes(ir.Float64, func(l int) string { return constant(v.Float(ir.Float64, float64(l))) })
		return v.Convert(t, v.holding(ir.Float64, v.apply(start, "+", steps))), always
	case from.Size < 4 || from.Size == 8 && fits(x, ir.Int32) && (from.Kind == ir.KindSigned || fits(x, ir.Uint32)):
		return v.Convert(t, v.Convert(ir.Int32, x)), always
	case from == ir.Uint32 && t == ir.Float64:
		return v.smallToFloat(x), always
	case from.Size == 4 || v.set == baseline || v.set == avx512 && t == ir.Float64:
		return nil, nil
	case t == ir.Float32:
		// A larger one would be rounded twice.
		return v.Convert(t, v.smallToFloat(x)), v.areSmall(x)
	}
	// Each half becomes the fraction of a float, and only their sum is rounded.
	word, sign := v.Convert(ir.Uint64, x), 0.0
	if x.Type.Kind == ir.KindSigned {
		sign = 0x1p63
	}
	low := v.Or(v.Binary(ir.OpAnd, word, v.word(math.MaxUint32)), v.word(math.Float64bits(0x1p52)))
	high := v.Binary(ir.OpXor, v.Binary(ir.OpShr, word, v.word(32)), v.word(math.Float64bits(0x1p84+sign)))
	return v.Add(v.Sub(v.Bitcast(t, high), v.Float(t, 0x1p84+sign+0x1p52)), v.Bitcast(t, low)), always
}

func (v *vectoriser) lowerToInteger(x *ir.Value, t *ir.Type) (same, usual *ir.Value) {
	switch {
	case t.Size < 4:
		return v.Convert(t, v.Convert(ir.Int32, x)), v.Bool(true)
	case t == ir.Uint32 && x.Type == ir.Float64:
		return v.Convert(t, v.Convert(ir.Int64, x)), v.Bool(true)
	case t.Size == 8 && x.Type == ir.Float32:
		return v.Convert(t, v.Convert(ir.Float64, x)), v.Bool(true)
	case t.Size == 4 || v.set != avx2:
		return nil, nil
	}
	if x.Op != ir.OpCall || roundingModes[x.Name] == "" {
		x = v.Call("Trunc", x.Type, x)
	}
	return v.smallToInteger(t, x), v.Binary(ir.OpLt, v.Call("Abs", x.Type, x), v.Float(x.Type, 1<<smallBits))
}

// dividesInFloats reports whether the quotient or remainder x is best left to the divider for floats.
// Unsigned words are seldom small, and the C compiler multiplies or shifts where it can.
func (v *vectoriser) dividesInFloats(x *ir.Value) bool {
	t, divisor := x.Type, x.Args[1]
	if !t.IsInteger() || v.set == baseline || t.Size == 8 && t.Kind == ir.KindUnsigned {
		return false
	}
	return !divisor.IsConst() || t.Size == 8 && bits.OnesCount64(divisor.Bits) > 1
}

// lowerDivision relies on the rounded quotient of small integers never reaching the next whole number.
func (v *vectoriser) lowerDivision(op ir.Op, x, y *ir.Value) (same, usual *ir.Value) {
	t, usual := x.Type, v.Bool(true)
	if t.Size == 8 || t == ir.Uint32 {
		if t.Size == 8 {
			usual = v.areSmall(x, y)
		}
		p, q := v.smallToFloat(x), v.smallToFloat(y)
		whole := v.Call("Trunc", ir.Float64, v.Binary(ir.OpDiv, p, q))
		if op == ir.OpRem {
			whole = v.Call("FMA", ir.Float64, v.Unary(ir.OpNeg, whole), q, p)
		}
		same = v.smallToInteger(t, whole)
	} else {
		// The least int32 divided by -1 is out of range, and converts to itself.
		same = v.Convert(t, v.Convert(ir.Int32, v.Binary(ir.OpDiv, v.Convert(ir.Float64, x), v.Convert(ir.Float64, y))))
		if op == ir.OpRem {
			same = v.Sub(x, v.Mul(same, y))
		}
	}
	return v.Select(v.Binary(ir.OpEq, y, v.Zero(t)), v.Zero(t), same), usual
}

// highProduct returns the upper word of a product, from the products of the operands' halves.
func (v *vectoriser) highProduct(x, y *ir.Value) *ir.Value {
	low := func(x *ir.Value) *ir.Value { return v.Binary(ir.OpAnd, x, v.word(math.MaxUint32)) }
	high := func(x *ir.Value) *ir.Value { return v.Binary(ir.OpShr, x, v.word(32)) }
	middle := v.Add(v.Mul(high(x), low(y)), high(v.Mul(low(x), low(y))))
	return v.Add(v.Add(v.Mul(high(x), high(y)), high(middle)), high(v.Add(v.Mul(low(x), high(y)), low(middle))))
}
