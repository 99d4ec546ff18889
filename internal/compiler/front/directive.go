package front

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
)

// Directive marks a function for compilation.
const Directive = "//sinter:compile"

// An entry is a function that gets a twin.
type entry struct {
	fn       *types.Func
	contract bool
}

func (l *lowerer) entries() []entry {
	var entries []entry
	for _, file := range l.pkg.Syntax {
		documents := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
				documents[fn.Doc] = fn
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if e, refused := l.directive(comment, documents[group]); refused.Cause != "" {
					refused.Pos = comment.Pos()
					l.report.Refuse(refused)
				} else if e.fn != nil && !slices.ContainsFunc(entries, func(known entry) bool { return known.fn == e.fn }) {
					entries = append(entries, e)
				}
			}
		}
	}
	l.refuseMarksInTests()
	return entries
}

// refuseMarksInTests explains why a function in a test file gets no twin: those files are not loaded.
func (l *lowerer) refuseMarksInTests() {
	files, _ := os.ReadDir(l.pkg.Dir)
	for _, entry := range files {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		// What is wrong with a file that cannot be read or parsed is for go test to say.
		path := filepath.Join(l.pkg.Dir, entry.Name())
		source, _ := os.ReadFile(path)
		if !bytes.Contains(source, []byte(Directive)) {
			continue
		}
		file, _ := parser.ParseFile(l.World.Fset, path, source, parser.ParseComments)
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.HasPrefix(comment.Text, Directive) {
					l.report.Refuse(diag.Refusal{Pos: comment.Pos(), Cause: "a function in a test file cannot have a twin yet", Advice: "move it to a file whose name does not end in _test.go"})
				}
			}
		}
	}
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
	}
	fn, _ := l.pkg.TypesInfo.Defs[decl.Name].(*types.Func)
	return entry{fn, len(words) == 2}, diag.Refusal{}
}
