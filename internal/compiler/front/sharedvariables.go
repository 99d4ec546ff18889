package front

import (
	"go/ast"
	"go/token"
	"go/version"
)

// Before Go 1.22 a loop's iterations shared its variables, and a file or module may still ask for that.

// sharesVariables reports whether loop does so, and has something that could tell.
func (l *lowerer) sharesVariables(loop ast.Node) bool {
	old := false
	for file, language := range l.info.FileVersions {
		old = old || file.FileStart <= loop.Pos() && loop.Pos() < file.FileEnd && language != "" && version.Compare(language, "go1.22") < 0
	}
	if !old {
		return false
	}
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return true
		case *ast.SliceExpr:
			if mayBeArray(l.info.TypeOf(n.X)) {
				return true
			}
		case ast.Expr:
			if id, ok := rootOf(variableOperand(n, l.info)).(*ast.Ident); ok && l.fn.changing[id] && isDeclaredIn(loop, l.info.Uses[id]) {
				return true
			}
		}
	}
	return false
}

// rootOf returns what e is a field or an element of.
func rootOf(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	default:
		return e
	}
}

// sharedRangeVariables declares those of s ahead of it, and returns them, if its iterations share them.
func (l *lowerer) sharedRangeVariables(s *ast.RangeStmt) (shared []ref) {
	if s.Tok != token.DEFINE || !l.sharesVariables(s) {
		return nil
	}
	for _, e := range []ast.Expr{s.Key, s.Value} {
		var variable ref
		if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
			variable = l.newVariable(id.Pos(), l.typeOf(id), id.Name)
			l.vars[l.info.Defs[id]] = variable
		}
		shared = append(shared, variable)
	}
	return shared
}
