package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Directive marks a function for compilation.
const Directive = "//sinter:compile"

// twinLocals are the names that a twin's own code uses.
var twinLocals = []string{"ctx", "dev", "call", "err"}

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
	return entries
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

// twin declares FOn, which brackets the compiled body of F with the start and end of a call.
func (l *lowerer) twin(e entry) {
	sig, pos, name := e.fn.Signature(), e.fn.Pos(), e.fn.Name()+"On"
	l.requireWellTyped(l.functionOf(e.fn))
	if sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 {
		l.refuse(pos, "a generic function cannot have a twin yet", "mark a function that calls it with concrete types")
	}
	clash := l.pkg.Types.Scope().Lookup(name)
	if sig.Recv() != nil {
		var path []int
		if clash, path, _ = types.LookupFieldOrMethod(sig.Recv().Type(), true, l.pkg.Types, name); len(path) > 1 {
			clash = nil
		}
	}
	if clash != nil {
		l.refuse(clash.Pos(), name+" is the name of "+e.fn.Name()+"'s twin", "rename one of them")
	}
	l.contract = e.contract
	body := l.outline(pos, &callee{fn: e.fn})

	rt := l.Import(ir.RuntimePath, "rt")
	taken := append([]string{"", "_", rt, body}, twinLocals...)
	declare := func(v *types.Var, text string) (local, declaration string) {
		if local = v.Name(); slices.Contains(taken, local) {
			local = l.goName("p")
		}
		return local, local + " " + text
	}
	receiver, args := "", []string{"call"}
	if recv := sig.Recv(); recv != nil {
		local, declaration := declare(recv, l.typeText(pos, recv.Type()))
		receiver, args = "("+declaration+") ", append(args, local)
	}
	params := []string{"ctx " + l.Import("context", "context") + ".Context", "dev *" + l.Import(ir.ModulePath, "sinter") + ".Device"}
	for i := range sig.Params().Len() {
		param := sig.Params().At(i)
		text := l.typeText(pos, param.Type())
		if sig.Variadic() && i == sig.Params().Len()-1 {
			text = "..." + strings.TrimPrefix(text, "[]")
		}
		local, declaration := declare(param, text)
		args, params = append(args, local), append(params, declaration)
	}
	var assigned, results []string
	for i := range sig.Results().Len() {
		result := sig.Results().At(i)
		if i == sig.Results().Len()-1 && types.Identical(result.Type(), types.Universe.Lookup("error").Type()) {
			assigned = append(assigned, "err")
			continue
		}
		local, declaration := declare(result, l.typeText(pos, result.Type()))
		assigned, results = append(assigned, local), append(results, declaration)
	}
	run := body + "(" + strings.Join(args, ", ") + ")"
	if len(assigned) > 0 {
		run = strings.Join(assigned, ", ") + " = " + run
	}
	l.Decls = append(l.Decls, fmt.Sprintf(`// %[1]s runs %[2]s on a device. What would panic in %[2]s is returned as an error.
func %[3]s%[1]s(%[4]s) (%[5]s) {
call, err := %[6]s.Begin(ctx, dev, &_sinterModule)
if err != nil {
return
}
defer call.End(&err)
%[7]s
return
}`, name, e.fn.Name(), receiver, strings.Join(params, ", "), strings.Join(append(results, "err error"), ", "), rt, run))
}
