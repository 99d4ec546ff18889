package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// settleParameters removes the parameters of a routine that never change or are never used, and a routine that never recurs.
//
//	routine R(x = a, i = 0) { use x, i; recur R(x, i+1) }    =>    routine R(i = 0) { use a, i; recur R(i+1) }
func settleParameters(u *unit) {
	if !ir.Has[*ir.Routine](u.fn.Body...) {
		return
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		routine, ok := s.(*ir.Routine)
		if !ok {
			return ir.Block{s}
		}
		calls, fixed := routine.Calls(), ir.Substitution{}
		for i, param := range routine.Params {
			if !slices.ContainsFunc(calls, func(call *ir.Recur) bool { return call.Args[i] != param.Leaf && call.Args[i] != param.First }) {
				fixed[param.Leaf] = param.First
			}
		}
		if u.substitute(fixed, routine.Body...); len(calls) == 0 {
			u.changed = true
			return routine.Body
		}
		used := usedParameters(routine, calls)
		for i, param := range slices.Backward(routine.Params) {
			if used[param.Leaf] {
				continue
			}
			routine.Params, u.changed = slices.Delete(routine.Params, i, i+1), true
			for _, call := range calls {
				call.Args = slices.Delete(call.Args, i, i+1)
			}
		}
		return ir.Block{s}
	})
}

// usedParameters holds those that do more than travel from call to call.
func usedParameters(routine *ir.Routine, calls []*ir.Recur) map[*ir.Value]bool {
	used := map[*ir.Value]bool{}
	use := func(v *ir.Value) { v.Visit(used, func(*ir.Value) bool { return true }) }
	for s := range ir.Walk(routine.Body...) {
		if call, ok := s.(*ir.Recur); !ok || call.Label != routine.Label {
			for _, operand := range s.Operands() {
				use(*operand)
			}
		}
	}
	for known := -1; known < len(used); {
		known = len(used)
		for i, param := range routine.Params {
			for _, call := range calls {
				if used[param.Leaf] {
					use(call.Args[i])
				}
			}
		}
	}
	return used
}
