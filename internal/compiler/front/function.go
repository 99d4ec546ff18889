package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A function is a declaration with a body, and facts about it that do not depend on the caller.
type function struct {
	decl *ast.FuncDecl
	pkg  *packages.Package
	// changes counts the places where a variable is assigned or has its address taken,
	// and changing holds the identifiers at those places.
	changes  map[types.Object]int
	changing map[*ast.Ident]bool
	// definedLate holds the variables that are declared without a value, and given their only one before any other use.
	definedLate map[types.Object]bool
	// callsItself gives the literal of those that would be, if it did not mention them, and that are only ever called.
	callsItself map[types.Object]*ast.FuncLit
	parallel    *bool
}

// functionOf returns the source of fn, or nil if there is none to inline.
func (w *World) functionOf(fn *types.Func) *function {
	if pkg := w.packages[fn.Pkg()]; pkg != nil && !w.indexed[fn.Pkg()] {
		w.indexed[fn.Pkg()] = true
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
					if obj, ok := pkg.TypesInfo.Defs[decl.Name].(*types.Func); ok {
						w.functions[obj] = &function{decl: decl, pkg: pkg}
					}
				}
			}
		}
	}
	return w.functions[fn.Origin()]
}

// typeError returns the first in f, or nil.
func (f *function) typeError() *types.Error {
	for _, e := range f.pkg.TypeErrors {
		if f.decl.Pos() <= e.Pos && e.Pos < f.decl.End() {
			return &e
		}
	}
	return nil
}

func isParLoop(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Pkg() != nil && fn.Pkg().Path() == ir.ParPath && (fn.Name() == "N" || fn.Name() == "Range")
}

// isParallel reports whether fn has a par loop, or mentions a function that does, at any remove.
func (w *World) isParallel(fn *types.Func) bool {
	f := w.functionOf(fn)
	if f == nil || isParLoop(fn) {
		return isParLoop(fn)
	}
	if f.parallel == nil {
		f.parallel = new(w.reachesPar(f.decl.Body, f.pkg.TypesInfo, map[*function]bool{f: true}))
	}
	return *f.parallel
}

func (w *World) reachesPar(node ast.Node, info *types.Info, seen map[*function]bool) bool {
	for n := range ast.Preorder(node) {
		id, _ := n.(*ast.Ident)
		if fn, ok := info.Uses[id].(*types.Func); ok && w.mayBeParallel(fn, seen) {
			return true
		}
	}
	return false
}

func (w *World) mayBeParallel(fn *types.Func, seen map[*function]bool) bool {
	switch f := w.functionOf(fn); {
	case isParLoop(fn), isAlgorithm(fn):
		return true
	case f == nil:
		return slices.ContainsFunc(w.implementations(fn, fn.Pkg()), func(i implementation) bool { return w.mayBeParallel(i.method, seen) })
	case f.parallel != nil:
		return *f.parallel
	case !seen[f]:
		seen[f] = true
		return w.reachesPar(f.decl.Body, f.pkg.TypesInfo, seen)
	}
	return false
}

// contains reports whether body has a node of type N outside its function literals.
func contains[N ast.Node](body ast.Node) bool {
	return containsMatch(body, func(N) bool { return true })
}

func containsMatch[N ast.Node](body ast.Node, match func(N) bool) bool {
	found := false
	ast.Inspect(body, func(n ast.Node) bool {
		node, ok := n.(N)
		_, nested := n.(*ast.FuncLit)
		found = found || ok && match(node)
		return !nested && !found
	})
	return found
}

// findChanges fills in f.changes, f.changing and f.definedLate.
func (f *function) findChanges() {
	if f.changes != nil {
		return
	}
	f.changes, f.changing = map[types.Object]int{}, map[*ast.Ident]bool{}
	f.noteChanges(f.decl.Body)
	f.findLateDefinitions()
}

func (f *function) noteChanges(code ast.Node) {
	info := f.pkg.TypesInfo
	for n := range ast.Preorder(code) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				f.change(target)
			}
		case *ast.IncDecStmt:
			f.change(n.X)
		case *ast.RangeStmt:
			f.change(n.Key)
			f.change(n.Value)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				f.change(n.X)
			}
		case *ast.SliceExpr:
			if mayBeArray(info.TypeOf(n.X)) {
				f.change(n.X)
			}
		case *ast.SelectorExpr:
			if sel := info.Selections[n]; sel != nil && sel.Kind() == types.MethodVal && !isPointer(sel.Recv()) {
				if isPointer(sel.Obj().(*types.Func).Signature().Recv().Type()) {
					f.change(n.X)
				}
			}
		}
	}
}

// change records that the variable which e is part of, if any, may change.
func (f *function) change(e ast.Expr) {
	info := f.pkg.TypesInfo
	switch e := e.(type) {
	case *ast.Ident:
		if obj := info.Uses[e]; obj != nil {
			f.changes[obj]++
			f.changing[e] = true
		}
	case *ast.ParenExpr:
		f.change(e.X)
	case *ast.SelectorExpr:
		if sel := info.Selections[e]; sel != nil && !isPointer(sel.Recv()) {
			f.change(e.X)
		}
	case *ast.IndexExpr:
		if mayBeArray(info.TypeOf(e.X)) {
			f.change(e.X)
		}
	}
}

func mayBeArray(t types.Type) bool {
	if t == nil {
		return false
	}
	_, generic := types.Unalias(t).(*types.TypeParam)
	return generic || is[*types.Array](t)
}
