package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// callsFirst makes the calls in exprs, in order, and keeps their results for when the expressions
// are lowered. The Go compiler also reads variables only after the calls around them.
func (l *lowerer) callsFirst(exprs ...ast.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if !ok {
				return false
			}
			if tv := l.info.Types[e]; tv.Value != nil || tv.IsType() {
				return false
			}
			if _, done := l.evaluated[e]; done {
				return false
			}
			if l.isOrdered(e) {
				l.evaluated[e] = l.ordered(e)
				return false
			}
			_, literal := e.(*ast.FuncLit)
			return !literal
		})
	}
}

func (l *lowerer) isOrdered(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !l.info.Types[e.Fun].IsType()
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.SliceExpr:
		return true
	}
	return false
}

func (l *lowerer) ordered(e ast.Expr) []ref {
	switch e := e.(type) {
	case *ast.CallExpr:
		return l.call(e)
	case *ast.BinaryExpr:
		result := l.shortCircuit(e.OpPos, e.Op, l.scalar(e.X), func() *ir.Value { return l.scalar(e.Y) })
		return []ref{scalars(types.Default(l.typeOf(e)), result)}
	case *ast.SliceExpr:
		l.callsFirst(e.X, e.Low, e.High, e.Max)
		return []ref{l.slice(e)}
	}
	l.callsFirst(e.(*ast.UnaryExpr).X)
	return l.verbatim(e, "a channel receive")
}

// takeEvaluated hands over what callsFirst kept for e.
func (l *lowerer) takeEvaluated(e ast.Expr) ([]ref, bool) {
	results, ok := l.evaluated[e]
	delete(l.evaluated, e)
	return results, ok
}

// values evaluates a list of expressions, or one that has several results.
func (l *lowerer) values(exprs []ast.Expr) []ref {
	l.callsFirst(exprs...)
	if len(exprs) == 1 && is[*types.Tuple](l.typeOf(exprs[0])) {
		e := ast.Unparen(exprs[0])
		if results, ok := l.takeEvaluated(e); ok {
			return results
		}
		if assertion, ok := e.(*ast.TypeAssertExpr); ok {
			return l.assertion(assertion)
		}
		return l.verbatim(e, "a map")
	}
	var all []ref
	for _, e := range exprs {
		all = append(all, l.snapshot(e.Pos(), l.operand(e)))
	}
	return all
}

func (l *lowerer) value(e ast.Expr) ref { return l.values([]ast.Expr{e})[0] }

func (l *lowerer) scalar(e ast.Expr) *ir.Value { return l.leaves(e.Pos(), l.value(e))[0] }

// operand lowers e without reading the memory that it denotes. Its calls have been made.
func (l *lowerer) operand(e ast.Expr) ref {
	if results, ok := l.takeEvaluated(e); ok {
		return results[0]
	}
	if tv := l.info.Types[e]; tv.Value != nil {
		return l.constant(l.typeOf(e), tv.Value)
	} else if tv.IsNil() {
		return scalars(types.Typ[types.UntypedNil], l.Zero(ir.Pointer))
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.operand(e.X)
	case *ast.Ident:
		return l.identifier(e)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.IndexExpr:
		if is[*types.Signature](l.typeOf(e.X)) {
			return l.operand(e.X)
		}
		return l.index(e)
	case *ast.IndexListExpr:
		return l.operand(e.X)
	case *ast.StarExpr:
		return l.dereference(e.Pos(), l.container(e.X))
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.CallExpr:
		return l.conversion(e)
	case *ast.CompositeLit:
		return l.composite(e)
	case *ast.FuncLit:
		return ref{typ: l.typeOf(e), callee: &callee{literal: e, expr: e, frame: l.frame}}
	}
	return l.assertion(e.(*ast.TypeAssertExpr))[0]
}

func (l *lowerer) constant(t types.Type, c constant.Value) ref {
	t = types.Default(t)
	float := func(t *ir.Type, c constant.Value) *ir.Value {
		if t == ir.Float32 {
			x, _ := constant.Float32Val(c)
			return l.Float(t, float64(x))
		}
		x, _ := constant.Float64Val(c)
		return l.Float(t, x)
	}
	switch layout := l.layout(t); {
	case layout == ir.Bool:
		return scalars(t, l.Bool(constant.BoolVal(c)))
	case layout == ir.StringHeader:
		return scalars(t, l.Text(constant.StringVal(c)), l.Int(int64(len(constant.StringVal(c)))))
	case layout.IsFloat():
		return scalars(t, float(layout, constant.Real(c)))
	case layout.Kind == ir.KindSigned:
		n, _ := constant.Int64Val(constant.ToInt(c))
		return scalars(t, l.Const(layout, uint64(n)))
	case layout.Kind == ir.KindUnsigned:
		n, _ := constant.Uint64Val(constant.ToInt(c))
		return scalars(t, l.Const(layout, n))
	default:
		return scalars(t, float(layout.Fields[0], constant.Real(c)), float(layout.Fields[0], constant.Imag(c)))
	}
}

func (l *lowerer) identifier(id *ast.Ident) ref {
	switch obj := l.info.Uses[id].(type) {
	case *types.Func:
		c := &callee{fn: obj, expr: id, frame: l.frame}
		if instance, ok := l.info.Instances[id]; ok {
			for arg := range instance.TypeArgs.Types() {
				c.typeArgs = append(c.typeArgs, l.concrete(arg))
			}
			// After a package's name, the identifier itself has the generic signature.
			return ref{typ: l.concrete(instance.Type), callee: c}
		}
		return ref{typ: l.typeOf(id), callee: c}
	case *types.Var:
		if !isLocal(obj) {
			return ref{typ: obj.Type(), addr: l.Variable(l.packageVariable(id.Pos(), obj)), packageVariable: obj}
		}
		if r, ok := l.variable(obj); ok {
			return r
		}
	}
	panic(alreadyRefused{})
}

func (l *lowerer) selector(e *ast.SelectorExpr) ref {
	sel := l.info.Selections[e]
	switch {
	case sel == nil:
		return l.identifier(e.Sel)
	case sel.Kind() == types.MethodVal:
		return l.method(e, l.operand(e.X), sel.Obj())
	case sel.Kind() == types.MethodExpr:
		return ref{typ: l.typeOf(e), callee: &callee{fn: sel.Obj().(*types.Func), unbound: true, expr: e, frame: l.frame}}
	}
	r := l.container(e.X)
	for _, i := range sel.Index() {
		r = l.field(e.Sel.Pos(), r, i)
	}
	return r
}

// shortCircuit lowers first && second or first || second.
func (l *lowerer) shortCircuit(pos token.Pos, op token.Token, first *ir.Value, second func() *ir.Value) *ir.Value {
	result := l.newVariable(pos, types.Typ[types.Bool], "")
	l.store(pos, result, scalars(result.typ, first))
	if op == token.LOR {
		first = l.Not(first)
	}
	l.branch(first, func() { l.store(pos, result, scalars(result.typ, second())) }, nil)
	return l.leaves(pos, result)[0]
}

func (l *lowerer) conversion(e *ast.CallExpr) ref {
	pos, to, from := e.Pos(), l.typeOf(e), l.typeOf(e.Args[0])
	unsafePointer := types.Typ[types.UnsafePointer]
	switch {
	case isNil(from) || types.IsInterface(to):
		return l.assignable(pos, l.value(e.Args[0]), to)
	case isBasic(to, types.IsNumeric) && isBasic(from, types.IsNumeric):
		part := l.layout(to)
		if !part.IsScalar() {
			part = part.Fields[0]
		}
		result := ref{typ: to}
		for _, leaf := range l.leaves(pos, l.value(e.Args[0])) {
			if l.contract && leaf.Type == part && part.IsFloat() && leaf.Op == ir.OpMul {
				leaf = l.Rounded(leaf)
			}
			result.leaves = append(result.leaves, l.Convert(part, leaf))
		}
		return result
	case is[*types.Slice](from) && (isPointer(to) || is[*types.Array](to)):
		return l.sliceToArray(pos, l.value(e.Args[0]), to)
	case to.Underlying() == unsafePointer || from.Underlying() == unsafePointer:
		return l.verbatim(e, "package unsafe")[0]
	case l.convertsBytes(e):
		return l.copiedBytes(e)
	case l.layout(to) != l.layout(from):
		return l.verbatim(e, "a string conversion")[0]
	}
	return l.assignable(pos, l.value(e.Args[0]), to)
}
