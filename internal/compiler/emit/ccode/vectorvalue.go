package ccode

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A value that differs between lanes can be had as a vector, or lane by lane as scalars, and each
// form is computed only if something asks for it. Addresses and the indices behind them are wanted
// by lane, so a gather costs its scalar loads and no trips through vector registers.

func (v *vectoriser) bind(x *ir.Value, p pack) pack {
	v.packs[v.Bind(x, vector, v.NewName())] = p
	return p
}

// bindLanes defines a leaf by its lanes.
func (v *vectoriser) bindLanes(leaf *ir.Value, lane func(int) string) {
	for l := range v.width {
		v.Bind(leaf, emit.Form(l), v.define(scalarType(leaf.Type), lane(l)))
	}
	v.byLane[leaf] = true
}

func (v *vectoriser) vector(x *ir.Value) pack {
	p, known := v.packs[v.Lookup(x, vector)]
	if !known {
		p = v.bind(x, v.newVector(x))
	}
	if v.varying(x) {
		v.work.hold(p)
	}
	return p
}

func (v *vectoriser) newVector(x *ir.Value) pack {
	switch {
	case !v.varying(x):
		return v.splat(x.Type, v.value(x))
	case v.unread[x].vector != nil:
		return v.unread[x].vector()
	case len(x.Args) == 0:
		return v.fromLanes(x.Type, func(l int) string { return v.lane(x, l) })
	}
	same := v.expand(x)
	if same == nil {
		same = v.lower(x)
	}
	if same != nil {
		p := v.vector(same)
		v.work.follow(x, 0, same)
		return p
	}
	p := v.vectorOperation(x)
	if p.t == nil {
		v.noteByLane(x)
		p = v.fromLanes(x.Type, func(l int) string { return v.computeLane(x, l) })
	}
	v.work.follow(x, latency(x), x.Args...)
	return p
}

func (v *vectoriser) lane(x *ir.Value, l int) string {
	if !v.varying(x) {
		return v.value(x)
	}
	if name := v.Lookup(x, emit.Form(l)); name != "" {
		return name
	}
	if read := v.unread[x].lane; read != nil {
		return v.Bind(x, emit.Form(l), v.define(scalarType(x.Type), read(l)))
	}
	if x.Op.IsAddress() || v.isIndexArithmetic(x) && (x.Op == ir.OpConvert || slices.ContainsFunc(x.Args, v.isCheapByLane)) {
		return v.computeLane(x, l)
	}
	return v.Bind(x, emit.Form(l), v.element(x.Type, v.vector(x), l))
}

func (v *vectoriser) computeLane(x *ir.Value, l int) string {
	expr := scalarOperation(x, func(operand *ir.Value) string { return v.lane(operand, l) })
	return v.Bind(x, emit.Form(l), v.define(scalarType(x.Type), expr))
}

// isIndexArithmetic reports whether x is an operation that is cheap to repeat for each lane.
func (v *vectoriser) isIndexArithmetic(x *ir.Value) bool {
	switch x.Op {
	case ir.OpDiv, ir.OpRem:
		return x.Type.IsInteger() && (x.Args[1].IsConst() || !v.dividesInFloats(x))
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpConvert, ir.OpBelow, ir.OpAtMost, ir.OpNe, ir.OpLe:
		return !x.Type.IsFloat() && !x.Args[0].Type.IsFloat()
	}
	return x.Type == ir.Bool && (x.Op == ir.OpAnd || x.Op == ir.OpOr) || x.Op.IsAddress()
}

// startsByLane reports whether x varies, and is cheap arithmetic on what is already held lane by lane.
func (v *vectoriser) startsByLane(x *ir.Value) bool {
	return v.varying(x) && !x.Contains(func(part *ir.Value) bool {
		return v.varying(part) && !v.byLane[part] && !v.isIndexArithmetic(part)
	})
}

// isCheapByLane is startsByLane, where a lane may also read its integers from memory.
func (v *vectoriser) isCheapByLane(x *ir.Value) bool {
	return v.varying(x) && !x.Contains(func(part *ir.Value) bool {
		return v.varying(part) && !v.byLane[part] && !v.rereadable[part] && !v.isIndexArithmetic(part)
	})
}

// hoist computes ahead of a loop the floats that do not change in it. The C compiler leaves
// those under a condition where they are, in case they trap.
func (v *vectoriser) hoist(s *ir.Loop) {
	seen := map[*ir.Value]bool{}
	for _, input := range ir.ScopeOf(&ir.Loop{Index: s.Index, Body: s.Body}).Inputs(nil) {
		input.Visit(seen, func(x *ir.Value) bool {
			switch {
			case !x.Type.IsFloat() && (len(x.Args) == 0 || !x.Args[0].Type.IsFloat()):
				return true
			case !v.varying(x):
				v.value(x)
			default:
				v.vector(x)
			}
			return false
		})
	}
}

// vectorOperation computes x on whole vectors, or returns no pack if it must be done lane by lane.
func (v *vectoriser) vectorOperation(x *ir.Value) pack {
	t, first, last := x.Type, x.Args[0], x.Args[len(x.Args)-1]
	as := func(t *ir.Type, operand *ir.Value) pack { return v.as(t, v.vector(operand)) }
	operator := emit.Operators[x.Op]
	switch {
	case x.Op.IsAddress():
		return pack{}
	case x.Op == ir.OpCall:
		return v.vectorIntrinsic(x)
	case x.Op == ir.OpConvert:
		return v.convert(first, t)
	case x.Op == ir.OpBitcast:
		return as(t, first)
	case x.Op == ir.OpSelect:
		return v.choose(first, x.Args[1], last)
	case x.Op == ir.OpBelow || x.Op == ir.OpAtMost:
		return v.compare(as(ir.Uint64, first), operator, as(ir.Uint64, last))
	case x.Op == ir.OpNot:
		return v.not(v.vector(first))
	case first.Type == ir.Bool:
		return v.logic(x.Op, v.vector(first), v.vector(last))
	case x.Op.IsComparison():
		return v.compare(v.vector(first), operator, v.vector(last))
	case x.Op == ir.OpNeg:
		operand := v.vector(first)
		if t.IsInteger() {
			operand = v.as(unsigned(t), operand)
		}
		return v.compute(t, func(i int) string { return "-" + operand.parts[i] })
	case t.IsFloat() || isPlainDivision(x):
		return v.apply(v.vector(first), operator, v.vector(last))
	case x.Op == ir.OpDiv || x.Op == ir.OpRem:
		return pack{}
	case x.Op == ir.OpShl || x.Op == ir.OpShr:
		shifted := as(map[ir.Op]*ir.Type{ir.OpShl: unsigned(t), ir.OpShr: t}[x.Op], first)
		if v.varying(last) {
			return v.as(t, v.apply(shifted, operator, v.resize(v.vector(last), shifted.t)))
		}
		count := cast(scalarType(shifted.t), v.value(last))
		return v.compute(t, func(i int) string { return shifted.parts[i] + " " + operator + " " + count })
	case x.Op == ir.OpMul && t.Size == 8 && v.set != baseline:
		for _, half := range []*ir.Type{ir.Uint32, ir.Int32} {
			if fits(first, half) && fits(last, half) {
				return v.intrinsic(t, "mul_"+elements(half), v.vector(first), v.vector(last))
			}
		}
	}
	return v.as(t, v.apply(as(unsigned(t), first), operator, as(unsigned(t), last)))
}

// fits reports whether the 64-bit integer x is its own low half, extended as a 32-bit t is.
func fits(x *ir.Value, t *ir.Type) bool {
	switch {
	case x.IsConst():
		return t == ir.Uint32 && x.Bits <= math.MaxUint32 || t == ir.Int32 && x.Int() == int64(int32(x.Int()))
	case x.Op == ir.OpConvert && x.Args[0].Type.IsInteger():
		from := x.Args[0].Type
		return from.Size == 8 && fits(x.Args[0], t) || from == t || from.Size < 4 && (t == ir.Int32 || from.Kind == ir.KindUnsigned)
	case x.Op == ir.OpAnd:
		return t == ir.Uint32 && (fits(x.Args[0], t) || fits(x.Args[1], t))
	}
	return x.Op == ir.OpShr && t == ir.Uint32 && x.Type.Kind == ir.KindUnsigned && x.Args[1].IsConst() && x.Args[1].Bits >= 32
}

// choose returns a where cond holds, and b elsewhere.
func (v *vectoriser) choose(cond, a, b *ir.Value) pack {
	t := a.Type
	if cond.Op == ir.OpLt && v.set != baseline && (t.IsFloat() || t.IsInteger() && t.Size < 8) {
		// The instructions also give their second operand unless the comparison holds.
		if name := map[[2]*ir.Value]string{{a, b}: "min_", {b, a}: "max_"}[[2]*ir.Value(cond.Args)]; name != "" {
			return v.intrinsic(t, name+elements(t), v.vector(a), v.vector(b))
		}
	}
	isZero := func(x *ir.Value) bool { return x.IsConst() && x.Bits == 0 }
	switch {
	case !v.varying(cond):
		x, y := v.vector(a), v.vector(b)
		y = v.resize(y, x.t)
		return v.compute(x.t, func(i int) string { return fmt.Sprintf("%s ? %s : %s", v.value(cond), x.parts[i], y.parts[i]) })
	case isZero(a):
		return v.keep(v.not(v.vector(cond)), v.vector(b))
	case isZero(b):
		return v.keep(v.vector(cond), v.vector(a))
	}
	return v.blend(v.vector(cond), v.vector(a), v.vector(b))
}
