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
		return addressOf(t, l.build(e, elem(t)))
	case is[*types.Map](t):
		return l.verbatim(e, "a map")[0]
	case is[*types.Slice](t):
		return l.sliceLiteral(e, t)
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
	switch u := t.Underlying().(type) {
	case *types.Map:
		l.store(pos, variable, l.verbatim(e, "a map")[0])
	case *types.Struct:
		for i, item := range e.Elts {
			if keyed, ok := item.(*ast.KeyValueExpr); ok {
				i, item = fieldNamed(u, keyed.Key.(*ast.Ident).Name), keyed.Value
			}
			l.setPart(pos, &variable, int64(i), l.field(pos, variable.bare(), i), l.value(item))
		}
	case *types.Slice:
		l.store(pos, variable, l.sliceLiteral(e, t))
	default:
		l.setElements(e, &variable)
	}
	return variable
}

func (l *lowerer) sliceLiteral(e *ast.CompositeLit, t types.Type) ref {
	_, _, length := l.placeElements(e)
	slice := l.newSlice(e.Pos(), t, l.Int(length), l.Int(length))
	l.setElements(e, &slice)
	return slice
}

func (l *lowerer) setElements(e *ast.CompositeLit, whole *ref) {
	indices, items, _ := l.placeElements(e)
	a := l.arrayOf(e.Pos(), *whole)
	for k, item := range items {
		l.setPart(e.Pos(), whole, indices[k], l.element(a, l.Int(indices[k])), l.value(item))
	}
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
