package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lets a kernel call a private package variable that never loses the function it starts with.

// initialFunction returns that function, or nil.
func (l *lowerer) initialFunction(pos token.Pos, v *types.Var) *callee {
	pkg := l.packages[v.Pkg()]
	if v.Exported() || l.isStandard(v.Pkg()) || pkg != l.pkg && !l.InModuleCache(pkg.Dir) {
		return nil
	}
	info := pkg.TypesInfo
	at := slices.IndexFunc(info.InitOrder, func(init *types.Initializer) bool { return len(init.Lhs) == 1 && init.Lhs[0] == v })
	if at < 0 || l.mayChange(pkg, v) {
		return nil
	}
	written := &frame{info: info, fn: &function{pkg: pkg, decl: &ast.FuncDecl{Name: ast.NewIdent(v.Name())}}}
	var c *callee
	if literal, ok := ast.Unparen(info.InitOrder[at].Rhs).(*ast.FuncLit); ok {
		written.fn.decl.Type, written.fn.decl.Body = literal.Type, literal.Body
		l.requireWellTyped(written.fn)
		written.fn.findChanges()
		c = &callee{literal: literal, expr: literal, frame: written}
	} else if id := functionName(info, info.InitOrder[at].Rhs); id != nil {
		c = &callee{fn: info.Uses[id].(*types.Func), expr: id, frame: written, typeArgs: slices.Collect(info.Instances[id].TypeArgs.Types())}
	}
	if c != nil && pkg == l.pkg {
		l.requireInitialValue(pos, v)
	}
	return c
}

// functionName returns the name in e, if e is a declared function and no method.
func functionName(info *types.Info, e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return functionName(info, e.X)
	case *ast.IndexListExpr:
		return functionName(info, e.X)
	case *ast.SelectorExpr:
		return functionName(info, e.Sel)
	case *ast.Ident:
		if fn, ok := info.Uses[e].(*types.Func); ok && fn.Signature().Recv() == nil {
			return e
		}
	}
	return nil
}

// mayChange reports whether any file of pkg, for any build or test, may assign v or take its address.
func (w *World) mayChange(pkg *packages.Package, v *types.Var) bool {
	if changes, known := w.changeable[v]; known {
		return changes
	}
	all := &function{pkg: pkg, changes: map[types.Object]int{}, changing: map[*ast.Ident]bool{}}
	for _, file := range pkg.Syntax {
		all.noteChanges(file)
	}
	entries, _ := os.ReadDir(pkg.Dir)
	w.changeable[v] = all.changes[v] > 0 || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		path := filepath.Join(pkg.Dir, entry.Name())
		return filepath.Ext(path) == ".go" && !generated.IsName(path) && !slices.Contains(pkg.GoFiles, path) && changesName(w.FileText(path), v.Name())
	})
	return w.changeable[v]
}

// changesName goes by the name alone, for a file that was not type-checked.
func changesName(source []byte, name string) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	named := func(e ast.Expr) bool { return types.ExprString(ast.Unparen(e)) == name }
	for n := range ast.Preorder(file) {
		assignment, _ := n.(*ast.AssignStmt)
		address, _ := n.(*ast.UnaryExpr)
		if assignment != nil && assignment.Tok == token.ASSIGN && slices.ContainsFunc(assignment.Lhs, named) ||
			address != nil && address.Op == token.AND && named(address.X) {
			return true
		}
	}
	return false
}

// requireInitialValue makes the host function fail if v has changed all the same.
// An assignment that is written later, in a function that the twin does not use, does not make the twin stale.
func (l *lowerer) requireInitialValue(pos token.Pos, v *types.Var) {
	if l.initialValues[v] == "" {
		l.initialValues[v] = l.goName("sinterInitial")
		l.Decls = append(l.Decls, fmt.Sprintf("var %s = %s", l.initialValues[v], v.Name()))
	}
	inKernel := l.position
	defer func() { l.position = inKernel }()
	l.block = l.prologue
	read := func(name string) *ir.Value { return l.leaves(pos, ref{typ: v.Type(), addr: l.Variable(name)})[0] }
	l.emit(&ir.Check{
		Cond:   l.Binary(ir.OpEq, read(v.Name()), read(l.initialValues[v])),
		Format: "sinter: " + v.Name() + " has been assigned, but this loop was compiled for its first value; run sinter gen",
		Pos:    l.userPos(pos),
	})
}
