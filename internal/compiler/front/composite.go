package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (l *lowerer) composite(e *ast.CompositeLit) ref {
	t := l.typeOf(e)
	switch {
	case isPointer(t):
		// An element of a []*T literal may leave out its &T.
		return scalars(t, l.build(e, elem(t)).addr)
	case is[*types.Map](t):
		return l.verbatim(e, "a map")[0]
	}
	built := l.build(e, t)
	if l.layout(t).Leaves > maxLeaves {
		built.frozen = true
	}
	return l.snapshot(e.Pos(), built)
}

// build returns a new variable of type t that holds the literal.
func (l *lowerer) build(e *ast.CompositeLit, t types.Type) ref {
	pos := e.Pos()
	variable := l.newVariable(pos, t, "")
	set := func(dst ref, value ast.Expr) {
		l.store(pos, dst, l.assignable(value.Pos(), l.value(value), dst.typ))
	}
	switch u := t.Underlying().(type) {
	case *types.Map:
		l.store(pos, variable, l.verbatim(e, "a map")[0])
	case *types.Struct:
		for i, item := range e.Elts {
			if keyed, ok := item.(*ast.KeyValueExpr); ok {
				i, item = fieldNamed(u, keyed.Key.(*ast.Ident).Name), keyed.Value
			}
			set(l.field(pos, variable, i), item)
		}
	default:
		indices, items, length := l.placeElements(e)
		if is[*types.Slice](t) {
			l.store(pos, variable, l.newSlice(pos, t, l.Int(length), l.Int(length)))
		}
		a := l.arrayOf(pos, variable)
		for k, item := range items {
			set(l.element(a, l.Int(indices[k])), item)
		}
	}
	return variable
}

func fieldNamed(s *types.Struct, name string) int {
	i := 0
	for s.Field(i).Name() != name {
		i++
	}
	return i
}

// placeElements returns where each element of an array or slice literal goes, and the least length.
func (l *lowerer) placeElements(e *ast.CompositeLit) (indices []int64, items []ast.Expr, length int64) {
	var next int64
	for _, item := range e.Elts {
		if keyed, ok := item.(*ast.KeyValueExpr); ok {
			next, _ = constant.Int64Val(constant.ToInt(l.info.Types[keyed.Key].Value))
			item = keyed.Value
		}
		indices, items = append(indices, next), append(items, item)
		next++
		length = max(length, next)
	}
	return indices, items, length
}

func (l *lowerer) newSlice(pos token.Pos, t types.Type, length, capacity *ir.Value) ref {
	alloc := &ir.Alloc{Result: l.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: l.layout(elem(t)), Count: capacity, Pos: l.userPos(pos)}
	l.emit(alloc)
	return scalars(t, alloc.Result, length, capacity)
}
