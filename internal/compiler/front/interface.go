package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file sees through interfaces. A value that compiled code puts in one stays known at compile time
// until it is stored. For any other, host code tests for the types whose method has par loops.

// boxed returns v as the interface t.
func (l *lowerer) boxed(pos token.Pos, v ref, t types.Type) ref {
	switch {
	case v.boxed != nil:
		return ref{typ: t, boxed: v.boxed}
	case types.IsInterface(v.typ) && l.parDepth > 0 && v.message != nil:
		return ref{typ: t, message: v.message}
	case types.IsInterface(v.typ):
		return l.toInterface(pos, v, t)
	case isHandle(v.typ):
		// Nothing follows what its methods do to its contents.
		v = l.materialised(pos, v)
	}
	return ref{typ: t, boxed: new(l.snapshot(pos, v))}
}

func (l *lowerer) toInterface(pos token.Pos, v ref, t types.Type) ref {
	code := l.hostCode(pos, "an interface value that is stored or chosen at run time")
	code.extent = headerOnly
	code.text("(" + l.typeText(pos, t) + ")(")
	code.value(v)
	code.text(")")
	return code.define(t)[0]
}

// hasType returns whether an interface that holds a dynamic passes the assertion to t.
func (l *lowerer) hasType(pos token.Pos, dynamic, t types.Type) *ir.Value {
	wanted, isInterface := t.Underlying().(*types.Interface)
	switch {
	case isNil(t):
		return l.Bool(false)
	case types.Identical(dynamic, t) || isInterface && types.Implements(dynamic, wanted):
		return l.Bool(true)
	case !hasStandIn(dynamic) && !hasStandIn(t) || !isInterface && l.layout(dynamic) != l.layout(t):
		return l.Bool(false)
	}
	// Only the generated Go knows which type a stand-in is.
	inKernel := l.position
	defer func() { l.position = inKernel }()
	l.block, l.parDepth, l.trying = l.prologue, 0, false
	code := l.hostCode(pos, "a question about a type")
	code.stmt.Silent = true
	code.text(l.Runtime() + ".Asserts[" + l.typeText(pos, dynamic) + ", " + l.typeText(pos, t) + "]()")
	return code.define(types.Typ[types.Bool])[0].leaves[0]
}

// isSeenThrough reports whether assertions on subject are settled here, and not by Go's own code.
func (l *lowerer) isSeenThrough(subject ref) bool {
	return subject.boxed != nil && (l.parDepth > 0 || l.trying || !hasStandIn(subject.boxed.typ))
}

// assertion lowers x.(T), with its second result if that is wanted.
func (l *lowerer) assertion(e *ast.TypeAssertExpr) []ref {
	pos, subject, t, results := e.Lparen, l.value(e.X), l.typeOf(e.Type), tupleTypes(l.typeOf(e))
	holds := l.Bool(false)
	if l.isSeenThrough(subject) {
		holds = l.hasType(pos, subject.boxed.typ, t)
	}
	switch {
	case !l.isSeenThrough(subject) || len(results) == 1 && !holds.IsTrue() && l.parDepth == 0:
		code := l.hostCode(pos, "a type assertion")
		code.extent = headerOnly
		code.value(subject)
		code.text(".(" + l.typeText(pos, t) + ")")
		return code.define(results...)
	case holds.IsTrue():
		return []ref{l.assignable(pos, *subject.boxed, t), scalars(types.Typ[types.Bool], holds)}[:len(results)]
	case !holds.IsFalse() && types.IsInterface(t):
		l.refuse(pos, "whether a type argument has these methods is not known at compile time", "list them in its constraint")
	case len(results) == 1:
		l.emit(&ir.Check{Cond: holds, Format: "interface conversion: the value is not a " + t.String(), Pos: l.userPos(pos)})
	}
	value := l.newVariable(pos, t, "")
	if !holds.IsFalse() {
		l.branch(holds, func() { l.store(pos, value, l.assignable(pos, *subject.boxed, t)) }, nil)
	}
	return []ref{l.snapshot(pos, value), scalars(types.Typ[types.Bool], holds)}[:len(results)]
}

// asksForMethods reports whether a par loop of fn asserts that a type argument has methods. A stand-in would have none to inline.
func (w *World) asksForMethods(fn *types.Func) bool {
	f := w.functionOf(fn)
	info := f.pkg.TypesInfo
	asks := func(e *ast.TypeAssertExpr) bool {
		conversion, ok := ast.Unparen(e.X).(*ast.CallExpr)
		return ok && e.Type != nil && info.Types[conversion.Fun].IsType() && mentions(info.TypeOf(conversion.Args[0]), isTypeParam) &&
			isPlainInterface(info.TypeOf(e.Type))
	}
	return containsMatch(f.decl.Body, func(loop *ast.RangeStmt) bool {
		return w.reachesPar(loop.X, info, map[*function]bool{}) && containsMatch(loop.Body, asks)
	})
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	l.statement(s.Init, "")
	var assertion ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		assertion = assign.Rhs[0]
	} else {
		assertion = s.Assign.(*ast.ExprStmt).X
	}
	if subject := l.value(assertion.(*ast.TypeAssertExpr).X); l.isSeenThrough(subject) {
		l.knownTypeSwitch(subject, s.Body.List, nil)
	} else if len(s.Body.List) > 0 {
		l.hostTypeSwitch(s, subject)
	}
}

func (l *lowerer) knownTypeSwitch(subject ref, clauses []ast.Stmt, otherwise *ast.CaseClause) {
	run := func(clause *ast.CaseClause) {
		if obj := l.info.Implicits[clause]; obj != nil {
			l.bind(obj, l.assignable(clause.Pos(), *subject.boxed, l.concrete(obj.Type())))
		}
		l.statements(clause.Body)
	}
	if len(clauses) == 0 {
		if otherwise != nil {
			run(otherwise)
		}
		return
	}
	clause, matches := clauses[0].(*ast.CaseClause), l.Bool(false)
	if clause.List == nil {
		otherwise = clause
	}
	for _, t := range clause.List {
		matches = l.Or(matches, l.hasType(t.Pos(), subject.boxed.typ, l.typeOf(t)))
	}
	l.branch(matches, func() { run(clause) }, func() { l.knownTypeSwitch(subject, clauses[1:], otherwise) })
}

// An implementation is a type that may be behind an interface's method, and its own method.
type implementation struct {
	typ    types.Type
	method *types.Func
}

// implementations lists those that pkg declares, if fn is an interface's method.
func (w *World) implementations(fn *types.Func, pkg *types.Package) []implementation {
	recv := fn.Signature().Recv()
	if recv == nil || !types.IsInterface(recv.Type()) || w.isStandard(pkg) {
		return nil
	}
	var found []implementation
	for _, t := range declaredTypes(pkg) {
		if types.Implements(t, recv.Type().Underlying().(*types.Interface)) {
			obj, _, _ := types.LookupFieldOrMethod(t, false, fn.Pkg(), fn.Name())
			if method, ok := obj.(*types.Func); ok && w.functionOf(method) != nil {
				found = append(found, implementation{t, method})
			}
		}
	}
	return found
}

// parallelImplementations lists the types that c's receiver may hold and whose method has par loops.
// It looks in the packages of the marked function, of the call and of the interface.
func (l *lowerer) parallelImplementations(c *callee) []types.Type {
	var found []types.Type
	packages := []*types.Package{l.pkg.Types, l.fn.pkg.Types, c.fn.Pkg()}
	for at, pkg := range packages {
		for _, i := range l.implementations(c.fn, pkg) {
			if slices.Index(packages, pkg) == at && l.canSpell(i.typ) && l.isParallel(i.method) && types.AssignableTo(i.typ, c.receiver.typ) {
				found = append(found, i.typ)
			}
		}
	}
	return found
}

// declaredTypes lists a package's types that can hold a value, and pointers to them.
func declaredTypes(pkg *types.Package) []types.Type {
	var all []types.Type
	for _, name := range pkg.Scope().Names() {
		obj, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if t, ok := obj.Type().(*types.Named); ok && t.TypeParams().Len() == 0 && !types.IsInterface(t) {
			all = append(all, t, types.NewPointer(t))
		}
	}
	return all
}

// dispatch lowers a call of an interface's method on the host.
func (l *lowerer) dispatch(e *ast.CallExpr, target ref, args []ref) []ref {
	pos, c := e.Lparen, target.callee
	candidates, resultTypes := l.parallelImplementations(c), tupleTypes(l.typeOf(e))
	if len(candidates) == 0 {
		return l.hostCall(e, "", target, args).define(resultTypes...)
	}
	l.trace.choose(c.fn, candidates)
	var results []ref
	for _, t := range resultTypes {
		results = append(results, l.newVariable(pos, t, ""))
	}
	keep := func(values []ref) {
		for i, v := range values {
			l.store(pos, results[i], v)
		}
	}
	var try func(candidates []types.Type)
	try = func(candidates []types.Type) {
		if len(candidates) == 0 {
			code := l.hostCall(e, "", target, args)
			code.stmt.Note = "the interface holds a type that is not one of those above"
			keep(code.define(resultTypes...))
			return
		}
		code := l.hostCode(pos, "a type assertion")
		code.extent, code.stmt.Silent = headerOnly, true
		code.value(*c.receiver)
		code.text(".(" + l.typeText(pos, candidates[0]) + ")")
		asserted := code.define(candidates[0], types.Typ[types.Bool])
		l.branch(asserted[1].leaves[0],
			func() { keep(l.invoke(e, l.method(c.expr, asserted[0], c.fn), args)) },
			func() { try(candidates[1:]) })
	}
	try(candidates)
	for i := range results {
		results[i] = l.snapshot(pos, results[i])
	}
	return results
}
