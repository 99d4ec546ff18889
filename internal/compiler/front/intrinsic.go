package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// intrinsic lowers the library functions that are better not inlined from their source,
// because that uses assembly, tables, append or unsafe.
func (l *lowerer) intrinsic(e *ast.CallExpr, c *callee, args []ref) ([]ref, bool) {
	if c.fn == nil || c.promoted || c.fn.Pkg() == nil {
		return nil, false
	}
	pkg, name := c.fn.Pkg().Path(), c.fn.Name()
	switch {
	case pkg == "sync/atomic" && l.parDepth > 0:
		return l.atomic(e.Pos(), c, args), true
	case c.receiver != nil:
		return nil, false
	case l.parDepth > 0 && slices.Contains(formatters, c.fn.FullName()):
		return []ref{l.postponedMessage(e, c.fn, args)}, true
	case pkg == "slices" && name == "Clone" && is[*types.Slice](args[0].typ) && !l.layout(elem(args[0].typ)).HasPointers:
		return []ref{l.cloneSlice(e.Pos(), l.assignable(e.Pos(), args[0], l.typeOf(e)))}, true
	case pkg == "slices" && name == "Sort" && l.parDepth > 0:
		return l.algorithm(e, &callee{fn: l.parFunction(name), typeArgs: c.typeArgs[1:]}, args), true
	case isParLoop(c.fn):
		span := [2]ref{l.constant(c.typeArgs[0], constant.MakeInt64(0)), l.assignable(e.Pos(), args[len(args)-1], c.typeArgs[0])}
		if len(args) == 2 {
			span[0] = l.assignable(e.Pos(), args[0], c.typeArgs[0])
		}
		return []ref{{typ: l.typeOf(e), callee: &callee{span: &span, expr: e, frame: l.frame}}}, true
	case isAlgorithm(c.fn):
		return l.algorithm(e, c, args), true
	case pkg == ir.ParPath:
		answer := l.parIntrinsic(e.Pos(), name, args)
		return []ref{scalars(types.Typ[types.Bool], answer)}, answer != nil
	case pkg != "math" && pkg != "math/bits":
		return nil, false
	}
	var x []*ir.Value
	for _, arg := range args {
		x = append(x, l.leaves(e.Pos(), arg)...)
	}
	if l.inlinesMath(c.fn) {
		return l.callOrSource(e, c, args, x), true
	}
	return l.libraryOperation(e, c.fn, x)
}

// inlinesMath reports whether fn is an intrinsic that this kernel needs the source of.
func (l *lowerer) inlinesMath(fn *types.Func) bool {
	name := fn.Name()
	if name == "Sincos" {
		name = "Sin"
	}
	// The Bessel and gamma functions would hold up to 17 copies of these, and gain no exactness.
	nested := l.fn.pkg.PkgPath == "math" && (name == "Sin" || name == "Cos" || name == "Tan")
	expanded := ir.Intrinsics[name].Elementary && !l.choice.Off.Has(technique.VectorMath)
	return l.parDepth > 0 && ir.Intrinsics[name].Inlined && !nested && !expanded
}

// callOrSource lowers a call both ways, because only the passes can tell whether its arguments vary.
func (l *lowerer) callOrSource(e *ast.CallExpr, c *callee, args []ref, x []*ir.Value) []ref {
	pos, results := e.Pos(), l.newResults(c.fn.Signature())
	set := func(values []ref, _ bool) {
		for i, v := range values {
			l.store(pos, results[i], v)
		}
	}
	l.branch(l.Call(ir.Invariant, ir.Bool, x...),
		func() { set(l.libraryOperation(e, c.fn, x)) },
		func() { set(l.tryInline(e, c, args)) })
	for i := range results {
		results[i] = l.snapshot(pos, results[i])
	}
	return results
}

// libraryOperation lowers a function of math or math/bits to operations of the IR, if it has them.
func (l *lowerer) libraryOperation(e *ast.CallExpr, fn *types.Func, x []*ir.Value) ([]ref, bool) {
	pkg, name := fn.Pkg().Path(), fn.Name()
	resultTypes := tupleTypes(l.typeOf(e))
	t := l.layout(resultTypes[0])
	var values []*ir.Value
	switch {
	case pkg == "math/bits":
		values = l.bitsIntrinsic(e.Lparen, name, x)
	case ir.Intrinsics[name].Package == pkg:
		values = []*ir.Value{l.Call(name, t, x...)}
	default:
		values = l.mathIntrinsic(name, t, x)
	}
	var results []ref
	for i, v := range values {
		results = append(results, scalars(resultTypes[i], v))
	}
	return results, values != nil
}

func (l *lowerer) mathIntrinsic(name string, t *ir.Type, x []*ir.Value) []*ir.Value {
	switch name {
	case "Float32bits", "Float32frombits", "Float64bits", "Float64frombits":
		return []*ir.Value{l.Bitcast(t, x[0])}
	case "Max":
		return []*ir.Value{l.Binary(ir.OpMathMax, x[0], x[1])}
	case "Min":
		return []*ir.Value{l.Binary(ir.OpMathMin, x[0], x[1])}
	case "Sincos":
		return []*ir.Value{l.Call("Sin", t, x[0]), l.Call("Cos", t, x[0])}
	case "Hypot":
		return []*ir.Value{l.hypot(x[0], x[1])}
	case "Inf":
		return []*ir.Value{l.Select(l.Binary(ir.OpLt, x[0], l.Int(0)), l.Float(t, math.Inf(-1)), l.Float(t, math.Inf(1)))}
	}
	return nil
}

// hypot has the roundings of Go's, which is assembly on amd64, and no branches.
func (l *lowerer) hypot(x, y *ir.Value) *ir.Value {
	t := x.Type
	x, y = l.Call("Abs", t, x), l.Call("Abs", t, y)
	// A NaN on either side reaches the ratio.
	swap, inf := l.Binary(ir.OpLt, x, y), l.Float(t, math.Inf(1))
	long, short := l.Select(swap, y, x), l.Select(swap, x, y)
	ratio := l.Select(l.Binary(ir.OpEq, short, l.Zero(t)), short, l.Binary(ir.OpDiv, short, long))
	length := l.Mul(long, l.Call("Sqrt", t, l.Add(l.Mul(ratio, ratio), l.Float(t, 1))))
	return l.Select(l.Or(l.Binary(ir.OpEq, x, inf), l.Binary(ir.OpEq, y, inf)), inf, length)
}

func (l *lowerer) bitsIntrinsic(pos token.Pos, name string, x []*ir.Value) []*ir.Value {
	wide := l.Convert(ir.Uint64, x[0])
	switch name {
	case "Mul64":
		return []*ir.Value{l.Call(name, ir.Uint64, x...), l.Mul(x[0], x[1])}
	case "Div64":
		l.check(pos, l.Binary(ir.OpNe, x[2], l.Zero(ir.Uint64)), libraryPanics["divideError"])
		l.check(pos, l.Binary(ir.OpLt, x[0], x[2]), libraryPanics["overflowError"])
		quotient := l.Call(name, ir.Uint64, x...)
		return []*ir.Value{quotient, l.Sub(x[1], l.Mul(quotient, x[2]))}
	case "Reverse8":
		reversed := l.Call("Reverse16", ir.Uint16, l.Convert(ir.Uint16, x[0]))
		return []*ir.Value{l.Convert(ir.Uint8, l.Binary(ir.OpShr, reversed, l.Const(ir.Uint64, 8)))}
	case "Reverse16", "ReverseBytes64":
		return []*ir.Value{l.Call(name, x[0].Type, x[0])}
	}
	switch strings.TrimRight(name, "0123456789") {
	case "Len":
		return []*ir.Value{l.Call("Len64", ir.Int, wide)}
	case "OnesCount":
		return []*ir.Value{l.Call("OnesCount64", ir.Int, wide)}
	case "TrailingZeros":
		// A bit just above the top makes the count for 0 the width.
		stop := l.Add(l.Convert(ir.Uint64, l.Not(l.Zero(x[0].Type))), l.Const(ir.Uint64, 1))
		return []*ir.Value{l.Call("TrailingZeros64", ir.Int, l.Or(wide, stop))}
	}
	return nil
}
