package front

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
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
	case pkg == "slices" && name == "Clone" && is[*types.Slice](args[0].typ) && !l.layout(elem(args[0].typ)).HasPointers:
		return []ref{l.cloneSlice(e.Pos(), l.assignable(e.Pos(), args[0], l.typeOf(e)))}, true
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
	resultTypes := tupleTypes(l.typeOf(e))
	t := l.layout(resultTypes[0])
	var values []*ir.Value
	switch {
	case pkg == "math/bits":
		values = l.bitsIntrinsic(name, x)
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
	case "Inf":
		return []*ir.Value{l.Select(l.Binary(ir.OpLt, x[0], l.Int(0)), l.Float(t, math.Inf(-1)), l.Float(t, math.Inf(1)))}
	}
	return nil
}

func (l *lowerer) bitsIntrinsic(name string, x []*ir.Value) []*ir.Value {
	wide := l.Convert(ir.Uint64, x[0])
	switch strings.TrimRight(name, "0123456789") {
	case "Len":
		return []*ir.Value{l.Call("Len64", ir.Int, wide)}
	case "TrailingZeros":
		// A bit just above the top makes the count for 0 the width.
		stop := l.Add(l.Convert(ir.Uint64, l.Not(l.Zero(x[0].Type))), l.Const(ir.Uint64, 1))
		return []*ir.Value{l.Call("TrailingZeros64", ir.Int, l.Or(wide, stop))}
	}
	return nil
}
