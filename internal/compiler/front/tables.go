package front

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// libraryTable returns the name of a copy of a private array of constants in the standard library,
// which the linker does not let generated code reach.
func (l *lowerer) libraryTable(pos token.Pos, v *types.Var) string {
	if l.linked[v] != "" {
		return l.linked[v]
	}
	info := l.packages[v.Pkg()].TypesInfo
	for _, init := range info.InitOrder {
		literal, ok := init.Rhs.(*ast.CompositeLit)
		if !ok || init.Lhs[0] != v || !is[*types.Array](v.Type()) || !isBasic(elem(v.Type()), types.IsNumeric) {
			continue
		}
		var elements []string
		for _, e := range literal.Elts {
			if value := info.Types[e].Value; value != nil {
				// It has been rounded to the element's type.
				text := value.ExactString()
				if x, _ := constant.Float64Val(value); value.Kind() == constant.Float {
					text = strconv.FormatFloat(x, 'g', -1, 64)
				}
				elements = append(elements, text)
			}
		}
		if len(elements) == len(literal.Elts) {
			l.linked[v] = l.goName("sinterTable")
			l.Decls = append(l.Decls, fmt.Sprintf("var %s = %s{%s}", l.linked[v], l.typeText(pos, v.Type()), strings.Join(elements, ", ")))
			return l.linked[v]
		}
	}
	return l.qualified(pos, v)
}

// libraryPanics gives the messages of the errors that math/bits panics with.
var libraryPanics = map[string]string{"divideError": "integer divide by zero", "overflowError": "integer overflow"}
