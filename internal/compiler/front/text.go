package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers what kernels do with strings, by inlining the functions that package par has for it.

func (l *lowerer) callInPar(pos token.Pos, name string, args ...ref) []ref {
	return l.inline(&ast.CallExpr{Lparen: pos}, &callee{fn: l.parFunction(name)}, args)
}

func (l *lowerer) parFunction(name string) *types.Func {
	for pkg := range l.packages {
		if pkg.Path() == ir.ParPath {
			return pkg.Scope().Lookup(name).(*types.Func)
		}
	}
	panic("front: a par loop without package par")
}

func (l *lowerer) equalStrings(pos token.Pos, x, y ref) *ir.Value {
	return l.callInPar(pos, "equalStrings", x, y)[0].leaves[0]
}

// orderStrings returns two ints that compare as x and y do.
func (l *lowerer) orderStrings(pos token.Pos, x, y ref) (p, q ref) {
	order := l.callInPar(pos, "orderStrings", x, y)
	return order[0], order[1]
}

func (l *lowerer) rangeOverRunes(s *ast.RangeStmt, run func(...ref)) {
	pos, text, exit := s.Pos(), l.value(s.X), l.targets[len(l.targets)-1]
	next := l.newVariable(pos, types.Typ[types.Int], "")
	l.loop(pos, ir.Loop{Lo: l.Int(0), Step: 1}, func(*ir.Value) {
		at := l.snapshot(pos, next)
		l.branch(l.Binary(ir.OpLe, l.length(pos, text, false), at.leaves[0]), func() { l.jump(pos, "break", exit) }, nil)
		decoded := l.callInPar(pos, "decodeRune", text, at)
		l.store(pos, next, decoded[1])
		run(at, decoded[0])
	})
}

// extremeString returns the least of some strings, or the greatest.
func (l *lowerer) extremeString(pos token.Pos, t types.Type, greatest bool, candidates []ref) ref {
	best := l.leaves(pos, candidates[0])
	for _, candidate := range candidates[1:] {
		p, q := l.orderStrings(pos, candidate, scalars(t, best...))
		if greatest {
			p, q = q, p
		}
		better, other := l.Binary(ir.OpLt, p.leaves[0], q.leaves[0]), l.leaves(pos, candidate)
		best = []*ir.Value{l.Select(better, other[0], best[0]), l.Select(better, other[1], best[1])}
	}
	return scalars(t, best...)
}

// convertsBytes reports whether e is a kernel's conversion between a string and a slice of bytes.
func (l *lowerer) convertsBytes(e *ast.CallExpr) bool {
	if l.parDepth == 0 || !l.info.Types[e.Fun].IsType() {
		return false
	}
	text, bytes := l.typeOf(e), l.typeOf(e.Args[0])
	if is[*types.Slice](text) {
		text, bytes = bytes, text
	}
	return isBasic(text, types.IsString) && is[*types.Slice](bytes) && l.layout(elem(bytes)) == ir.Uint8
}

// sharedBytes lowers such a conversion without its copy.
func (l *lowerer) sharedBytes(e *ast.CallExpr) ref {
	t, from := l.typeOf(e), l.arrayOf(e.Pos(), l.value(e.Args[0]))
	return scalars(t, []*ir.Value{from.base, from.len, from.len}[:l.layout(t).Leaves]...)
}

func (l *lowerer) copiedBytes(e *ast.CallExpr) ref {
	pos, t, from := e.Pos(), l.typeOf(e), l.arrayOf(e.Pos(), l.sharedBytes(e))
	copied := l.newSlice(pos, types.NewSlice(from.elem), from.len, from.len)
	l.count(pos, from.len, func(i *ir.Value) { l.store(pos, l.element(l.arrayOf(pos, copied), i), l.element(from, i)) })
	return scalars(t, copied.leaves[:l.layout(t).Leaves]...)
}

// glance returns the value of e for a use that only reads it, and does so before the bytes that it may be made from can change.
func (l *lowerer) glance(e ast.Expr) ref {
	if conversion, ok := ast.Unparen(e).(*ast.CallExpr); ok && l.convertsBytes(conversion) {
		return l.sharedBytes(conversion)
	}
	return l.value(e)
}
