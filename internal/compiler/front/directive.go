package front

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/generated"
)

// Directive marks a function for compilation.
const Directive = "//sinter:compile"

// An entry is a function that gets a twin.
type entry struct {
	fn       *types.Func
	contract bool
	// isMain is set for func main, which gets MainHook instead.
	isMain bool
}

func (l *lowerer) entries() []entry {
	var entries []entry
	for _, file := range l.pkg.Syntax {
		// The other files of a test variant have their twins already.
		if l.pkg.ForTest != "" && !strings.HasSuffix(l.World.Fset.File(file.FileStart).Name(), "_test.go") {
			continue
		}
		documents := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
				documents[fn.Doc] = fn
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if e, refused := l.directive(comment, documents[group]); refused.Cause != "" && l.trace.Only == nil {
					refused.Pos = comment.Pos()
					l.report.Refuse(refused)
				} else if e.fn != nil && !slices.Contains(l.trace.Entries, e.fn) && (l.trace.Only == nil || l.trace.Only == e.fn) {
					entries, l.trace.Entries = append(entries, e), append(l.trace.Entries, e.fn)
				}
			}
		}
	}
	if main := l.DirectMain(l.pkg); main != nil && (l.trace.Only == nil || l.trace.Only == main) {
		entries, l.trace.Entries = append(entries, entry{fn: main, isMain: true}), append(l.trace.Entries, main)
	}
	if len(entries) > 0 && l.trace.Only == nil {
		l.refuseReservedNames()
	}
	return entries
}

// neededPredeclared are the names of Go's that generated code may use where the source does not.
var neededPredeclared = strings.Fields("nil true false error bool string float32 float64 int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr")

func (l *lowerer) refuseReservedNames() {
	scope := l.pkg.Types.Scope()
	for _, name := range scope.Names() {
		if strings.HasPrefix(name, generated.Plain.Prefix) {
			l.report.Refuse(diag.Refusal{Pos: scope.Lookup(name).Pos(), Cause: "names that start with " + generated.Plain.Prefix + " belong to generated code", Advice: "rename " + name})
		} else if slices.Contains(neededPredeclared, name) {
			l.report.Refuse(diag.Refusal{Pos: scope.Lookup(name).Pos(), Cause: "this hides Go's own " + name + ", which generated code needs", Advice: "rename it"})
		}
	}
}

// HasDirective reports whether a Go file has a comment that is a directive, or may be meant as one.
func HasDirective(source []byte) bool {
	if !bytes.Contains(source, []byte("sinter:")) {
		return false
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
		if tok == token.COMMENT && strings.HasPrefix(strings.TrimSpace(text[2:]), "sinter:") {
			return true
		}
	}
	return false
}

func (l *lowerer) directive(comment *ast.Comment, decl *ast.FuncDecl) (entry, diag.Refusal) {
	text, _, _ := strings.Cut(comment.Text[2:], "//")
	words := strings.Fields(text)
	switch spaced := strings.HasPrefix(text, " "); {
	case len(words) == 0 || !strings.HasPrefix(words[0], "sinter:") || spaced && (decl == nil || words[0] != Directive[2:] || len(words) > 2):
		return entry{}, diag.Refusal{}
	case spaced || words[0] != Directive[2:]:
		return entry{}, diag.Refusal{Cause: fmt.Sprintf("%q is not a directive", comment.Text), Advice: "write " + Directive + ", with no space"}
	case len(words) > 2 || len(words) == 2 && words[1] != "fma":
		return entry{}, diag.Refusal{Cause: fmt.Sprintf("unknown option %q", strings.Join(words[1:], " ")), Advice: "the only option is fma"}
	case decl == nil || decl.Body == nil:
		return entry{}, diag.Refusal{Cause: Directive + " marks no function", Advice: "put it directly above a function or method, with no blank line between"}
	case decl.Name.Name == "_" || decl.Name.Name == "init" && decl.Recv == nil:
		return entry{}, diag.Refusal{Cause: "a function named " + decl.Name.Name + " cannot have a twin", Advice: "move its body to a function that can be called"}
	}
	fn, _ := l.pkg.TypesInfo.Defs[decl.Name].(*types.Func)
	return entry{fn: fn, contract: len(words) == 2}, diag.Refusal{}
}
