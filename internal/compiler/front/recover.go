package front

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// callsRecover reports whether body does so itself. That works only in a function of its own.
func callsRecover(body *ast.BlockStmt) bool {
	return containsMatch(body, func(call *ast.CallExpr) bool { return types.ExprString(call.Fun) == "recover" })
}

// defersRecover reports whether f defers a function that is known to call recover, or defers anything and has a literal that does.
func (l *lowerer) defersRecover(f *frame) bool {
	return containsMatch(f.body, func(s *ast.DeferStmt) bool {
		if fn := typeutil.StaticCallee(f.info, s.Call); fn != nil {
			return l.functionOf(fn) != nil && callsRecover(l.functionOf(fn).decl.Body)
		}
		for n := range ast.Preorder(f.body) {
			if literal, ok := n.(*ast.FuncLit); ok && callsRecover(literal.Body) {
				return true
			}
		}
		return false
	})
}
