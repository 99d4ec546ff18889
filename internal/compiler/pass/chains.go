package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// maxNesting is how deep a chain of branches may go. Each level looks at all that it holds, and
// indents it, so time and output grow with the square of the depth.
const maxNesting = 64

// splitChains cuts a long chain of else-ifs, such as a big switch makes, into pieces that follow one another.
//
//	if a { x } else if b { y } else { rest }    =>    var on; if a { x } else if b { y } else { on = true }; if on { rest }
func splitChains(u *unit) { u.fn.Body = u.splitChainsIn(u.fn.Body) }

func (u *unit) splitChainsIn(block ir.Block) ir.Block {
	var out ir.Block
	for _, s := range block {
		for chain := (ir.Block{s}); ; {
			rest, on := u.cutChain(chain)
			if on == nil {
				break
			}
			get, reached := u.read(ir.Place{Var: on}, ir.Bool)
			out = append(out, &ir.Decl{Var: on}, s, get)
			s, chain = &ir.If{Cond: reached, Then: rest}, rest
		}
		out = append(out, s)
	}
	for _, s := range out {
		for _, nested := range s.Blocks() {
			*nested = u.splitChainsIn(*nested)
		}
	}
	return out
}

// cutChain takes off what lies too deep in the chain that ends block, and sets the variable on in its place.
// That is nil if the chain is short, or if the rest may need something that the tests before it define.
func (u *unit) cutChain(block ir.Block) (rest ir.Block, on *ir.Var) {
	var last *ir.If
	var tests ir.Block
	rest = block
	for range maxNesting {
		if last = finalStmt[*ir.If](rest); last == nil {
			return nil, nil
		}
		tests, rest = append(tests, rest[:len(rest)-1]...), last.Else
	}
	scope := ir.ScopeOf(tests...)
	usesVar := func(s ir.Stmt) bool { return ir.VarOf(s) != nil && scope.Declares[*ir.VarOf(s)] }
	if finalStmt[*ir.If](rest) == nil || ir.Has[*ir.Go](tests...) || ir.Any(usesVar, rest...) ||
		slices.ContainsFunc(rest, func(s ir.Stmt) bool { return dependsOn(s, scope) }) {
		return nil, nil
	}
	on = u.newVar(ir.Bool, "")
	last.Else = ir.Block{&ir.Set{Var: on, Value: u.Bool(true)}}
	return rest, on
}
