package gocode

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (p *printer) define(expr string) string {
	return p.Define(func(name string) string { return name + " := " + expr })
}

// value returns a name or a constant for v, computing it first if need be.
func (p *printer) value(v *ir.Value) string {
	if name := p.Lookup(v, emit.Scalar); name != "" {
		return name
	}
	if p.Lookup(v, pendingForm) != "" {
		return p.await(v)
	}
	switch v.Op {
	case ir.OpConst:
		return p.constant(v)
	case ir.OpVariable:
		return p.unsafe("Pointer") + "(&" + v.Name + ")"
	case ir.OpText:
		return fmt.Sprintf("%s(%s(%q))", p.unsafe("Pointer"), p.unsafe("StringData"), v.Name)
	}
	args := make([]string, len(v.Args))
	for i, arg := range v.Args {
		args[i] = p.value(arg)
	}
	if !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !arg.IsConst() }) {
		args[0] = p.rt("Dynamic") + "(" + args[0] + ")"
	}
	return p.Bind(v, emit.Scalar, p.define(p.operation(v, args)))
}

func (f *File) constant(v *ir.Value) string {
	text := strconv.FormatUint(v.Bits, 10)
	switch x := v.Float(); {
	case v.Type == ir.Bool:
		return strconv.FormatBool(v.IsTrue())
	case v.Type == ir.Pointer:
		text = "nil"
	case v.Type.IsFloat() && (math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x)):
		text = fmt.Sprintf("%s(%#x)", f.from("math", "Float64frombits"), v.Bits)
	case v.Type.IsFloat():
		text = strconv.FormatFloat(x, 'g', -1, 64)
	case v == f.Extreme(ir.Int, true):
		text = f.from("math", "MaxInt")
	case v == f.Extreme(ir.Int, false):
		text = f.from("math", "MinInt")
	case v == f.Extreme(ir.Uint, true):
		text = f.from("math", "MaxUint")
	case v.Type.Kind == ir.KindSigned:
		text = strconv.FormatInt(v.Int(), 10)
	}
	return f.typeName(v.Type) + "(" + text + ")"
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func (f *File) operation(v *ir.Value, args []string) string {
	operand := v.Args[0].Type
	switch v.Op {
	case ir.OpNot:
		return map[bool]string{true: "!", false: "^"}[v.Type == ir.Bool] + args[0]
	case ir.OpNeg:
		return "-" + args[0]
	case ir.OpSelect:
		return call(f.rt("Select"), args...)
	case ir.OpConvert:
		return call(f.typeName(v.Type), args...)
	case ir.OpBitcast:
		name := fmt.Sprintf("Float%dbits", 8*v.Type.Size)
		if v.Type.IsFloat() {
			name = fmt.Sprintf("Float%dfrombits", 8*v.Type.Size)
		}
		return call(f.from("math", name), args...)
	case ir.OpCall:
		function := f.from(ir.Intrinsics[v.Name].Package, v.Name)
		if v.Type == ir.Float32 {
			return call("float32", call(function, call("float64", args...)))
		}
		switch v.Name {
		case "Mul64":
			return "func() uint64 { high, _ := " + call(function, args...) + "; return high }()"
		case "Div64":
			return call("func(hi, lo, y uint64) (q uint64) { if hi < y { q, _ = "+function+"(hi, lo, y) }; return q }", args...)
		}
		return call(function, args...)
	case ir.OpIndex, ir.OpSlice:
		return call(f.rt("Element"), append(args, f.sizeOf(v.Mem))...)
	case ir.OpField:
		return call(f.rt("Field"), args[0], f.offsetOf(v.Mem, v.Field()))
	case ir.OpBelow, ir.OpAtMost:
		for i, arg := range v.Args {
			if arg.IsConst() && arg.Int() < 0 {
				args[i] = call(f.rt("Dynamic"), args[i])
			}
		}
		return call("uint", args[0]) + emit.Operators[v.Op] + call("uint", args[1])
	case ir.OpLt, ir.OpLe:
		if operand == ir.Pointer {
			return call("uintptr", args[0]) + emit.Operators[v.Op] + call("uintptr", args[1])
		}
	case ir.OpDiv, ir.OpRem:
		if divisor := v.Args[1]; operand.IsInteger() && !divisor.IsConst() {
			return call(f.rt(map[ir.Op]string{ir.OpDiv: "Div", ir.OpRem: "Rem"}[v.Op]), args...)
		}
	case ir.OpShl, ir.OpShr:
		if count := v.Args[1]; count.IsConst() && count.Bits >= uint64(8*v.Type.Size) {
			// go vet objects to a constant shift past the width.
			args[1] = call(f.rt("Dynamic"), args[1])
		}
	}
	return f.binary(v.Op, operand, args[0], args[1])
}

func (f *File) binary(op ir.Op, t *ir.Type, x, y string) string {
	switch {
	case op == ir.OpAssign:
		return y
	case op == ir.OpLesser || op == ir.OpGreater:
		return call(f.rt("Select"), "("+y+") "+emit.Beats(ir.Order{Greatest: op == ir.OpGreater})+" ("+x+")", y, x)
	case op == ir.OpMin || op == ir.OpMax:
		return call(f.rt(map[ir.Op]string{ir.OpMin: "Min", ir.OpMax: "Max"}[op]), x, y)
	case op == ir.OpMathMin || op == ir.OpMathMax:
		return call(f.from("math", map[ir.Op]string{ir.OpMathMin: "Min", ir.OpMathMax: "Max"}[op]), x, y)
	case op == ir.OpMul && t.IsFloat():
		// The conversion keeps the Go compiler from fusing the product with a sum.
		return call(t.String(), x+" * "+y)
	case t == ir.Bool && (op == ir.OpAnd || op == ir.OpOr):
		return x + " " + strings.Repeat(emit.Operators[op], 2) + " " + y
	}
	return x + " " + emit.Operators[op] + " " + y
}

// address spells a pointer that is about to be used, and so needs none of the care that value takes.
func (p *printer) address(v *ir.Value) string {
	if !v.Op.IsAddress() || p.Lookup(v, emit.Scalar) != "" {
		return p.value(v)
	}
	base := p.address(v.Args[0])
	if v.Op == ir.OpField {
		return call(p.unsafe("Add"), base, p.offsetOf(v.Mem, v.Field()))
	}
	index := p.value(v.Args[1])
	if i := v.Args[1]; i.IsConst() && i.Bits >= 1<<20 {
		// It may be out of range, and then its product with the size must not be a constant that overflows.
		index = call(p.rt("Dynamic"), index)
	}
	return call(p.unsafe("Add"), base, index+"*"+call("int", p.sizeOf(v.Mem)))
}

func (p *printer) place(at ir.Place, t *ir.Type) string {
	if at.Var != nil {
		return p.vars[at.Var]
	}
	return "*(*" + p.typeName(t) + ")(" + p.address(at.Addr) + ")"
}

// toBits and fromBits move a scalar through one of a launch's words.
func (f *File) toBits(t *ir.Type, x string) string {
	switch t.Kind {
	case ir.KindBool:
		return call(f.rt("Select")+"[uint64]", x, "1", "0")
	case ir.KindFloat:
		x = call(f.from("math", fmt.Sprintf("Float%dbits", 8*t.Size)), x)
	}
	return call("uint64", x)
}

func (f *File) fromBits(t *ir.Type, word string) string {
	switch t {
	case ir.Bool:
		return "(" + word + " != 0)"
	case ir.Float32:
		return call(f.from("math", "Float32frombits"), call("uint32", word))
	case ir.Float64:
		return call(f.from("math", "Float64frombits"), word)
	}
	return call(f.typeName(t), word)
}
