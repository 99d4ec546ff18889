package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/diag"
)

var errorPosition = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// Problems returns what kept pkgs and their imports from loading. Type errors do not.
func (w *World) Problems(pkgs ...*packages.Package) []diag.Message {
	var problems []diag.Message
	packages.Visit(pkgs, nil, func(p *packages.Package) {
		for _, e := range p.Errors {
			m := diag.Message{Text: e.Msg}
			if match := errorPosition.FindStringSubmatch(e.Pos); match != nil {
				m.At.Line, _ = strconv.Atoi(match[2])
				m.At.Column, _ = strconv.Atoi(match[3])
				if m.At.Filename = match[1]; !filepath.IsAbs(match[1]) {
					m.At.Filename = filepath.Join(w.dir, match[1])
				}
			}
			if e.Kind != packages.TypeError {
				problems = append(problems, m)
			}
		}
	})
	return problems
}

// BrokenDeclarations returns the type errors that lie outside function bodies, in pkg and the user's code that it imports.
func (w *World) BrokenDeclarations(pkg *packages.Package) []types.Error {
	var broken []types.Error
	packages.Visit([]*packages.Package{pkg}, nil, func(p *packages.Package) {
		for _, e := range p.TypeErrors {
			if p.Module != nil && !e.Soft && !inFunctionBody(p, e.Pos) && w.MissingTwin(e.Msg) == "" {
				broken = append(broken, e)
			}
		}
	})
	return broken
}

func inFunctionBody(pkg *packages.Package, pos token.Pos) bool {
	return slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool {
		for n := range ast.Preorder(file) {
			if body, ok := n.(*ast.BlockStmt); ok && body.Pos() <= pos && pos < body.End() {
				return true
			}
		}
		return false
	})
}

var undefinedTwin = regexp.MustCompile(`^undefined: (?:\S+\.)?(\S+)On\b|\.([^\s.]+)On undefined \(`)

// MissingTwin returns the name of the marked function whose twin a type error is about, or "".
// No twin exists while packages are loaded.
func (w *World) MissingTwin(typeError string) string {
	match := undefinedTwin.FindStringSubmatch(typeError)
	if match == nil {
		return ""
	}
	for _, pkg := range w.packages {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == match[1]+match[2] && fn.Doc != nil &&
					slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, Directive) }) {
					return fn.Name.Name
				}
			}
		}
	}
	return ""
}
