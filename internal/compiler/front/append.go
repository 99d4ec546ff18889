package front

import (
	"go/ast"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// hostAppend lowers append, which either writes just past the slice's length or reads just up to it.
func (l *lowerer) hostAppend(e *ast.CallExpr) []ref {
	pos := e.Pos()
	code := l.hostCode(pos, "append")
	args := l.values(e.Args)
	added := l.Int(int64(len(args) - 1))
	code.extent, code.stmt.Callee = headerOnly, "append"
	code.text("append(")
	t := l.typeOf(e)
	code.list(l.appendOperands(e, args))
	if e.Ellipsis.IsValid() {
		code.text("...")
		if added = l.Int(0); !isNil(args[1].typ) {
			added = l.arrayOf(pos, args[1]).len
		}
		code.extent = toLength
		code.expose(args[1])
	}
	code.text(")")
	a := l.arrayOf(pos, args[0])
	fits := l.Binary(ir.OpLe, added, l.Sub(a.cap, a.len))
	// Elements are copied, and what they point to is left alone.
	open := code.open
	code.touch(a.elem, a.base, l.Select(fits, l.Int(0), a.len))
	code.touch(a.elem, l.Slice(l.layout(a.elem), a.base, a.len, a.cap), l.Select(fits, added, l.Int(0)))
	code.open = open
	result := code.define(l.spellableType(t))[0]
	return []ref{l.assignable(pos, result, t)}
}

// appendOperands stands mirrors in for elements whose type is private to another package.
func (l *lowerer) appendOperands(e *ast.CallExpr, args []ref) []ref {
	t := l.typeOf(e)
	if l.canSpell(t) {
		return args
	}
	var operands []ref
	for i, arg := range args {
		from, to := t, l.spellableType(t)
		if i > 0 && !e.Ellipsis.IsValid() {
			from, to = elem(from), elem(to)
		} else if isBasic(arg.typ, types.IsString) {
			from, to = arg.typ, types.Typ[types.String]
		}
		arg = l.materialised(e.Pos(), l.assignable(e.Pos(), arg, from))
		arg.typ, arg.text = to, ""
		operands = append(operands, arg)
	}
	return operands
}
