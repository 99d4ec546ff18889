package emit

import "github.com/sinter-go/sinter/internal/compiler/ir"

// Continues returns the comparison of a loop's index with its bound, as Go and C both spell it.
func Continues(loop *ir.Loop) string {
	comparison := "<"
	if loop.Step < 0 {
		comparison = ">"
	}
	if loop.Inclusive {
		comparison += "="
	}
	return comparison
}

// Beats returns the comparison of a value with the best so far.
func Beats(order ir.Order) string {
	return Continues(&ir.Loop{Step: map[bool]int64{true: -1, false: 1}[order.Greatest], Inclusive: order.Ties})
}

// Operators spells the operations that Go and C write alike.
var Operators = map[ir.Op]string{
	ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpDiv: "/", ir.OpRem: "%",
	ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^", ir.OpShl: "<<", ir.OpShr: ">>",
	ir.OpEq: "==", ir.OpNe: "!=", ir.OpLt: "<", ir.OpLe: "<=", ir.OpBelow: "<", ir.OpAtMost: "<=",
}
