package pass

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// asClosures is the part of WatchConflicts that has each routine run as a Go function, in plain Go's order.
func (u *unit) asClosures(sites *watchedSites) {
	name := func(label *ir.Label) string { return fmt.Sprint("_routine", label.ID) }
	call := func(label *ir.Label, args []*ir.Value) goCode {
		code := goText(name(label) + "(")
		for _, arg := range args {
			code = code.value(arg).text(", ")
		}
		return code.text(")")
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		if recur, ok := s.(*ir.Recur); ok {
			return call(recur.Label, recur.Args).at(s)
		}
		routine, ok := s.(*ir.Routine)
		if !ok {
			return ir.Block{s}
		}
		code := &ir.Go{Contained: true, Silent: true, Pos: routine.Pos}
		var params []string
		var firsts []*ir.Value
		var body ir.Block
		for _, param := range routine.Params {
			variable, t := u.Leaf(ir.OpVariable, ir.Pointer, fmt.Sprint("_argument", param.Leaf.ID)), param.Leaf.Type.String()
			if param.Leaf.Type == ir.Pointer {
				t = sites.Import("unsafe", "unsafe") + ".Pointer"
			}
			code.Defines, body = append(code.Defines, variable), append(body, &ir.Load{Result: param.Leaf, Addr: variable})
			params, firsts = append(params, variable.Name+" "+t), append(firsts, param.First)
		}
		head := fmt.Sprintf("var %[1]s func(%[2]s)\n%[1]s = func(%[2]s) {", name(routine.Label), strings.Join(params, ", "))
		code.Parts = goCode{{Text: head, Body: new(append(body, routine.Body...))}}.text("}\n").then(call(routine.Label, firsts))
		return ir.Block{code}
	})
}
