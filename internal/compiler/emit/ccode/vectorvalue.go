package ccode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A value that differs between lanes can be had as a vector, or lane by lane as scalars, and each
// form is computed only if something asks for it. Addresses and the indices behind them are wanted
// by lane, so a gather costs its scalar loads and no trips through vector registers.

// laneType is the element of the vector that holds a t. A bool is a mask: all ones or all zeros.
func (v *vectoriser) laneType(t *ir.Type) *ir.Type {
	switch t {
	case ir.Bool:
		return signed(v.laneSize)
	case ir.Pointer:
		return ir.Uint64
	}
	return t
}

func (v *vectoriser) vectorType(t *ir.Type) string {
	return scalarType(v.laneType(t)) + "x" + strconv.Itoa(v.width)
}

// fromLanes returns the vector of scalars of type t.
func (v *vectoriser) fromLanes(t *ir.Type, lane func(int) string) string {
	elements := make([]string, v.width)
	for l := range elements {
		elements[l] = v.asLane(t, lane(l))
	}
	return v.define(v.vectorType(t), "{"+strings.Join(elements, ", ")+"}")
}

func (v *vectoriser) asLane(t *ir.Type, scalar string) string {
	lane := cast(scalarType(v.laneType(t)), scalar)
	if t == ir.Bool {
		return "-" + lane
	}
	return lane
}

func (v *vectoriser) splat(t *ir.Type, scalar string) string {
	return v.fromLanes(t, func(int) string { return scalar })
}

// bindLanes defines a leaf by its lanes.
func (v *vectoriser) bindLanes(leaf *ir.Value, lane func(int) string) {
	for l := range v.width {
		v.Bind(leaf, emit.Form(l), v.define(scalarType(leaf.Type), lane(l)))
	}
	v.byLane[leaf] = true
}

func (v *vectoriser) vector(x *ir.Value) string {
	if name := v.Lookup(x, vector); name != "" {
		return name
	}
	if !v.varying(x) {
		return v.Bind(x, vector, v.splat(x.Type, v.value(x)))
	}
	if expanded := v.expand(x); expanded != nil {
		return v.Bind(x, vector, v.vector(expanded))
	}
	if len(x.Args) == 0 {
		return v.Bind(x, vector, v.fromLanes(x.Type, func(l int) string { return v.Lookup(x, emit.Form(l)) }))
	}
	if expr := v.vectorOperation(x); expr != "" {
		return v.Bind(x, vector, v.define(v.vectorType(x.Type), expr))
	}
	return v.Bind(x, vector, v.fromLanes(x.Type, func(l int) string { return v.computeLane(x, l) }))
}

func (v *vectoriser) lane(x *ir.Value, l int) string {
	if !v.varying(x) {
		return v.value(x)
	}
	if name := v.Lookup(x, emit.Form(l)); name != "" {
		return name
	}
	if addr := v.rereadable[x]; addr != nil {
		return v.Bind(x, emit.Form(l), v.define(scalarType(x.Type), memory(x.Type, v.lane(addr, l))))
	}
	if x.Op.IsAddress() || v.isIndexArithmetic(x) && (x.Op == ir.OpConvert || slices.ContainsFunc(x.Args, v.startsByLane)) {
		return v.computeLane(x, l)
	}
	return v.Bind(x, emit.Form(l), v.element(x.Type, v.vector(x), fmt.Sprint(l)))
}

func (v *vectoriser) element(t *ir.Type, vector, lane string) string {
	return v.define(scalarType(t), cast(scalarType(t), vector+"["+lane+"]"))
}

func (v *vectoriser) computeLane(x *ir.Value, l int) string {
	expr := scalarOperation(x, func(operand *ir.Value) string { return v.lane(operand, l) })
	return v.Bind(x, emit.Form(l), v.define(scalarType(x.Type), expr))
}

// isIndexArithmetic reports whether x is an operation that is cheap to repeat for each lane.
func (v *vectoriser) isIndexArithmetic(x *ir.Value) bool {
	switch x.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpConvert, ir.OpBelow, ir.OpAtMost, ir.OpNe, ir.OpLe:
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

// resize converts a vector's elements to the type t.
func (v *vectoriser) resize(vector string, from, to *ir.Type) string {
	if from.Size == to.Size && from.IsFloat() == to.IsFloat() {
		return cast(v.vectorType(to), "("+vector+")")
	}
	return call("__builtin_convertvector", vector, v.vectorType(to))
}

// blend takes the lanes of a where mask is set, and the rest from b.
func (v *vectoriser) blend(t *ir.Type, mask, a, b string) string {
	bits := signed(v.laneType(t).Size)
	m := v.define(v.vectorType(bits), v.resize(mask, signed(v.laneSize), bits))
	return fmt.Sprintf("(%[1]s)(((%[2]s)%[3]s & %[5]s) | ((%[2]s)%[4]s & ~%[5]s))", v.vectorType(t), v.vectorType(bits), a, b, m)
}

func (v *vectoriser) compare(t *ir.Type, x, operator, y string) string {
	bits := signed(v.laneType(t).Size)
	mask := v.resize(cast(v.vectorType(bits), "("+x+" "+operator+" "+y+")"), bits, signed(v.laneSize))
	if v.set == baseline || bits.Size != v.laneSize {
		return call("OPAQUE", v.vectorType(ir.Bool), mask)
	}
	return mask
}

// vectorOperation spells x on whole vectors, or returns "" if it must be done lane by lane.
func (v *vectoriser) vectorOperation(x *ir.Value) string {
	t, first, last := x.Type, x.Args[0], x.Args[len(x.Args)-1]
	as := func(t *ir.Type, operand *ir.Value) string { return cast(v.vectorType(t), v.vector(operand)) }
	operator := " " + emit.Operators[x.Op] + " "
	switch {
	case x.Op.IsAddress():
		return ""
	case x.Op == ir.OpCall:
		return v.vectorIntrinsic(x)
	case x.Op == ir.OpConvert:
		return v.resize(v.vector(first), first.Type, t)
	case x.Op == ir.OpBitcast:
		return as(t, first)
	case x.Op == ir.OpSelect && !v.varying(first):
		return v.value(first) + " ? " + v.vector(x.Args[1]) + " : " + v.vector(last)
	case x.Op == ir.OpSelect:
		return v.blend(t, v.vector(first), v.vector(x.Args[1]), v.vector(last))
	case x.Op == ir.OpBelow || x.Op == ir.OpAtMost:
		return v.compare(ir.Uint64, as(ir.Uint64, first), emit.Operators[x.Op], as(ir.Uint64, last))
	case x.Op.IsComparison():
		return v.compare(first.Type, v.vector(first), emit.Operators[x.Op], v.vector(last))
	case x.Op == ir.OpNot:
		return "~" + v.vector(first)
	case x.Op == ir.OpNeg && t.IsFloat():
		return "-" + v.vector(first)
	case x.Op == ir.OpNeg:
		return cast(v.vectorType(t), "-"+as(unsigned(t), first))
	case !t.IsInteger() || isPlainDivision(x):
		return v.vector(first) + operator + v.vector(last)
	case x.Op == ir.OpDiv || x.Op == ir.OpRem:
		return ""
	case x.Op == ir.OpShl || x.Op == ir.OpShr:
		shifted := map[ir.Op]*ir.Type{ir.OpShl: unsigned(t), ir.OpShr: t}[x.Op]
		if v.varying(last) {
			return cast(v.vectorType(t), "("+as(shifted, first)+operator+v.resize(v.vector(last), last.Type, shifted)+")")
		}
		return cast(v.vectorType(t), "("+as(shifted, first)+operator+cast(scalarType(shifted), v.value(last))+")")
	}
	return cast(v.vectorType(t), "("+as(unsigned(t), first)+operator+as(unsigned(t), last)+")")
}
