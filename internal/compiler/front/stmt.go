package front

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A target is where a break, continue or return goes.
type target struct {
	label    *ir.Label
	parDepth int
	// keyword and name say which branch statements mean it.
	keyword token.Token
	name    string
	// before, if set, lowers what must precede the jump.
	before func()
}

func (l *lowerer) labeled(body func(target)) {
	t := target{label: &ir.Label{ID: l.NextID()}, parDepth: l.parDepth}
	l.emit(&ir.Labeled{Label: t.label, Body: l.nested(func() { body(t) })})
}

// leftBy lowers body so that keyword, alone or with the label name, goes to its end.
func (l *lowerer) leftBy(keyword token.Token, name string, body func()) {
	l.labeled(func(t target) {
		t.keyword, t.name = keyword, name
		f := l.frame
		f.targets = append(f.targets, t)
		defer func() { f.targets = f.targets[:len(f.targets)-1] }()
		body()
	})
}

func (l *lowerer) jump(pos token.Pos, what string, to target) {
	if body := l.rangeBody; body != nil && to.label.ID < body.end.label.ID && to.parDepth == l.parDepth {
		to = body.postpone(l, pos, to)
	}
	if to.parDepth != l.parDepth {
		l.refuse(pos, what+" would leave a par loop, whose other iterations may already be running",
			"use continue to skip an iteration, and a reduction such as found = found || cond to report what it found")
	}
	if to.before != nil {
		to.before()
	}
	l.emit(&ir.Break{Label: to.label})
}

func (l *lowerer) statements(list []ast.Stmt) {
	if all := landings(list); len(all) > 0 {
		l.withLandings(list, all)
	} else {
		l.inSequence(list)
	}
}

func (l *lowerer) inSequence(list []ast.Stmt) {
	for _, s := range list {
		l.collecting(func() { l.statement(s, "") })
	}
}

// statement lowers s, which carries the label name if that is not empty.
func (l *lowerer) statement(s ast.Stmt, name string) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.LabeledStmt:
		l.statement(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		l.callsFirst(s.X)
		l.takeEvaluated(ast.Unparen(s.X))
	case *ast.DeclStmt:
		l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		l.incDec(s)
	case *ast.IfStmt:
		l.ifStatement(s)
	case *ast.BranchStmt:
		l.leave(s.Pos(), s.Tok, cmp.Or(s.Label, &ast.Ident{}).Name)
	case *ast.ReturnStmt:
		for i, v := range l.values(s.Results) {
			l.store(s.Pos(), l.results[i], l.assignable(s.Pos(), v, l.results[i].typ))
		}
		l.jump(s.Pos(), "return", l.exit)
	case *ast.ForStmt:
		l.leftBy(token.BREAK, name, func() { l.forStatement(s, name) })
	case *ast.RangeStmt:
		l.leftBy(token.BREAK, name, func() { l.rangeStatement(s, name) })
	case *ast.SwitchStmt:
		l.leftBy(token.BREAK, name, func() { l.switchStatement(s) })
	case *ast.TypeSwitchStmt:
		l.leftBy(token.BREAK, name, func() { l.typeSwitch(s) })
	case *ast.SelectStmt:
		l.leftBy(token.BREAK, name, func() { l.selectStatement(s) })
	case *ast.DeferStmt:
		l.postponedCall("defer", s.Call)
	case *ast.GoStmt:
		l.postponedCall("go", s.Call)
	case *ast.SendStmt:
		l.callsFirst(s.Chan, s.Value)
		l.verbatimStatement(s, "a channel")
	}
}

func (l *lowerer) ifStatement(s *ast.IfStmt) {
	l.statement(s.Init, "")
	if s.Else == nil {
		l.when(s.Cond, true, func() { l.statements(s.Body.List) })
		return
	}
	l.branch(l.scalar(s.Cond), func() { l.statements(s.Body.List) }, func() { l.statement(s.Else, "") })
}

// when lowers then to run if cond has the wanted value. Nesting the parts of a && b keeps each
// comparison next to what it guards, where the search for reductions looks for it.
func (l *lowerer) when(cond ast.Expr, wanted bool, then func()) {
	joiner := map[bool]token.Token{true: token.LAND, false: token.LOR}[wanted]
	if both, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && both.Op == joiner {
		l.when(both.X, wanted, func() { l.when(both.Y, wanted, then) })
		return
	}
	test := l.scalar(cond)
	if !wanted {
		test = l.Not(test)
	}
	l.branch(test, then, nil)
}

// leave lowers a branch statement. The name of its label may be empty.
func (l *lowerer) leave(pos token.Pos, keyword token.Token, name string) {
	for _, t := range slices.Backward(l.targets) {
		if t.keyword == keyword && (name == "" || name == t.name) {
			l.jump(pos, keyword.String(), t)
			return
		}
	}
}
