package front

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// tableElements returns the elements of v if it is a private array of constants in the standard library.
func (l *lowerer) tableElements(v *types.Var) []constant.Value {
	if isLocal(v) || v.Exported() || !l.isStandard(v.Pkg()) || !is[*types.Array](v.Type()) || !isBasic(elem(v.Type()), types.IsNumeric) {
		return nil
	}
	info := l.packages[v.Pkg()].TypesInfo
	for _, init := range info.InitOrder {
		literal, ok := init.Rhs.(*ast.CompositeLit)
		if !ok || init.Lhs[0] != v {
			continue
		}
		elements := make([]constant.Value, len(literal.Elts))
		for i, e := range literal.Elts {
			if elements[i] = info.Types[e].Value; elements[i] == nil {
				return nil
			}
		}
		return elements
	}
	return nil
}

// libraryTable returns the name of a copy of such an array, which the linker does not let generated code reach.
func (l *lowerer) libraryTable(pos token.Pos, v *types.Var) string {
	if l.linked[v] != "" {
		return l.linked[v]
	}
	var texts []string
	for _, value := range l.tableElements(v) {
		// It has been rounded to the element's type.
		text := value.ExactString()
		if x, _ := constant.Float64Val(value); value.Kind() == constant.Float {
			text = strconv.FormatFloat(x, 'g', -1, 64)
		}
		texts = append(texts, text)
	}
	if texts == nil {
		return l.qualified(pos, v)
	}
	l.linked[v] = l.goName("sinterTable")
	l.Decls = append(l.Decls, fmt.Sprintf("var %s = %s{%s}", l.linked[v], l.typeText(pos, v.Type()), strings.Join(texts, ", ")))
	return l.linked[v]
}

// tableElement lowers e if it reads such an array in package math, whose indices need no check.
// A constant index, as in a polynomial, also saves the load, and on a GPU the table's transfer.
func (l *lowerer) tableElement(e *ast.IndexExpr) (ref, bool) {
	name, _ := e.X.(*ast.Ident)
	v, ok := l.info.Uses[name].(*types.Var)
	if !ok || v.Pkg().Path() != "math" {
		return ref{}, false
	}
	elements := l.tableElements(v)
	if elements == nil {
		return ref{}, false
	}
	i := l.Convert(ir.Int, l.scalar(e.Index))
	if i.IsConst() && i.Bits < uint64(len(elements)) {
		return l.constant(l.typeOf(e), elements[i.Bits]), true
	}
	return l.element(l.arrayOf(e.Lbrack, l.operand(e.X)), i), true
}

// libraryPanics gives the messages of the errors that math/bits panics with.
var libraryPanics = map[string]string{"divideError": "integer divide by zero", "overflowError": "integer overflow"}
