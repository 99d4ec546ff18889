package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers the calls inside a par loop. One of a function that turns out to call itself becomes a routine.

// maxDepth is more calls than fit in the largest stack that Go allows, so only an endless recursion reaches it.
const maxDepth = 1 << 27

func (l *lowerer) callInKernel(e *ast.CallExpr, c *callee, args []ref) []ref {
	body := l.bodyOf(c)
	if l.recursive[body] {
		l.routineCall(e, c, l.arguments(e, c.signature(), args))
		return nil
	}
	if open := l.openCall(c, args); open != nil && c.signature().Results().Len() > 0 {
		l.refuse(e.Pos(), "a recursive call inside a par loop cannot return a result",
			"have it store or accumulate the result through an argument, or write it as a loop with a stack in a local array")
	} else if open != nil && open.inKernel {
		l.recursive[body] = true
		l.obstruct(newRecursion, e.Pos(), "it recurses", "")
	}
	return l.inline(e, c, args)
}

func (l *lowerer) routineCall(e *ast.CallExpr, c *callee, args []ref) {
	routine := &ir.Routine{Label: &ir.Label{ID: l.NextID()}, Params: []ir.Param{{Leaf: l.Result(ir.Int), First: l.Int(0)}}, Pos: l.userPos(e.Lparen)}
	var own []ref
	for _, operand := range append([]ref{{callee: c}}, args...) {
		own = append(own, l.rebound(operand, new(strings.Builder), func(part ref) ref { return l.passTo(routine, e.Lparen, part) }))
	}
	if open := l.openCall(c, args); open != nil && open.inKernel {
		l.recur(e.Pos(), open, routine.Params[1:], l.specialisation(c, args))
		return
	}
	routine.Body = l.nested(func() {
		f, sig := l.newFrame(own[0].callee, e.Lparen)
		f.routine, f.key, l.frame = routine, l.specialisation(c, args), f
		defer func() { l.frame = f.caller }()
		l.bindParameters(own[0].callee, sig, own[1:])
		l.runBody(sig, nil)
	})
	l.emit(routine)
}

func (l *lowerer) recur(pos token.Pos, open *frame, passed []ir.Param, key string) {
	if open.routine == nil || key != open.key || len(passed) != len(open.routine.Params)-1 {
		l.refuse(pos, "this recursion builds a new function value for each call, so its depth would have to be known at compile time",
			"pass the same function down, and the numbers that differ as arguments")
	}
	depth := open.routine.Params[0].Leaf
	l.check(pos, l.Binary(ir.OpLt, depth, l.Int(maxDepth)), "stack overflow: the recursion is %d calls deep, and seems to have no end", depth)
	call := &ir.Recur{Label: open.routine.Label, Args: []*ir.Value{l.Add(depth, l.Int(1))}, Pos: l.userPos(pos)}
	for _, param := range passed {
		call.Args = append(call.Args, param.First)
	}
	l.emit(call)
}

// passTo adds the parameters that carry a run-time part of an argument, and returns the part as the routine sees it.
func (l *lowerer) passTo(routine *ir.Routine, pos token.Pos, part ref) ref {
	pass := func(first, extent *ir.Value) *ir.Value {
		routine.Params = append(routine.Params, ir.Param{Leaf: l.Result(first.Type), First: first, Extent: extent})
		return routine.Params[len(routine.Params)-1].Leaf
	}
	if part.isKnown() {
		return part
	}
	t := l.layout(types.Default(part.typ))
	if isVariableRef(part) || t.Leaves > maxLeaves && part.addr != nil {
		return ref{typ: part.typ, addr: pass(part.addr, nil), frozen: part.frozen}
	}
	given, own := l.leaves(pos, part), scalars(part.typ)
	l.eachLeaf(t, l.Result(ir.Pointer), func(_ *ir.Type, addr *ir.Value) {
		var extent *ir.Value
		if addr.Op == ir.OpField && addr.Field() == 0 && (addr.Mem == ir.SliceHeader || addr.Mem == ir.StringHeader) {
			extent = given[len(addr.Mem.Fields)-1]
		}
		own.leaves, given = append(own.leaves, pass(given[0], extent)), given[1:]
	})
	return own
}

// selfCallingClosure returns the literal that e names, if that calls itself and all that it captures is in sight. Otherwise it returns nil.
func (l *lowerer) selfCallingClosure(e ast.Expr) *callee {
	id, _ := ast.Unparen(e).(*ast.Ident)
	variable, home := l.info.Uses[id], l.frame
	literal := l.fn.callsItself[variable]
	for literal != nil && home != nil && home.vars[variable].typ == nil {
		home = home.enclosing
	}
	if literal == nil || home == nil {
		return nil
	}
	for n := range ast.Preorder(literal) {
		id, _ := n.(*ast.Ident)
		if v, ok := l.info.Uses[id].(*types.Var); ok && !v.IsField() && l.fn.decl.Pos() <= v.Pos() && v.Pos() < literal.Pos() {
			if _, visible := home.variable(v); !visible {
				return nil
			}
		}
	}
	return &callee{literal: literal, expr: literal, frame: home}
}

// isOnlyCalled reports whether scope does nothing with a variable but assign it once and call it.
func (f *function) isOnlyCalled(variable types.Object, scope *ast.BlockStmt) bool {
	others := 0
	for n := range ast.Preorder(scope) {
		if id, ok := n.(*ast.Ident); ok && f.pkg.TypesInfo.Uses[id] == variable {
			others++
		} else if call, ok := n.(*ast.CallExpr); ok {
			if id, ok := call.Fun.(*ast.Ident); ok && f.pkg.TypesInfo.Uses[id] == variable {
				others--
			}
		}
	}
	return others == 1
}
