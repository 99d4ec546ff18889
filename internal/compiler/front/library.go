package front

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// This file says which parts of the standard library kernels may call. The rest is loaded
// without its bodies, which are most of the time that loading would take.

var wholePackages = []string{
	"cmp", "encoding/binary", "image", "image/color", "math", "math/bits", "math/cmplx", "math/rand/v2", "slices", "sort", "unicode/utf8",
}

var affixFunctions = []string{"HasPrefix", "HasSuffix", "TrimPrefix", "TrimSuffix", "CutPrefix", "CutSuffix"}

// chosenFunctions lists them by package, a method after its receiver's type.
var chosenFunctions = map[string][]string{
	"bytes":                slices.Concat(affixFunctions, []string{"Equal"}),
	"strings":              affixFunctions,
	"internal/stringslite": affixFunctions,
	"time": {
		"Duration.Nanoseconds", "Duration.Microseconds", "Duration.Milliseconds", "Duration.Seconds", "Duration.Minutes", "Duration.Hours",
		"Duration.Truncate", "Duration.Round", "Duration.Abs", "lessThanHalf",
	},
}

// abridgedPackage returns the path of the standard package that file is in, unless that is loaded whole.
func (env environment) abridgedPackage(file string) (path string, ok bool) {
	rest, standard := strings.CutPrefix(file, env.library)
	path = filepath.ToSlash(filepath.Dir(rest))
	return path, standard && !slices.Contains(wholePackages, path)
}

func parseAbridged(fset *token.FileSet, name string, src []byte, chosen []string) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && (chosen == nil || !slices.Contains(chosen, declaredName(fn))) {
				fn.Body = nil
			}
		}
	}
	return file, err
}

func declaredName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	return types.ExprString(fn.Recv.List[0].Type) + "." + fn.Name.Name
}

// whyNoBody gives the reason why a kernel cannot have the source of fn.
func (w *World) whyNoBody(fn *types.Func) string {
	if fn != nil && fn.Pkg() != nil && w.isStandard(fn.Pkg()) && !slices.Contains(wholePackages, fn.Pkg().Path()) {
		return "it is not among the parts of the standard library that Sinter compiles"
	}
	return "it is not written in Go"
}
