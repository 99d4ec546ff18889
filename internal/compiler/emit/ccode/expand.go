package ccode

import (
	"cmp"
	"math"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/narrowing"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// expand writes an operation whose meaning differs between Go and C in terms of ones that agree,
// so that scalar and vector code get the same definition. It returns nil for the others.
func (p *printer) expand(v *ir.Value) *ir.Value {
	if len(v.Args) == 0 {
		return nil
	}
	x, y, t := v.Args[0], v.Args[len(v.Args)-1], v.Type
	switch v.Op {
	case ir.OpMin, ir.OpMax:
		return p.minMax(v.Op, x, y)
	case ir.OpMathMin, ir.OpMathMax:
		inf, op := p.Extreme(t, v.Op == ir.OpMathMax), v.Op-ir.OpMathMin+ir.OpMin
		return p.Select(p.Or(p.Binary(ir.OpEq, x, inf), p.Binary(ir.OpEq, y, inf)), inf, p.minMax(op, x, y))
	case ir.OpShl, ir.OpShr:
		return p.shift(v.Op, x, y)
	case ir.OpConvert:
		return p.inSingle(v)
	case ir.OpCall:
		if v.IsElementary() {
			return p.elementary(v)
		}
		if bits := unsigned(t); v.Name == "Abs" {
			return p.Bitcast(t, p.Binary(ir.OpAnd, p.Bitcast(bits, x), p.Const(bits, 1<<(8*t.Size-1)-1)))
		}
		if v.Name == "Reverse16" {
			return p.reverse16(x)
		}
	case ir.OpAdd, ir.OpSub:
		if p.kernel.Contract && t.IsFloat() && p.canFuse() {
			return p.contract(v.Op, x, y)
		}
	}
	return nil
}

// expand is the printer's, for a value that is wanted as a vector.
func (v *vectoriser) expand(x *ir.Value) *ir.Value {
	if x.IsElementary() {
		return v.elementary(x)
	}
	if !v.kernel.Off.Has(technique.Narrowing) {
		if narrow := narrowing.Narrow(v.Builder, x, v.lanes, v.origin); narrow != nil {
			v.report.Narrowed = v.report.Narrowed || x.Args[0].Type.Size == 8
			return narrow
		}
	}
	return v.printer.expand(x)
}

// origin traces a parameter of the kernel back to the host, where it may have been narrower.
func (p *printer) origin(leaf *ir.Value) *ir.Value {
	for _, arg := range p.kernel.Scalars {
		if arg.Param == leaf {
			return arg.Value
		}
	}
	return nil
}

func (p *printer) minMax(op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type
	pick := func(x, y *ir.Value) *ir.Value {
		if op == ir.OpMax {
			return p.Select(p.Binary(ir.OpLt, y, x), x, y)
		}
		return p.Select(p.Binary(ir.OpLt, x, y), x, y)
	}
	switch {
	case !t.IsFloat():
		return pick(x, y)
	case y.IsConst() && y.Float() != 0 && !math.IsNaN(y.Float()), op == ir.OpMin && p.isWholeNumber(y):
		// A NaN in x fails the comparison and is picked, and so is a zero of either sign.
		return pick(y, x)
	case y.IsConst() && y.Bits == 0:
		return p.Bitcast(t, p.Select(p.Binary(ir.OpLe, x, y), p.Zero(unsigned(t)), p.Bitcast(unsigned(t), x)))
	case op == ir.OpMax:
		return p.Unary(ir.OpNeg, p.minMax(ir.OpMin, p.Unary(ir.OpNeg, x), p.Unary(ir.OpNeg, y)))
	}
	// The two orders differ only for zeros and NaNs, where their union is -0 and NaN, as Go has it.
	return p.Bitcast(t, p.Or(p.Bitcast(unsigned(t), pick(x, y)), p.Bitcast(unsigned(t), pick(y, x))))
}

// isWholeNumber reports whether a float is known to come from an integer, and so to be neither NaN nor -0.
func (p *printer) isWholeNumber(v *ir.Value) bool {
	v = cmp.Or(p.origin(v), v)
	return v.IsConst() && v.Bits == 0 || v.Op == ir.OpConvert && v.Args[0].Type.IsInteger()
}

// shift keeps the count below the width, where C defines it.
func (p *printer) shift(op ir.Op, x, count *ir.Value) *ir.Value {
	top := p.Const(count.Type, uint64(8*x.Type.Size-1))
	if count.IsConst() && count.Bits <= top.Bits || count.Op == ir.OpAnd && count.Args[1] == top {
		return nil
	}
	beyond := p.Zero(x.Type)
	if op == ir.OpShr && x.Type.Kind == ir.KindSigned {
		beyond = p.Binary(op, x, top)
	}
	return p.Select(p.Binary(ir.OpLe, count, top), p.Binary(op, x, p.Binary(ir.OpAnd, count, top)), beyond)
}

// reverse16 swaps ever larger groups of bits, where Go's table would need a load for each lane.
func (p *printer) reverse16(x *ir.Value) *ir.Value {
	x = p.Convert(ir.Uint32, x)
	for i, groups := range []uint64{0x5555, 0x3333, 0x0f0f, 0x00ff} {
		low, width := p.Const(ir.Uint32, groups), p.Const(ir.Uint64, 1<<i)
		x = p.Or(p.Binary(ir.OpAnd, p.Binary(ir.OpShr, x, width), low), p.Binary(ir.OpShl, p.Binary(ir.OpAnd, x, low), width))
	}
	return p.Convert(ir.Uint16, x)
}

// canFuse reports whether there is an instruction for a multiply-add. NEON has one, and SSE2 has not.
func (p *printer) canFuse() bool {
	p.wantsFusing = true
	return p.set != baseline || p.forNEON
}

func (p *printer) contract(op ir.Op, x, y *ir.Value) *ir.Value {
	negated := func(v *ir.Value) *ir.Value {
		if op == ir.OpSub {
			return p.Unary(ir.OpNeg, v)
		}
		return v
	}
	switch {
	case y.Op == ir.OpMul:
		return p.Call("FMA", x.Type, negated(y.Args[0]), y.Args[1], x)
	case x.Op == ir.OpMul:
		return p.Call("FMA", x.Type, x.Args[0], x.Args[1], negated(y))
	}
	return nil
}

func unsigned(t *ir.Type) *ir.Type {
	return map[int64]*ir.Type{1: ir.Uint8, 2: ir.Uint16, 4: ir.Uint32, 8: ir.Uint64}[t.Size]
}

func signed(size int64) *ir.Type {
	return map[int64]*ir.Type{1: ir.Int8, 2: ir.Int16, 4: ir.Int32, 8: ir.Int64}[size]
}
