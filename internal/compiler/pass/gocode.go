package pass

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// goCode is a statement by which a pass talks to the runtime.
type goCode []ir.Part

func goText(text string) goCode { return goCode{{Text: text}} }

func (c goCode) then(more goCode) goCode  { return slices.Concat(c, more) }
func (c goCode) text(text string) goCode  { return c.then(goText(text)) }
func (c goCode) value(v *ir.Value) goCode { return c.then(goCode{{Value: v}}) }

// at returns the code, if there is any, as a statement in the place of s.
func (c goCode) at(s ir.Stmt) ir.Block {
	if c == nil {
		return nil
	}
	return ir.Block{&ir.Go{Parts: c, Contained: true, Silent: true, Pos: ir.PositionOf(s)}}
}

// ask returns statements that make a call, and define a leaf for each of its results.
func (u *unit) ask(call goCode, pos token.Pos, results ...*ir.Value) ir.Block {
	code := &ir.Go{Contained: true, Silent: true, Pos: pos}
	out, names := ir.Block{code}, []string{}
	for _, result := range results {
		variable := u.Leaf(ir.OpVariable, ir.Pointer, fmt.Sprint("_answer", u.NextID()))
		code.Defines, names = append(code.Defines, variable), append(names, variable.Name)
		out = append(out, &ir.Load{Result: result, Addr: variable})
	}
	list := strings.Join(names, ", ")
	code.Parts = goText(list + " := ").then(call).text("\n" + strings.Repeat("_, ", len(names)-1) + "_ = " + list)
	return out
}
