package front

import (
	"go/ast"
	"go/types"
)

func (l *lowerer) call(e *ast.CallExpr) []ref {
	if l.info.Types[e.Fun].IsBuiltin() {
		return l.builtin(e)
	}
	target, args := l.callOperands(e)
	return l.invoke(e, target, args)
}

func (l *lowerer) callOperands(e *ast.CallExpr) (target ref, args []ref) {
	l.callsFirst(e.Fun)
	l.callsFirst(e.Args...)
	target, args = l.value(e.Fun), l.values(e.Args)
	if c := target.callee; c != nil && c.unbound {
		receiver := l.assignable(e.Lparen, args[0], target.typ.Underlying().(*types.Signature).Params().At(0).Type())
		return l.method(e.Fun, receiver, c.fn), args[1:]
	}
	return target, args
}

func (l *lowerer) invoke(e *ast.CallExpr, target ref, args []ref) (results []ref) {
	if target.packageVariable != nil && l.parDepth > 0 {
		target = ref{typ: target.typ, callee: l.initialFunction(e.Pos(), target.packageVariable)}
	}
	if target.callee == nil {
		if c := l.selfCallingClosure(e.Fun); c != nil && (l.parDepth > 0 || l.leadsToPar(c)) {
			target.callee = c
		}
	}
	switch c := target.callee; {
	case c == nil || c.span != nil:
		return l.hostCall(e, "", target, args).define(tupleTypes(l.typeOf(e))...)
	case c.yield != nil:
		return c.yield(l.arguments(e, target.typ.Underlying().(*types.Signature), args))
	case c.isDynamic() && l.parDepth == 0 && !l.trying:
		return l.dispatch(e, target, args)
	}
	if results, ok := l.intrinsic(e, target.callee, args); ok {
		return results
	}
	l.compiledOrPlain(target.callee, args, func(c *callee) {
		var inlined bool
		if results, inlined = l.tryInline(e, c, args); !inlined {
			results = l.hostCall(e, "", ref{typ: target.typ, callee: c}, args).define(tupleTypes(l.typeOf(e))...)
		}
		for i, r := range results {
			if l.avoidable&privateName != 0 && l.parDepth == 0 && !l.trying && l.isForeign(r) && !l.carriesPar(r) {
				// If this fails it must fail now, while the call can still be left to plain Go.
				results[i] = l.materialised(e.Lparen, r)
			}
		}
	})
	return results
}

// compiledOrPlain runs lower for c. If c is another package's, and its host code cannot be spelled in this one, it runs it again for the plain c.
func (l *lowerer) compiledOrPlain(c *callee, args []ref, lower func(*callee)) {
	if c.fn == nil || c.fn.Pkg() == l.pkg.Types || l.parDepth > 0 || l.trying || !l.canCall(c) || !l.isCompiled(c, args...) {
		lower(c)
		return
	}
	key := c.key(l)
	if l.plain[key] == "" {
		l.plain[key] = l.unless(privateName, func() { lower(c) })
	}
	if plain := *c; l.plain[key] != "" {
		plain.plain = l.plain[key]
		lower(&plain)
	}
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
