package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// hostInlineBudget is the size of host function beyond which callees are compiled on their own.
	hostInlineBudget = 20_000
	// kernelInlineBudget is the size beyond which a par loop is left to plain Go.
	kernelInlineBudget = 40_000
	// smallHelperStatements is the length of the helpers without par loops that host code inlines,
	// so that they do not keep the loops around them from fusing.
	smallHelperStatements = 30
)

func (l *lowerer) tryInline(e *ast.CallExpr, c *callee, args []ref) (results []ref, ok bool) {
	body := l.bodyOf(c)
	if body == nil {
		return nil, false
	}
	switch {
	case l.parDepth > 0 && l.emitted-l.kernelStart > kernelInlineBudget:
		l.obstruct(tooLarge, e.Pos(), "it is too large once its calls are inlined", "split it into several loops")
	case l.parDepth > 0:
		return l.callInKernel(e, c, args), true
	case l.makesRows(c):
		return l.inline(e, c, args), true
	case l.fn.pkg.PkgPath == ir.ParPath && !l.trying:
		// The parts of an algorithm have no names outside their package, and their errors belong to the user's line.
		return l.inline(e, c, args), true
	case l.openCall(c, args) != nil || contains[*ast.DeferStmt](body) || callsRecover(body):
		return nil, false
	case l.isCompiled(c, args...):
		if l.emitted > hostInlineBudget {
			return nil, false
		}
		return l.inline(e, c, args), true
	}
	if l.notInlined[body] || statementsIn(body) > smallHelperStatements || c.literal == nil && l.Constrained(body.Pos()) ||
		contains[*ast.ForStmt](body) || contains[*ast.RangeStmt](body) || l.emitted > hostInlineBudget {
		return nil, false
	}
	var inlined ir.Block
	needsHost := true
	_, ok = l.attempt(func() {
		outside := l.position
		l.trying, l.avoidable = true, 0
		block := l.nested(func() { results = l.inline(e, c, args) })
		if needsHost = false; !outside.trying && slices.ContainsFunc(results, func(r ref) bool { return l.cannotBeStored(e.Lparen, r) }) {
			panic(alreadyRefused{})
		}
		l.position = outside
		inlined = append(block, l.nested(func() {
			for i := 0; i < len(results) && !outside.trying; i++ {
				results[i] = l.filled(e.Lparen, results[i])
			}
		})...)
	})
	*l.block, l.notInlined[body] = append(*l.block, inlined...), needsHost
	return results, ok
}

// openCall returns the innermost call around this one of the same function with the same types and known arguments, or nil.
// Where those differ, as when a quadrature integrates a quadrature, inlining comes to an end.
func (l *lowerer) openCall(c *callee, args []ref) *frame {
	body, key := l.bodyOf(c), ""
	for f := l.frame; f != nil; f = f.caller {
		if f.body != body {
			continue
		}
		if key == "" {
			key = l.specialisation(c, args)
		}
		if f.key == "" {
			f.key = l.specialisation(f.callee, f.args)
		}
		if len(key) > maxSpecialisation || key == f.key {
			return f
		}
	}
	return nil
}

func (l *lowerer) newFrame(c *callee, call token.Pos) (*frame, *types.Signature) {
	f := &frame{
		caller: l.frame, call: call, body: l.bodyOf(c), inKernel: l.parDepth > 0,
		vars: map[types.Object]ref{}, evaluated: map[ast.Expr][]ref{},
	}
	if c.literal != nil {
		f.fn, f.info, f.typeArgs, f.enclosing = c.frame.fn, c.frame.info, c.frame.typeArgs, c.frame
		return f, f.info.TypeOf(c.literal).(*types.Signature)
	}
	f.fn, l.trace.Lowered[c.fn.Origin()] = l.functionOf(c.fn), true
	l.requireWellTyped(f.fn)
	f.fn.findChanges()
	f.info, f.typeArgs = f.fn.pkg.TypesInfo, maps.Collect(c.bindings())
	return f, c.fn.Origin().Signature()
}

func (l *lowerer) inline(e *ast.CallExpr, c *callee, args []ref) []ref {
	f, sig := l.newFrame(c, e.Lparen)
	args = l.arguments(e, f.concrete(sig).(*types.Signature), args)
	l.frame = f
	defer func() {
		// A function with par loops that returns no pointer is taken to keep its sub-slices to itself.
		l.frame = f.caller
		l.sliced = l.sliced || f.sliced && (slices.ContainsFunc(tupleTypes(f.concrete(sig.Results())), func(t types.Type) bool { return !isFlat(t) }) || !l.leadsToPar(c))
	}()
	l.bindParameters(c, sig, args)
	declared := slices.Collect(sig.Results().Variables())
	if last := onlyReturn(f.body); last != nil && slices.ContainsFunc(declared, func(v *types.Var) bool { return v.Name() == "" || f.fn.definedLate[v] }) {
		return l.runToReturn(declared, last)
	}
	return l.runBody(sig, l.newResults(sig))
}

// runToReturn lowers a body whose only return is last. Its results stay known at compile time, as a returned closure must.
func (l *lowerer) runToReturn(declared []*types.Var, last *ast.ReturnStmt) []ref {
	for _, v := range declared {
		if v.Name() != "" {
			l.vars[v] = l.newVariable(v.Pos(), l.concrete(v.Type()), v.Name())
		}
	}
	l.statements(l.body.List[:len(l.body.List)-1])
	results := l.values(last.Results)
	for i, v := range declared {
		if last.Results == nil {
			results = append(results, l.snapshot(last.Pos(), l.vars[v]))
		}
		results[i] = l.assignable(last.Pos(), results[i], l.concrete(v.Type()))
		if last.Results != nil && l.fn.changes[v] > 0 && !l.fn.definedLate[v] {
			// A pointer to it may outlive the call.
			l.store(last.Pos(), l.vars[v], results[i])
			results[i] = l.snapshot(last.Pos(), l.vars[v])
		}
	}
	return results
}

func (l *lowerer) bindParameters(c *callee, sig *types.Signature, args []ref) {
	l.callee, l.args = c, args
	if c.receiver != nil {
		l.bind(sig.Recv(), *c.receiver)
	}
	for i, arg := range args {
		l.bind(sig.Params().At(i), arg)
	}
}

// onlyReturn returns the statement that ends body, if it is the one return there.
func onlyReturn(body *ast.BlockStmt) *ast.ReturnStmt {
	if len(body.List) == 0 || len(landings(body.List)) > 0 || contains[*ast.ReturnStmt](&ast.BlockStmt{List: body.List[:len(body.List)-1]}) {
		return nil
	}
	last, _ := body.List[len(body.List)-1].(*ast.ReturnStmt)
	return last
}

// arguments converts args to the parameters' types, gathering variadic ones into a slice.
func (l *lowerer) arguments(e *ast.CallExpr, sig *types.Signature, args []ref) []ref {
	pos, params := e.Lparen, sig.Params()
	args = slices.Clone(args)
	if last := params.Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() {
		t, n := params.At(last).Type(), l.Int(int64(len(args)-last))
		rest := scalars(t, l.Zero(ir.Pointer), n, n)
		if !n.Is(0) {
			rest = l.newSlice(pos, t, n, n)
		}
		for i, arg := range args[last:] {
			l.setPart(pos, &rest, int64(i), l.element(l.arrayOf(pos, rest.bare()), l.Int(int64(i))), arg)
		}
		args = append(args[:last], rest)
	}
	for i := range args {
		args[i] = l.assignable(pos, args[i], params.At(i).Type())
	}
	return args
}

func (l *lowerer) newResults(sig *types.Signature) []ref {
	var results []ref
	for v := range sig.Results().Variables() {
		results = append(results, l.newVariable(v.Pos(), l.concrete(v.Type()), v.Name()))
	}
	return results
}

// runBody lowers the frame's statements and returns what the result variables then hold.
func (l *lowerer) runBody(sig *types.Signature, results []ref) []ref {
	l.results = results
	for i, result := range results {
		l.vars[sig.Results().At(i)] = result
	}
	l.labeled(func(exit target) {
		l.exit = exit
		l.statements(l.body.List)
	})
	var values []ref
	for _, result := range results {
		result.text = ""
		values = append(values, l.snapshot(l.body.End(), result))
	}
	return values
}

// makesRows reports whether c is sinter.Make2, one of its kin, or something that they call. Inlining those lets a grid be a temporary.
func (l *lowerer) makesRows(c *callee) bool {
	if l.trying || c.fn == nil || c.fn.Pkg() == nil || c.fn.Pkg().Path() != ir.ModulePath {
		return false
	}
	return l.fn.pkg.PkgPath == ir.ModulePath || strings.HasPrefix(c.fn.Name(), "Make") && l.emitted <= hostInlineBudget
}
