package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"
)

// A callee is a function known at compile time: a declared one, perhaps with its receiver, a literal,
// a par range, or the body of a loop that an iterator yields to.
type callee struct {
	fn       *types.Func
	typeArgs []types.Type
	receiver *ref
	// promoted is set when the receiver is the struct that embeds the method's own.
	promoted bool
	// unbound is set for a method expression, whose first argument is its receiver.
	unbound bool
	// plain gives the reason why it must run as plain Go, though it has par loops.
	plain   string
	literal *ast.FuncLit
	span    *[2]ref
	yield   func(args []ref) []ref
	// expr and frame are where it was written.
	expr  ast.Expr
	frame *frame
}

func (c *callee) name() string {
	if c.fn == nil {
		return "Func"
	}
	return c.fn.Name()
}

func (c *callee) pos() token.Pos {
	if c.fn == nil {
		return c.expr.Pos()
	}
	return c.fn.Pos()
}

// key is the same for two callees that run the same code on the same types.
func (c *callee) key(l *lowerer) string {
	var parts []string
	for _, t := range c.bindings() {
		parts = append(parts, l.typeKey(t))
	}
	return fmt.Sprint(c.pos(), parts)
}

// bindings yields the type parameters in scope in c's body, with their arguments.
func (c *callee) bindings() iter.Seq2[types.Type, types.Type] {
	return func(yield func(_, _ types.Type) bool) {
		switch {
		case c.literal != nil:
			declared, inFunction := c.frame.fn.pkg.TypesInfo.Defs[c.frame.fn.decl.Name].(*types.Func)
			if !inFunction {
				return
			}
			for _, param := range typeParameters(declared) {
				if !yield(param, c.frame.typeArgs[param]) {
					return
				}
			}
		case c.fn != nil:
			for i, param := range typeParameters(c.fn) {
				if i < len(c.typeArgs) && !yield(param, c.typeArgs[i]) {
					return
				}
			}
		}
	}
}

func typeParameters(fn *types.Func) []*types.TypeParam {
	sig := fn.Origin().Signature()
	return slices.Concat(slices.Collect(sig.RecvTypeParams().TypeParams()), slices.Collect(sig.TypeParams().TypeParams()))
}

// signature is that of a declared function or a literal, with concrete types and no receiver.
func (c *callee) signature() *types.Signature {
	if c.literal != nil {
		return c.frame.concrete(c.frame.info.TypeOf(c.literal)).(*types.Signature)
	}
	f := frame{typeArgs: map[types.Type]types.Type{}}
	for param, arg := range c.bindings() {
		f.typeArgs[param] = arg
	}
	return f.concrete(c.fn.Origin().Signature()).(*types.Signature)
}

// captures yields the variables from outside a literal that it uses, each once.
func (c *callee) captures() iter.Seq2[types.Object, ref] {
	return func(yield func(types.Object, ref) bool) {
		seen := map[types.Object]bool{}
		for n := range ast.Preorder(c.literal) {
			id, _ := n.(*ast.Ident)
			obj := c.frame.info.Uses[id]
			if r, ok := c.frame.variable(obj); ok && !seen[obj] {
				if seen[obj] = true; !yield(obj, r) {
					return
				}
			}
		}
	}
}

func (c *callee) isDynamic() bool {
	return c.receiver != nil && types.IsInterface(c.fn.Signature().Recv().Type())
}

// method returns the method of receiver that the source names with written, choosing it by the receiver's concrete type.
func (l *lowerer) method(e ast.Expr, receiver ref, written types.Object) ref {
	pos := e.Pos()
	if selector, ok := e.(*ast.SelectorExpr); ok {
		pos = selector.Sel.Pos()
	}
	if receiver.boxed != nil && !hasStandIn(receiver.boxed.typ) {
		receiver = *receiver.boxed
	}
	obj, path, _ := types.LookupFieldOrMethod(receiver.typ, true, written.Pkg(), written.Name())
	fn := obj.(*types.Func)
	if recv := fn.Origin().Signature().Recv(); isPointer(recv.Type()) {
		receiver = l.heldBy(pos, receiver, l.functionOf(fn), recv)
	}
	// Host code spells the call as it was written, because the embedded types may have no name here.
	whole := receiver
	for _, i := range path[:len(path)-1] {
		receiver = l.field(pos, receiver, i)
	}
	c := &callee{fn: fn, expr: e, frame: l.frame}
	if named := namedBehind(receiver.typ); named != nil {
		c.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	c.promoted = len(path) > 1 && !l.needsBody(c) && !types.IsInterface(receiver.typ) && l.canSpell(whole.typ) && l.canName(fn)
	switch wantsPointer := isPointer(fn.Signature().Recv().Type()); {
	case c.promoted && isVariableRef(whole) && !isPointer(whole.typ):
		receiver = scalars(types.NewPointer(whole.typ), whole.addr)
	case c.promoted:
		receiver = whole
	case wantsPointer && !isPointer(receiver.typ):
		receiver = addressOf(types.NewPointer(receiver.typ), receiver)
	case !wantsPointer && isPointer(receiver.typ):
		receiver = l.dereference(pos, receiver)
	}
	c.receiver = new(l.snapshot(pos, receiver))
	return ref{typ: l.typeOf(e), callee: c}
}

// needsBody reports whether a call of c here must be compiled, or else refused.
func (l *lowerer) needsBody(c *callee) bool {
	return l.parDepth > 0 || l.trying || l.leadsToPar(c)
}

// leadsToPar reports whether calling c may run a par loop.
func (l *lowerer) leadsToPar(c *callee) bool {
	switch {
	case c.plain != "":
		return false
	case c.span != nil || c.yield != nil:
		return true
	case c.literal != nil:
		for _, captured := range c.captures() {
			if l.carriesPar(captured) {
				return true
			}
		}
		if l.reachesPar(c.literal, c.frame.info, map[*function]bool{}) {
			return true
		}
	case l.isParallel(c.fn):
		return true
	case l.isStandard(c.fn.Pkg()):
		return false
	}
	// A generic function may reach one through a method of a type argument.
	for _, arg := range c.bindings() {
		if l.hasParallelMethod(arg) {
			return true
		}
	}
	return false
}

// carriesPar reports whether r is a function or an interface that is known to lead to a par loop.
func (l *lowerer) carriesPar(r ref) bool {
	return r.callee != nil && l.leadsToPar(r.callee) || r.boxed != nil && l.hasParallelMethod(r.boxed.typ)
}

func (w *World) hasParallelMethod(t types.Type) bool {
	for method := range types.NewMethodSet(t).Methods() {
		if w.isParallel(method.Obj().(*types.Func)) {
			return true
		}
	}
	return false
}

// bodyOf returns the statements of c, or nil if its source is not at hand.
func (l *lowerer) bodyOf(c *callee) *ast.BlockStmt {
	switch {
	case c.literal != nil:
		return c.literal.Body
	case c.fn == nil || c.promoted || c.unbound || c.plain != "" || isParLoop(c.fn):
		return nil
	}
	if f := l.functionOf(c.fn); f != nil {
		return f.decl.Body
	}
	return nil
}

// canCall reports whether generated code can spell a call of c.
func (l *lowerer) canCall(c *callee) bool {
	if c.literal != nil {
		return c.frame.fn.pkg == l.pkg
	}
	return l.canName(c.fn) && (c.receiver == nil || c.receiver.text != "" || l.canView(c.receiver.typ)) &&
		!slices.ContainsFunc(c.typeArgs, func(t types.Type) bool { return !l.canSpell(t) })
}

// isCompiled reports whether host code calls a compiled form of c, because the plain one would be serial or has no name here.
func (l *lowerer) isCompiled(c *callee, args ...ref) bool {
	if l.bodyOf(c) == nil || c.fn != nil && l.isStandard(c.fn.Pkg()) {
		return false
	}
	return l.leadsToPar(c) || slices.ContainsFunc(args, l.carriesPar) || !l.canCall(c)
}

// describeTypes spells types for the user, who knows a stand-in by its underlying type.
func describeTypes(list []types.Type) string {
	var names []string
	for _, t := range list {
		names = append(names, types.TypeString(withoutStandIns(t), func(*types.Package) string { return "" }))
	}
	return strings.Join(names, ", ")
}
