package ccode

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// vector is the form of a value that holds all its lanes. The forms from 0 are single lanes.
const vector emit.Form = -2

func scalarType(t *ir.Type) string {
	switch t.Kind {
	case ir.KindBool:
		return "_Bool"
	case ir.KindPointer:
		return "ptr"
	}
	return t.String()[:1] + strconv.FormatInt(8*t.Size, 10)
}

func (p *printer) define(cType, expr string) string {
	return p.Define(func(name string) string { return "const " + cType + " " + name + " = " + expr + ";" })
}

func (p *printer) variable(cType, initial string) string {
	name := p.NewName()
	p.Line("%s %s = %s;", cType, name, initial)
	return name
}

// value returns a name or a constant for v, computing it first if need be.
func (p *printer) value(v *ir.Value) string {
	if name := p.Lookup(v, emit.Scalar); name != "" {
		return name
	}
	if v.IsConst() {
		return constant(v)
	}
	if expanded := p.expand(v); expanded != nil {
		return p.Bind(v, emit.Scalar, p.value(expanded))
	}
	if p.set == anyGPU && v.Op == ir.OpDiv && v.Type == ir.Float32 {
		return p.Bind(v, emit.Scalar, p.define("f32", call("divide_f32", p.value(v.Args[0]), p.value(v.Args[1]))))
	}
	return p.Bind(v, emit.Scalar, p.define(scalarType(v.Type), scalarOperation(v, p.value)))
}

func (p *printer) values(list []*ir.Value) (names []string) {
	for _, v := range list {
		names = append(names, p.value(v))
	}
	return names
}

// derive computes the parameters that the host leaves to the kernel.
func (p *printer) derive() {
	for _, arg := range p.kernel.Derived {
		p.Bind(arg.Param, emit.Scalar, p.value(arg.Value))
	}
}

func constant(v *ir.Value) string {
	text := fmt.Sprintf("%#xu", v.Bits)
	switch x := v.Float(); {
	case v.Type.IsFloat() && (math.IsNaN(x) || math.IsInf(x, 0)):
		text = "f64_from_bits(" + text + ")"
	case v.Type.IsFloat():
		text = strconv.FormatFloat(x, 'x', -1, 64)
	case v.Int() == int64(int32(v.Int())):
		text = fmt.Sprint(v.Int())
	}
	return "(" + cast(scalarType(v.Type), text) + ")"
}

func cast(cType, x string) string { return "(" + cType + ")" + x }

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

// scalarOperation spells v, which needs no expanding, with operand giving the text of each operand.
func scalarOperation(v *ir.Value, operand func(*ir.Value) string) string {
	if len(v.Args) == 0 {
		panic(fmt.Sprintf("ccode: value %d is used outside its scope", v.ID))
	}
	t, x := v.Type, operand(v.Args[0])
	switch v.Op {
	case ir.OpField:
		return fmt.Sprintf("%s + %d", x, v.Mem.Offset(v.Field()))
	case ir.OpIndex, ir.OpSlice:
		// Integer arithmetic, because an address that is never used may lie outside its array.
		return fmt.Sprintf("(ptr)((u64)%s + (u64)%s * %d)", x, operand(v.Args[1]), v.Mem.Size)
	case ir.OpSelect:
		return x + " ? " + operand(v.Args[1]) + " : " + operand(v.Args[2])
	case ir.OpConvert:
		return cast(scalarType(t), x)
	case ir.OpBitcast:
		return call(scalarType(t)+"_from_bits", x)
	case ir.OpCall:
		args := []string{x}
		for _, arg := range v.Args[1:] {
			args = append(args, operand(arg))
		}
		return call(libraryFunction(v), args...)
	case ir.OpNot:
		return map[bool]string{true: "!", false: "~"}[t == ir.Bool] + x
	case ir.OpNeg:
		if t.IsFloat() {
			return "-" + x
		}
		return "0 - " + wrapping(t, x)
	}
	y, operator := operand(v.Args[1]), " "+emit.Operators[v.Op]+" "
	switch {
	case v.Op == ir.OpBelow || v.Op == ir.OpAtMost || v.Args[0].Type == ir.Pointer:
		return cast("u64", x) + operator + cast("u64", y)
	case !t.IsInteger() || v.Op == ir.OpShr || isPlainDivision(v):
		return x + operator + y
	case v.Op == ir.OpDiv && t.Kind == ir.KindSigned:
		// The least integer divided by -1 traps in C and wraps in Go.
		return fmt.Sprintf("%[2]s == 0 ? 0 : %[2]s == -1 ? (%[3]s)(0 - %[4]s) : %[1]s / %[2]s", x, y, scalarType(t), wrapping(t, x))
	case v.Op == ir.OpRem && t.Kind == ir.KindSigned:
		return fmt.Sprintf("%[2]s == 0 || %[2]s == -1 ? 0 : %[1]s %% %[2]s", x, y)
	case v.Op == ir.OpDiv || v.Op == ir.OpRem:
		return y + " == 0 ? 0 : " + x + operator + y
	}
	return wrapping(t, x) + operator + wrapping(t, y)
}

// wrapping casts x to an unsigned type that C does not promote to int, so that overflow wraps as in Go.
func wrapping(t *ir.Type, x string) string {
	return cast(map[bool]string{true: "u64", false: "u32"}[t.Size == 8], x)
}

func isPlainDivision(v *ir.Value) bool {
	return (v.Op == ir.OpDiv || v.Op == ir.OpRem) && v.Args[1].IsConst() && !v.Args[1].Is(0) && !v.Args[1].Is(-1)
}

func libraryFunction(v *ir.Value) string {
	if v.Type == ir.Float32 {
		return ir.Intrinsics[v.Name].C + "f"
	}
	return ir.Intrinsics[v.Name].C
}

// toBits and fromBits move a scalar through one of a task's words.
func toBits(t *ir.Type, x string) string {
	if t.IsFloat() {
		return call(scalarType(unsigned(t))+"_from_bits", x)
	}
	return cast("u64", x)
}

func fromBits(t *ir.Type, word string) string {
	if t.IsFloat() {
		return call(scalarType(t)+"_from_bits", word)
	}
	return cast(scalarType(t), word)
}

func memory(t *ir.Type, address string) string { return "*(" + scalarType(t) + " *)" + address }
