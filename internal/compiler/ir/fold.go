package ir

import (
	"cmp"
	"math"
)

// fold returns the constant that v computes, or nil.
func (b *Builder) fold(v *Value) *Value {
	for _, arg := range v.Args {
		if !arg.IsConst() {
			return nil
		}
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	var result *Value
	switch {
	case v.Op.IsComparison():
		return b.Bool(compareConstants(v.Op, x, y))
	case v.Op == OpConvert:
		result = b.foldConvert(v.Type, x)
	case v.Op == OpBitcast && v.Type.Size == 8:
		result = b.Const(v.Type, x.Bits)
	case v.Op > OpMax:
	case v.Type.IsFloat():
		result = b.foldFloat(v.Op, x, y)
	case v.Op == OpNot && v.Type == Bool:
		result = b.Bool(x.Bits == 0)
	default:
		result = b.foldInteger(v.Op, x, y)
	}
	if result == nil || dependsOnWordSize(result) || dependsOnWordSize(x) || dependsOnWordSize(y) {
		return nil
	}
	return result
}

// dependsOnWordSize reports whether arithmetic on v could differ on a 32-bit machine,
// where generated Go must also be right.
func dependsOnWordSize(v *Value) bool {
	return v.Type == Int && v.Int() != int64(int32(v.Int())) || v.Type == Uint && v.Bits > math.MaxInt32
}

func compareConstants(op Op, x, y *Value) bool {
	order := cmp.Compare(x.Bits, y.Bits)
	switch {
	case x.Type.IsFloat() && (math.IsNaN(x.Float()) || math.IsNaN(y.Float())):
		return op == OpNe
	case x.Type.IsFloat():
		order = cmp.Compare(x.Float(), y.Float())
	case x.Type.Kind == KindSigned && op != OpBelow && op != OpAtMost:
		order = cmp.Compare(x.Int(), y.Int())
	}
	switch op {
	case OpEq:
		return order == 0
	case OpNe:
		return order != 0
	case OpLt, OpBelow:
		return order < 0
	}
	return order <= 0
}

func (b *Builder) foldConvert(t *Type, x *Value) *Value {
	switch {
	case t.IsInteger() && x.Type.IsInteger():
		return b.Const(t, x.Bits)
	case t.IsFloat() && x.Type.IsFloat():
		return b.Float(t, x.Float())
	case t.IsFloat() && (x.Bits < 1<<53 || x.Type.Kind == KindSigned && -x.Bits < 1<<53):
		// Larger integers would be rounded twice on the way to float32.
		return b.Float(t, float64(x.Int()))
	case t.IsInteger() && math.Abs(x.Float()) < 1<<31:
		if n := int64(x.Float()); b.Const(t, uint64(n)).Int() == n && (n >= 0 || t.Kind == KindSigned) {
			return b.Const(t, uint64(n))
		}
	}
	return nil
}

// foldFloat works in float64, from which rounding to float32 is still exact for these operations.
func (b *Builder) foldFloat(op Op, x, y *Value) *Value {
	switch p, q := x.Float(), y.Float(); op {
	case OpAdd:
		return b.Float(x.Type, p+q)
	case OpSub:
		return b.Float(x.Type, p-q)
	case OpMul:
		return b.Float(x.Type, p*q)
	case OpDiv:
		return b.Float(x.Type, p/q)
	case OpNeg:
		return b.Float(x.Type, -p)
	}
	return nil
}

func (b *Builder) foldInteger(op Op, x, y *Value) *Value {
	if x.Type.Kind == KindSigned {
		return b.Const(x.Type, uint64(evaluate(op, x.Int(), y.Int())))
	}
	return b.Const(x.Type, evaluate(op, x.Bits, y.Bits))
}

func evaluate[T int64 | uint64](op Op, p, q T) T {
	switch op {
	case OpAdd:
		return p + q
	case OpSub:
		return p - q
	case OpMul:
		return p * q
	case OpAnd:
		return p & q
	case OpOr:
		return p | q
	case OpXor:
		return p ^ q
	case OpNot:
		return ^p
	case OpNeg:
		return -p
	case OpShl:
		return p << uint64(q)
	case OpShr:
		return p >> uint64(q)
	case OpMin:
		return min(p, q)
	case OpMax:
		return max(p, q)
	}
	if q == 0 {
		return 0
	}
	if op == OpDiv {
		return p / q
	}
	return p % q
}
