package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (l *lowerer) switchStatement(s *ast.SwitchStmt) {
	l.statement(s.Init, "")
	tag := scalars(types.Typ[types.Bool], l.Bool(true))
	if s.Tag != nil {
		tag = l.value(s.Tag)
	}
	clauses := s.Body.List
	var run, test func(i int)
	run = func(i int) {
		body := clauses[i].(*ast.CaseClause).Body
		l.statements(body)
		if len(body) > 0 && isFallthrough(body[len(body)-1]) {
			run(i + 1)
		}
	}
	otherwise := func() {}
	test = func(i int) {
		if i == len(clauses) {
			otherwise()
			return
		}
		clause := clauses[i].(*ast.CaseClause)
		if clause.List == nil {
			otherwise = func() { run(i) }
			test(i + 1)
			return
		}
		l.branch(l.matchesAny(tag, clause.List), func() { run(i) }, func() { test(i + 1) })
	}
	test(0)
}

func isFallthrough(s ast.Stmt) bool {
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		return isFallthrough(labeled.Stmt)
	}
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// matchesAny compares tag with each case in turn, evaluating no more of them than Go does.
func (l *lowerer) matchesAny(tag ref, cases []ast.Expr) *ir.Value {
	pos, v := cases[0].Pos(), l.value(cases[0])
	var match *ir.Value
	if len(tag.leaves) == 1 && tag.leaves[0].IsTrue() && isBasic(v.typ, types.IsBoolean) {
		match = l.leaves(pos, v)[0]
	} else {
		match = l.equal(pos, tag, v)
	}
	if len(cases) == 1 {
		return match
	}
	return l.shortCircuit(pos, token.LOR, match, func() *ir.Value { return l.matchesAny(tag, cases[1:]) })
}
