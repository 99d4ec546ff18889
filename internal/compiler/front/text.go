package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers what kernels do with strings, by inlining the functions that package par has for it.

func (l *lowerer) callInPar(pos token.Pos, name string, args ...ref) []ref {
	for pkg := range l.packages {
		if pkg.Path() == ir.ParPath {
			return l.inline(&ast.CallExpr{Lparen: pos}, &callee{fn: pkg.Scope().Lookup(name).(*types.Func)}, args)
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
