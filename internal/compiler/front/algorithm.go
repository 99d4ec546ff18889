package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file puts package par's own parallel forms of Scan, Sort and SortPairs in place of the plain ones.

// algorithms names the function that is inlined for each: on the host, and inside a par loop.
var algorithms = map[string]struct{ onHost, inKernel string }{
	"Scan":      {"scanInParallel", "Scan"},
	"Sort":      {"sortInParallel", "sortSerially"},
	"SortPairs": {"sortPairsInParallel", "sortPairsSerially"},
}

// publicName returns the name by which the user knows a function of a library.
func publicName(inlined string) string {
	for name, forms := range algorithms {
		if inlined == forms.onHost || inlined == forms.inKernel {
			return name
		}
	}
	return inlined
}

func isInPar(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == ir.ParPath
}

func isAlgorithm(fn *types.Func) bool {
	return isInPar(fn) && algorithms[fn.Name()].onHost != ""
}

func (l *lowerer) algorithm(e *ast.CallExpr, c *callee, args []ref) []ref {
	forms, stringKeys := algorithms[c.fn.Name()], isBasic(c.typeArgs[0], types.IsString)
	name := forms.onHost
	switch {
	case l.parDepth > 0 && stringKeys:
		l.refuse(e.Pos(), "strings cannot be sorted inside a par loop", "sort them before the loop, or sort numbers that stand for them")
	case l.parDepth > 0:
		name = forms.inKernel
	case stringKeys || l.fn.pkg.PkgPath == ir.ParPath:
		return l.plainAlgorithm(e, c, args)
	}
	return l.inline(e, &callee{fn: c.fn.Pkg().Scope().Lookup(name).(*types.Func), typeArgs: c.typeArgs}, args)
}

// plainAlgorithm calls c itself. It does so on types with no names, because the user's may be private to another package.
func (l *lowerer) plainAlgorithm(e *ast.CallExpr, c *callee, args []ref) []ref {
	unnamed := func(t types.Type) types.Type {
		if is[*types.Basic](t) {
			return t.Underlying()
		}
		return l.mirror(l.layout(t))
	}
	plain := &callee{fn: c.fn, expr: c.expr, frame: c.frame}
	for _, t := range c.typeArgs {
		plain.typeArgs = append(plain.typeArgs, unnamed(t))
	}
	var operands []ref
	for i, arg := range args {
		t := c.typeArgs[min(i, len(c.typeArgs)-1)]
		header := l.leaves(e.Pos(), l.assignable(e.Pos(), arg, types.NewSlice(t)))
		operands = append(operands, scalars(types.NewSlice(unnamed(t)), header[0], header[1], header[1]))
	}
	code := l.hostCall(e, "", ref{callee: plain}, operands)
	if l.fn.pkg.PkgPath == ir.ParPath {
		code.stmt.Callee = "par." + c.fn.Name() + ", only if its arguments overlap or one is too short,"
	}
	if c.fn.Signature().Results().Len() == 0 {
		return code.define()
	}
	return []ref{l.assignable(e.Pos(), code.define(plain.typeArgs[0])[0], c.typeArgs[0])}
}

// parIntrinsic lowers the questions that those functions ask, or returns nil.
func (l *lowerer) parIntrinsic(pos token.Pos, name string, args []ref) *ir.Value {
	switch name {
	case "onGPU":
		code := l.hostCode(pos, "a question about the device")
		code.stmt.Silent = true
		code.text("_call.OnGPU()")
		return code.define(types.Typ[types.Bool])[0].leaves[0]
	case "sameStart":
		return l.sameStart(l.arrayOf(pos, args[0]), l.arrayOf(pos, args[1]))
	case "overlap":
		return l.overlap(l.arrayOf(pos, args[0]), l.arrayOf(pos, args[1]))
	}
	return nil
}
