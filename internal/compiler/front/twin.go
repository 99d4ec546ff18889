package front

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// twinLocals are the names that a twin's own code uses.
var twinLocals = []string{"ctx", "dev", "call", "err"}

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

	rt := l.Runtime()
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
if err = %[8]s; err != nil {
return
}
call, err := %[6]s.Begin(ctx, dev, &_sinterModule)
if err != nil {
return
}
defer call.End(&err)
%[7]s
return
}`, name, e.fn.Name(), receiver, strings.Join(params, ", "), strings.Join(append(results, "err error"), ", "), rt, run, l.freshnessCheck(e)))
}
