package front

import (
	"go/ast"
	"go/types"
	"slices"
)

// A callee is a function known at compile time: a declared one, perhaps with its receiver, or a literal.
type callee struct {
	fn       *types.Func
	typeArgs []types.Type
	receiver *ref
	// promoted is set when the receiver is the struct that embeds the method's own.
	promoted bool
	literal  *ast.FuncLit
	// expr and frame are where it was written.
	expr  ast.Expr
	frame *frame
}

func (l *lowerer) call(e *ast.CallExpr) []ref {
	if l.info.Types[e.Fun].IsBuiltin() {
		return l.builtin(e)
	}
	target, args := l.callOperands(e)
	if c := target.callee; c != nil {
		if results, ok := l.intrinsic(e, c, args); ok {
			return results
		}
		if results, ok := l.tryInline(e, c, args); ok {
			return results
		}
	}
	code := l.hostCall(e, "", target, args)
	return code.define(tupleTypes(l.typeOf(e))...)
}

func tupleTypes(t types.Type) []types.Type {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	var all []types.Type
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

func (l *lowerer) callOperands(e *ast.CallExpr) (target ref, args []ref) {
	l.callsFirst(e.Fun)
	l.callsFirst(e.Args...)
	return l.value(e.Fun), l.values(e.Args)
}

// method lowers x.m, choosing the method by the concrete type of x.
func (l *lowerer) method(e *ast.SelectorExpr) ref {
	pos, receiver := e.Sel.Pos(), l.operand(e.X)
	written := l.info.Selections[e].Obj()
	obj, path, _ := types.LookupFieldOrMethod(receiver.typ, true, written.Pkg(), written.Name())
	fn := obj.(*types.Func)
	// Host code spells the call as it was written, because the embedded types may have no name here.
	whole := receiver
	for _, i := range path[:len(path)-1] {
		receiver = l.field(pos, receiver, i)
	}
	c := &callee{fn: fn, expr: e, frame: l.frame}
	owner := receiver.typ
	if isPointer(owner) {
		owner = elem(owner)
	}
	if named, ok := types.Unalias(owner).(*types.Named); ok {
		c.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	switch wantsPointer := isPointer(fn.Signature().Recv().Type()); {
	case len(path) > 1 && !l.needsBody(c) && whole.addr != nil && !isPointer(whole.typ):
		receiver = scalars(types.NewPointer(whole.typ), whole.addr)
	case len(path) > 1 && !l.needsBody(c):
		receiver = whole
	case wantsPointer && !isPointer(receiver.typ):
		receiver = scalars(types.NewPointer(receiver.typ), receiver.addr)
	case !wantsPointer && isPointer(receiver.typ):
		receiver = l.dereference(pos, receiver)
	}
	c.promoted = len(path) > 1 && !l.needsBody(c)
	c.receiver = new(l.snapshot(pos, receiver))
	return ref{typ: l.typeOf(e), callee: c}
}

// needsBody reports whether a call of c here must be compiled, or else refused.
func (l *lowerer) needsBody(c *callee) bool {
	return l.parDepth > 0 || l.trying || l.leadsToPar(c)
}

// leadsToPar reports whether calling c may run a par loop.
func (l *lowerer) leadsToPar(c *callee) bool {
	if c.literal != nil {
		return l.reachesPar(c.literal, c.frame.info, map[*function]bool{}) || l.capturesPar(c)
	}
	if l.isParallel(c.fn) {
		return true
	}
	// A generic function may reach one through a method of a type argument.
	for _, arg := range c.typeArgs {
		for method := range types.NewMethodSet(arg).Methods() {
			if l.functionOf(c.fn) != nil && l.functionOf(c.fn).pkg.Module != nil && l.isParallel(method.Obj().(*types.Func)) {
				return true
			}
		}
	}
	return false
}

func (l *lowerer) capturesPar(c *callee) bool {
	for n := range ast.Preorder(c.literal) {
		id, _ := n.(*ast.Ident)
		for f := c.frame; f != nil && id != nil; f = f.enclosing {
			if captured := f.vars[f.info.Uses[id]].callee; captured != nil && l.leadsToPar(captured) {
				return true
			}
		}
	}
	return false
}

// bodyOf returns the statements of c, or nil if its source is not at hand.
func (l *lowerer) bodyOf(c *callee) *ast.BlockStmt {
	if c.literal != nil {
		return c.literal.Body
	}
	if f := l.functionOf(c.fn); f != nil && !c.promoted && !isParLoop(c.fn) {
		return f.decl.Body
	}
	return nil
}
