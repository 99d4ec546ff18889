package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// An outline is a function that is compiled on its own, to be called from host code:
// an entry point, or a function that cannot be inlined because it recurses or defers.
type outline struct {
	*callee
	name     string
	contract bool
	pos      token.Pos
}

// outline returns the name of the host function for c, whose first argument is the call.
func (l *lowerer) outline(pos token.Pos, c *callee) string {
	key := fmt.Sprint(c.fn.FullName(), c.typeArgs, l.contract)
	if l.outlined[key] == "" {
		l.outlined[key] = l.goName("sinter") + c.fn.Name()
		l.queue = append(l.queue, outline{c, l.outlined[key], l.contract, pos})
	}
	return l.outlined[key]
}

func (l *lowerer) hostFunction(o outline) {
	l.position, l.emitted, l.contract = position{}, 0, o.contract
	frame, sig := l.newFrame(o.callee, token.NoPos)
	l.frame = frame
	f := &ir.Func{Name: displayName(o.fn), Pos: o.fn.Pos(), Contract: o.contract}
	params, results := []string{"_call *" + l.Runtime() + ".Call"}, []string{}
	goVariable := func(v *types.Var, list *[]string) ref {
		r := ref{typ: l.concrete(v.Type()), text: l.goName("p")}
		r.addr = l.Variable(r.text)
		*list = append(*list, r.text+" "+l.typeText(o.pos, r.typ))
		return r
	}
	f.Body = l.nested(func() {
		for _, param := range parameters(sig) {
			l.bind(param, l.takeOver(goVariable(param, &params)))
		}
		var returned []ref
		for result := range sig.Results().Variables() {
			returned = append(returned, goVariable(result, &results))
		}
		// Deferred code works on the real results. Otherwise they are ordinary variables until the end.
		if contains[*ast.DeferStmt](frame.body) {
			l.runBody(sig, returned)
			return
		}
		for i, result := range l.runBody(sig, l.newResults(sig)) {
			l.store(frame.body.End(), returned[i], result)
		}
	})
	f.Header = fmt.Sprintf("func %s(%s) (%s)", o.name, strings.Join(params, ", "), strings.Join(results, ", "))
	l.Funcs = append(l.Funcs, f)
}

func displayName(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if recv == nil {
		return fn.Name()
	}
	owner := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
	return strings.TrimPrefix(owner, "*") + "." + fn.Name()
}

// parameters lists the receiver, if there is one, and then the parameters.
func parameters(sig *types.Signature) []*types.Var {
	var all []*types.Var
	if sig.Recv() != nil {
		all = append(all, sig.Recv())
	}
	for param := range sig.Params().Variables() {
		all = append(all, param)
	}
	return all
}
