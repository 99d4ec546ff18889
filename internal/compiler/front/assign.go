package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (l *lowerer) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		values := l.values(spec.Values)
		for i, name := range spec.Names {
			obj := l.info.Defs[name]
			t := l.concrete(obj.Type())
			if values != nil {
				l.bind(obj, l.assignable(name.Pos(), values[i], t))
			} else {
				l.vars[obj] = l.newVariable(name.Pos(), t, name.Name)
			}
		}
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	// A kernel finds such a closure by its name.
	if l.parDepth > 0 && l.selfCallingClosure(s.Lhs[0]) != nil || l.accumulateLogical(s) {
		return
	}
	l.callsFirst(s.Lhs...)
	l.callsFirst(s.Rhs...)
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		l.assign(s.TokPos, s.Lhs, func() []ref { return l.values(s.Rhs) })
		return
	}
	// The assignment operators are declared in the same order as the plain ones.
	l.update(s, s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, func() ref { return l.value(s.Rhs[0]) })
}

func (l *lowerer) incDec(s *ast.IncDecStmt) {
	l.callsFirst(s.X)
	operator := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
	l.update(s, s.X, operator, func() ref { return l.constant(l.typeOf(s.X), constant.MakeInt64(1)) })
}

func (l *lowerer) update(s ast.Stmt, target ast.Expr, operator token.Token, operand func() ref) {
	switch {
	case l.isMapElement(target):
		l.verbatimStatement(s, "a map")
	case isBasic(l.typeOf(target), types.IsString):
		l.verbatimStatement(s, "joining strings")
	default:
		dst := l.operand(target)
		l.store(s.Pos(), dst, l.arithmetic(s.Pos(), operator, dst, operand()))
	}
}

func (l *lowerer) isMapElement(e ast.Expr) bool {
	index, ok := ast.Unparen(e).(*ast.IndexExpr)
	return ok && is[*types.Map](l.typeOf(index.X))
}

// assign declares or overwrites targets, of which some may be nil. Like Go, it evaluates every
// operand on both sides before it writes anything.
func (l *lowerer) assign(pos token.Pos, targets []ast.Expr, evaluate func() []ref) {
	values := evaluate()
	writes := make([]func(ref), len(targets))
	for i, target := range targets {
		writes[i] = l.destination(pos, target)
	}
	for i, write := range writes {
		if write != nil {
			write(values[i])
		}
	}
}

func (l *lowerer) destination(pos token.Pos, target ast.Expr) func(ref) {
	id, _ := ast.Unparen(target).(*ast.Ident)
	switch {
	case target == nil || id != nil && id.Name == "_":
		return nil
	case l.info.Defs[id] != nil:
		return func(v ref) { l.bind(l.info.Defs[id], l.assignable(pos, v, l.typeOf(id))) }
	case l.definesLate(l.info.Uses[id]):
		return func(v ref) { l.bind(l.info.Uses[id], l.assignable(pos, v, l.typeOf(id))) }
	case l.isMapElement(target):
		index := ast.Unparen(target).(*ast.IndexExpr)
		code := l.hostCode(index.Pos(), "a map")
		operands := l.values([]ast.Expr{index.X, index.Index})
		return func(v ref) {
			for i, operand := range append(operands, v) {
				code.value(operand)
				code.text([]string{"[", "] = ", ""}[i])
			}
			code.define()
		}
	}
	dst := l.operand(target)
	return func(v ref) { l.store(pos, dst, l.assignable(pos, v, dst.typ)) }
}

// definesLate reports whether assigning obj is as good as declaring it. It is not for a result that a return will read from memory.
func (l *lowerer) definesLate(obj types.Object) bool {
	return l.fn.definedLate[obj] && (l.results == nil || obj.(*types.Var).Kind() != types.ResultVar)
}

// accumulateLogical lowers "x = x && e" as "if x { x = e }", and likewise ||, which is the form in
// which a pass can see a reduction.
func (l *lowerer) accumulateLogical(s *ast.AssignStmt) bool {
	chain, ok := ast.Unparen(s.Rhs[0]).(*ast.BinaryExpr)
	if !ok || s.Tok != token.ASSIGN || len(s.Lhs) > 1 || chain.Op != token.LAND && chain.Op != token.LOR {
		return false
	}
	var rest []ast.Expr
	first := ast.Expr(chain)
	for link := chain; link != nil && link.Op == chain.Op; link, _ = ast.Unparen(first).(*ast.BinaryExpr) {
		first, rest = link.X, append(rest, link.Y)
	}
	slices.Reverse(rest)
	target := s.Lhs[0]
	calls := containsMatch(target, func(call *ast.CallExpr) bool { return l.info.Types[call.Fun].IsValue() })
	if l.parDepth == 0 || types.ExprString(first) != types.ExprString(target) || calls {
		return false
	}
	var remaining func(i int) *ir.Value
	remaining = func(i int) *ir.Value {
		if i == len(rest)-1 {
			return l.scalar(rest[i])
		}
		return l.shortCircuit(s.TokPos, chain.Op, l.scalar(rest[i]), func() *ir.Value { return remaining(i + 1) })
	}
	l.when(first, chain.Op == token.LAND, func() {
		l.assign(s.TokPos, s.Lhs, func() []ref { return []ref{scalars(l.typeOf(target), remaining(0))} })
	})
	return true
}
