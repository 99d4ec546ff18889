package program

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
)

// A Checker type-checks programs. It finds imports from the current folder, which must be in the checkout.
type Checker struct {
	Fset     *token.FileSet
	importer types.Importer
	library  *ast.File
}

// NewChecker returns a Checker.
func NewChecker() (*Checker, error) {
	fset := token.NewFileSet()
	library, err := parser.ParseFile(fset, "library.go", File(Library), parser.SkipObjectResolution)
	return &Checker{fset, importer.ForCompiler(fset, "gc", exportData), library}, err
}

func exportData(importPath string) (io.ReadCloser, error) {
	out, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", importPath).Output()
	if err != nil {
		return nil, fmt.Errorf("go list -export %s: %w", importPath, err)
	}
	return os.Open(string(bytes.TrimSpace(out)))
}

// A Checked program is its syntax and types.
type Checked struct {
	*ast.File
	*types.Info
	// Start is the position of the program's first byte.
	Start token.Pos
}

// Check returns the first error in a program's source.
func (c *Checker) Check(source string) (Checked, error) {
	text := File(source)
	file, err := parser.ParseFile(c.Fset, "program.go", text, parser.SkipObjectResolution)
	if err != nil {
		return Checked{}, err
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: c.importer}
	_, err = config.Check("generated", c.Fset, []*ast.File{c.library, file}, info)
	return Checked{file, info, file.FileStart + token.Pos(len(text)-len(source))}, err
}
