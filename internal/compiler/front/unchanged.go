package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// This file proves from the source that a variable keeps the functions and interfaces that it is first given.

// holdsFunctions reports whether a function or an interface may be part of a t itself.
func holdsFunctions(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return holdsFunctions(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return holdsFunctions(field.Type()) })
	}
	return is[*types.Signature](t) || types.IsInterface(t)
}

// keepsContents reports whether nothing can replace those in a variable of f, or in what it leads to if it is a handle.
func (w *World) keepsContents(f *function, variable types.Object, assumed map[types.Object]bool) bool {
	if assumed[variable] {
		return true
	}
	t := variable.Type()
	if f == nil || f.typeError() != nil || types.IsInterface(t) || isPointer(t) && !is[*types.Struct](elem(t)) && !is[*types.Array](elem(t)) {
		return false
	}
	assumed[variable] = true
	keeps := true
	ast.PreorderStack(f.decl.Body, nil, func(n ast.Node, around []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && f.pkg.TypesInfo.Uses[id] == variable {
			keeps = keeps && w.leavesContents(f.pkg.TypesInfo, id, isHandle(t), around, assumed)
		}
		return keeps
	})
	return keeps
}

// handsOver reports whether variable is a local pointer through which f only reaches plain fields before it returns it, as a constructor does.
func (f *function) handsOver(variable types.Object) bool {
	info, only := f.pkg.TypesInfo, variable.(*types.Var).Kind() == types.LocalVar && isPointer(variable.Type())
	ast.PreorderStack(f.decl.Body, nil, func(n ast.Node, around []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && info.Uses[id] == variable {
			selector, _ := around[len(around)-1].(*ast.SelectorExpr)
			result, _ := around[len(around)-1].(*ast.ReturnStmt)
			only = only && (selector != nil && !holdsFunctions(info.TypeOf(selector)) || result != nil && len(result.Results) == 1 && result == onlyReturn(f.decl.Body))
		}
		return only
	})
	return only && !containsMatch(f.decl.Body, func(literal *ast.FuncLit) bool { return f.uses(literal, variable) })
}

// leavesContents judges one use of e, which is part of the memory in question or else a handle to it.
func (w *World) leavesContents(info *types.Info, e ast.Expr, handle bool, around []ast.Node, assumed map[types.Object]bool) bool {
	if !handle && !holdsFunctions(info.TypeOf(e)) {
		return true
	}
	outer := func(e ast.Expr, handle bool) bool {
		return w.leavesContents(info, e, handle, around[:len(around)-1], assumed)
	}
	switch parent := around[len(around)-1].(type) {
	case *ast.ParenExpr:
		return outer(parent, handle)
	case *ast.StarExpr:
		return outer(parent, false)
	case *ast.IndexExpr:
		if parent.X == e {
			return outer(parent, false)
		}
	case *ast.SelectorExpr:
		method, ok := info.Selections[parent].Obj().(*types.Func)
		if !ok {
			return outer(parent, false)
		}
		recv := method.Origin().Signature().Recv()
		return !isHandle(recv.Type()) || w.parameterKeepsContents(method, recv, assumed)
	case *ast.UnaryExpr:
		return !is[*types.Signature](info.TypeOf(e)) && !types.IsInterface(info.TypeOf(e)) && outer(parent, true)
	case *ast.SliceExpr:
		return false
	case *ast.AssignStmt:
		return !handle && !slices.Contains(parent.Lhs, e)
	case *ast.RangeStmt:
		return parent.X == e
	case *ast.BinaryExpr:
		return true
	case *ast.CallExpr:
		return !handle || w.argumentKeepsContents(info, parent, slices.Index(parent.Args, e), assumed)
	}
	return !handle
}

func (w *World) argumentKeepsContents(info *types.Info, call *ast.CallExpr, at int, assumed map[types.Object]bool) bool {
	switch fn := typeutil.Callee(info, call).(type) {
	case *types.Builtin:
		return fn.Name() == "len" || fn.Name() == "cap"
	case *types.Func:
		sig := fn.Origin().Signature()
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && info.Types[selector.X].IsType() {
			return false
		}
		if sig.Variadic() && at >= sig.Params().Len()-1 && !call.Ellipsis.IsValid() {
			return false
		}
		return isPrinter(fn) && sig.Variadic() && at == sig.Params().Len()-1 || w.parameterKeepsContents(fn, sig.Params().At(at), assumed)
	}
	return false
}

func (w *World) parameterKeepsContents(fn *types.Func, parameter *types.Var, assumed map[types.Object]bool) bool {
	f := w.functionOf(fn)
	return f != nil && !w.Constrained(fn.Pos()) && w.keepsContents(f, parameter, assumed)
}

// findLateDefinitions fills in f.definedLate.
func (f *function) findLateDefinitions() {
	f.definedLate, f.callsItself = map[types.Object]bool{}, map[types.Object]*ast.FuncLit{}
	info := f.pkg.TypesInfo
	for n := range ast.Preorder(f.decl) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			f.findLateResults(n.Type, n.Body)
		case *ast.FuncLit:
			f.findLateResults(n.Type, n.Body)
		case *ast.BlockStmt:
			for _, name := range declaredWithoutValue(n.List) {
				f.noteIfDefinedLate(info.Defs[name], n)
			}
		}
	}
}

func declaredWithoutValue(list []ast.Stmt) (names []*ast.Ident) {
	for _, s := range list {
		if s, ok := s.(*ast.DeclStmt); ok {
			for _, spec := range s.Decl.(*ast.GenDecl).Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && spec.Values == nil {
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}

func (f *function) findLateResults(header *ast.FuncType, body *ast.BlockStmt) {
	last := onlyReturn(body)
	if last == nil || header.Results == nil {
		return
	}
	var results []types.Object
	for _, field := range header.Results.List {
		for _, name := range field.Names {
			results = append(results, f.pkg.TypesInfo.Defs[name])
		}
	}
	// A return with operands assigns the results again, which a closure could see.
	if last.Results != nil && containsMatch(body, func(literal *ast.FuncLit) bool { return f.uses(literal, results...) }) {
		return
	}
	for _, result := range results {
		f.noteIfDefinedLate(result, body)
	}
}

func (f *function) noteIfDefinedLate(variable types.Object, scope *ast.BlockStmt) {
	if f.changes[variable] != 1 || !holdsFunctions(variable.Type()) || len(landings(scope.List)) > 0 {
		return
	}
	first := slices.IndexFunc(scope.List, func(s ast.Stmt) bool { return f.uses(s, variable) })
	s, ok := scope.List[first].(*ast.AssignStmt)
	if !ok || s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		return
	}
	mentioning := slices.DeleteFunc(slices.Concat(s.Lhs, s.Rhs), func(e ast.Expr) bool { return !f.uses(e, variable) })
	if id, ok := mentioning[0].(*ast.Ident); ok && len(mentioning) == 1 && f.changing[id] {
		f.definedLate[variable] = true
	} else if literal, isLiteral := s.Rhs[0].(*ast.FuncLit); ok && isLiteral && len(s.Lhs) == 1 && f.changing[id] && f.isOnlyCalled(variable, scope) {
		f.callsItself[variable] = literal
	}
}

func (f *function) uses(node ast.Node, variables ...types.Object) bool {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && f.pkg.TypesInfo.Uses[id] != nil && slices.Contains(variables, f.pkg.TypesInfo.Uses[id]) {
			return true
		}
	}
	return false
}
