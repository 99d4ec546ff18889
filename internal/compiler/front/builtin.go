package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (l *lowerer) builtin(e *ast.CallExpr) []ref {
	pos, name := e.Pos(), typeutil.Callee(l.info, e).Name()
	if name == "panic" && l.panicAsCheck(e) {
		return nil
	}
	l.callsFirst(e.Args...)
	if len(e.Args) == 0 {
		return l.verbatim(e, name)
	}
	t, first := types.Default(l.typeOf(e)), l.typeOf(e.Args[0])
	switch {
	case is[*types.Map](first):
		return l.verbatim(e, "a map")
	case is[*types.Chan](first):
		return l.verbatim(e, "a channel")
	case name == "len" || name == "cap":
		return []ref{scalars(t, l.length(pos, l.operand(e.Args[0]), name == "cap"))}
	case (name == "min" || name == "max") && !isBasic(t, types.IsString):
		best := l.scalar(e.Args[0])
		for _, arg := range e.Args[1:] {
			best = l.Binary(map[string]ir.Op{"min": ir.OpMin, "max": ir.OpMax}[name], best, l.scalar(arg))
		}
		return []ref{scalars(t, best)}
	case (name == "min" || name == "max") && l.parDepth > 0:
		return []ref{l.extremeString(pos, t, name == "max", l.values(e.Args))}
	case name == "real" || name == "imag":
		return []ref{scalars(t, l.leaves(pos, l.value(e.Args[0]))[map[string]int{"real": 0, "imag": 1}[name]])}
	case name == "complex":
		parts := l.values(e.Args)
		return []ref{scalars(t, l.leaves(pos, parts[0])[0], l.leaves(pos, parts[1])[0])}
	case name == "new":
		variable := l.newVariable(pos, elem(t), "")
		if !l.info.Types[e.Args[0]].IsType() {
			l.store(pos, variable, l.value(e.Args[0]))
		}
		return []ref{scalars(t, variable.addr)}
	case name == "Sizeof" && hasFixedSize(l.layout(first)):
		// It is not a constant for a type parameter.
		return []ref{scalars(t, l.Const(ir.Uint, uint64(l.layout(first).Size)))}
	case name == "append":
		return l.hostAppend(e)
	case name == "make":
		return []ref{l.makeSlice(e, t)}
	case name == "copy" && l.movesAsLoop(l.typeOf(e.Args[len(e.Args)-1])):
		return []ref{scalars(t, l.copySlice(e))}
	case name == "clear" && l.movesAsLoop(first):
		l.clearSlice(pos, l.value(e.Args[0]))
		return nil
	}
	return l.verbatim(e, name)
}

// hasFixedSize reports whether t is as large on every machine.
func hasFixedSize(t *ir.Type) bool {
	sole := t.SoleScalar()
	return sole != nil && !sole.IsWord() && sole != ir.Pointer
}

func (l *lowerer) length(pos token.Pos, r ref, capacity bool) *ir.Value {
	t := r.typ
	if isPointer(t) {
		t = elem(t)
	}
	if fixed, ok := t.Underlying().(*types.Array); ok {
		return l.Int(fixed.Len())
	}
	if capacity {
		return l.arrayOf(pos, r.bare()).cap
	}
	return l.arrayOf(pos, r.bare()).len
}

func (l *lowerer) makeSlice(e *ast.CallExpr, t types.Type) ref {
	limit := l.Float(ir.Float64, ir.MaxAllocation/float64(l.layout(elem(t)).Size))
	size := func(arg ast.Expr, least *ir.Value, what string) *ir.Value {
		n := l.Convert(ir.Int, l.scalar(arg))
		fits := l.Binary(ir.OpLe, l.Convert(ir.Float64, n), limit)
		l.check(e.Pos(), l.All(l.Binary(ir.OpLe, least, n), fits), "makeslice: "+what+" out of range")
		return n
	}
	length := size(e.Args[1], l.Int(0), "len")
	if len(e.Args) == 2 {
		return l.newSlice(e.Pos(), t, length, length)
	}
	return l.newSlice(e.Pos(), t, length, size(e.Args[2], length, "cap"))
}
