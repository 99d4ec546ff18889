package pass

import "github.com/sinter-go/sinter/internal/compiler/ir"

// chooseLibraryCalls keeps one of the two forms that the front end gives an inlined library function:
// the call if the host can make it once for the whole loop, and otherwise the source.
//
//	par i { if invariant(a) { r = Sin(a) } else { ... } }    =>    par i { r = Sin(a) }
func chooseLibraryCalls(u *unit) {
	// One call's result may be the next one's argument.
	for u.answerInvariant(true) {
		tidy(u)
	}
	if u.answerInvariant(false) {
		tidy(u)
	}
}

// answerInvariant answers the questions that have the given answer, and reports whether there were any.
func (u *unit) answerInvariant(answer bool) bool {
	var kernels ir.Block
	// Watched loops run on the host.
	if !u.watched {
		for _, loop := range outermostParallel(u.fn.Body) {
			kernels = append(kernels, loop)
		}
	}
	scope, seen, answers := ir.ScopeOf(kernels...), map[*ir.Value]bool{}, ir.Substitution{}
	for s := range ir.Walk(u.fn.Body...) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.Op == ir.OpCall && v.Name == ir.Invariant && scope.Varies(v) != answer {
					answers[v] = u.Bool(answer)
				}
				return true
			})
		}
	}
	if len(answers) == 0 {
		return false
	}
	u.substitute(answers, u.fn.Body...)
	return true
}
