package library

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryExportedFunctionIsCalledInAParLoop(t *testing.T) {
	called := map[string]bool{}
	for _, file := range parsePackage(t, ".") {
		for node := range ast.Preorder(file) {
			loop, ok := node.(*ast.RangeStmt)
			if !ok || !strings.HasPrefix(types.ExprString(loop.X), "par.N(") {
				continue
			}
			for inner := range ast.Preorder(loop.Body) {
				if call, ok := inner.(*ast.CallExpr); ok {
					called[types.ExprString(call.Fun)] = true
				}
			}
		}
	}
	for _, path := range []string{"math", "math/bits", "math/cmplx"} {
		for _, file := range parsePackage(t, path) {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.IsExported() && !called[file.Name.Name+"."+fn.Name.Name] {
					t.Errorf("no par loop calls %s.%s", path, fn.Name)
				}
			}
		}
	}
}

// parsePackage leaves out tests and generated files.
func parsePackage(t *testing.T, path string) []*ast.File {
	t.Helper()
	pkg, err := build.Import(path, ".", 0)
	if err != nil {
		t.Fatal(err)
	}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		if strings.HasPrefix(name, "sinter_") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}
