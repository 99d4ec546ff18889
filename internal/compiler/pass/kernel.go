package pass

import "github.com/sinter-go/sinter/internal/compiler/ir"

// This file lends two passes to package arrange, which rearranges finished kernels.

func kernelUnit(b *ir.Builder, block ir.Block) *unit {
	return &unit{Builder: b, fn: &ir.Func{Body: block}, reduced: true}
}

// Tidy simplifies a part of a kernel, and moves reads out of the loops that they do not depend on.
// Variables from outside block must be no more than read or updated in it.
func Tidy(b *ir.Builder, block ir.Block) ir.Block {
	u := kernelUnit(b, block)
	for u.changed = true; u.changed; {
		u.changed = false
		straighten(u)
		forward(u)
		removeDeadCode(u)
		hoistInvariants(u)
	}
	return u.fn.Body
}

// LiftChecks removes the checks that a test before loop can stand for, and returns that test.
// It goes by what stronger gives for each, which must imply the check's own condition.
func LiftChecks(b *ir.Builder, loop *ir.Loop, stronger func(*ir.Check) *ir.Value) *ir.Value {
	h := checkHoister{unit: kernelUnit(b, nil), lifted: map[*ir.Check]lifted{}, stronger: stronger}
	h.gather(loop)
	return h.take(loop)
}

// GuardLoops gives each loop in block that can lose checks a guard, and a checked copy.
func GuardLoops(b *ir.Builder, block ir.Block) ir.Block {
	u := kernelUnit(b, nil)
	u.fn.Body = u.guardLoops(block)
	removeDeadCode(u)
	return u.fn.Body
}
