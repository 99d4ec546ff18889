package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// hoistChecks replaces the checks that every iteration makes on affine indices with one test of the
// loop's first and last, as far out as the test stays exact. If it fails, some iteration is going to,
// and the fully checked loop runs to find which. For the outermost loop that is the launch's fallback.
//
//	for k = a .. b { check below(k, n); ... }    =>    if b <= a || 0 <= a && b <= n { for k { ... } } else { the original }
func hoistChecks(u *unit) {
	for _, launch := range u.launches() {
		h := checkHoister{unit: u, lifted: map[*ir.Check]lifted{}}
		loop := launch.Loop()
		h.gather(loop)
		launch.Guard = u.All(launch.Guard, h.take(loop))
	}
}

// guardInnerLoops is the rest of hoistChecks, for the checks that stop short of the launch.
func guardInnerLoops(u *unit) {
	for _, launch := range u.launches() {
		launch.Loop().Body = u.guardLoops(launch.Loop().Body)
	}
	removeDeadCode(u)
}

func (u *unit) guardLoops(block ir.Block) ir.Block {
	h := checkHoister{unit: u, lifted: map[*ir.Check]lifted{}}
	h.unconditional(block, false)
	return h.version(block)
}

// A lifted check holds in all of loop if cond does, or if the loop is empty.
type lifted struct {
	loop *ir.Loop
	cond *ir.Value
}

type checkHoister struct {
	*unit
	lifted map[*ir.Check]lifted
	// stronger, if set, gives the condition to lift in place of a check's own.
	stronger func(*ir.Check) *ir.Value
}

// gather lifts what it can past loop, and returns the checks that got that far.
func (h *checkHoister) gather(loop *ir.Loop) []*ir.Check {
	scope := ir.ScopeOf(loop)
	candidates := h.unconditional(loop.Body, true)
	if loop.Hi == nil || len(ir.Exits(loop)) > 0 {
		return nil
	}
	return slices.DeleteFunc(candidates, func(check *ir.Check) bool {
		cond := check.Cond
		if inner, ok := h.lifted[check]; ok {
			cond = h.Or(h.isEmpty(inner.loop), inner.cond)
		} else if h.stronger != nil {
			cond = h.stronger(check)
		}
		if cond = h.lift(cond, loop, scope); cond != nil {
			h.lifted[check] = lifted{loop, cond}
		}
		return cond == nil
	})
}

// unconditional returns the checks that block always reaches, and gathers every loop in it.
func (h *checkHoister) unconditional(block ir.Block, always bool) []*ir.Check {
	var checks []*ir.Check
	for _, s := range block {
		var found []*ir.Check
		switch s := s.(type) {
		case *ir.Check:
			found = []*ir.Check{s}
		case *ir.Loop:
			found = h.gather(s)
		case *ir.Labeled:
			found = h.unconditional(s.Body, always)
		default:
			for _, nested := range s.Blocks() {
				h.unconditional(*nested, false)
			}
		}
		if always {
			checks = append(checks, found...)
		}
		always = always && len(ir.Exits(s)) == 0
	}
	return checks
}

func (u *unit) isEmpty(loop *ir.Loop) *ir.Value {
	from, to := loop.Lo, loop.Hi
	if loop.Step < 0 {
		from, to = to, from
	}
	if loop.Inclusive {
		return u.Binary(ir.OpLt, to, from)
	}
	return u.Binary(ir.OpLe, to, from)
}

// last returns the final index of a loop that is not empty.
func (h *checkHoister) last(loop *ir.Loop) *ir.Value {
	end, step := loop.Hi, h.Int(loop.Step)
	if !loop.Inclusive {
		end = h.Sub(end, h.Int(max(-1, min(loop.Step, 1))))
	}
	if max(loop.Step, -loop.Step) == 1 {
		return end
	}
	return h.Sub(end, h.Binary(ir.OpRem, h.Sub(end, loop.Lo), step))
}

// lift returns a condition that does not vary in loop and holds just when cond does in every iteration, or nil.
func (h *checkHoister) lift(cond *ir.Value, loop *ir.Loop, scope *ir.Scope) *ir.Value {
	if !scope.Varies(cond) {
		return cond
	}
	switch cond.Op {
	case ir.OpBelow, ir.OpAtMost:
		return h.liftComparison(cond, loop, scope)
	case ir.OpLt:
		// uint(i) < uint(n) is how Go's own libraries check an index.
		if i, n := cond.Args[0], cond.Args[1]; i.Type == ir.Uint && !scope.Varies(n) {
			length := h.Convert(ir.Int, n)
			return h.lift(h.All(h.Binary(ir.OpBelow, h.Convert(ir.Int, i), length), h.Binary(ir.OpAtMost, length, h.Extreme(ir.Int, true))), loop, scope)
		}
	case ir.OpAnd, ir.OpOr:
		x, y := h.lift(cond.Args[0], loop, scope), h.lift(cond.Args[1], loop, scope)
		if x != nil && y != nil && (cond.Op == ir.OpAnd || x == cond.Args[0] || y == cond.Args[1]) {
			return h.Binary(cond.Op, x, y)
		}
	}
	return nil
}

func (h *checkHoister) liftComparison(cond *ir.Value, loop *ir.Loop, scope *ir.Scope) *ir.Value {
	first, last := loop.Lo, h.last(loop)
	notNegative := func(v *ir.Value) *ir.Value { return h.Binary(ir.OpAtMost, v, h.Extreme(ir.Int, true)) }
	if cond.Op == ir.OpBelow && cond.Args[0] == loop.Index && !scope.Varies(cond.Args[1]) && loop.Step == 1 && !loop.Inclusive {
		return h.All(notNegative(first), h.Binary(ir.OpAtMost, loop.Hi, cond.Args[1]))
	}
	// Between two ends that are in range an affine index is too, provided that it never wraps.
	span := h.Sub(last, first)
	if loop.Step < 0 {
		span = h.Sub(first, last)
	}
	all := notNegative(span)
	var ends [2][2]*ir.Value
	for side, operand := range cond.Args {
		coef, rest, ok := analysis.PolyOf(h.Builder, operand).Split(loop.Index)
		if !ok || coef.Any(scope.Varies) || rest.Any(scope.Varies) {
			return nil
		}
		stride := coef.Value(h.Builder)
		for end, index := range []*ir.Value{first, last} {
			ends[end][side] = analysis.PolyOf(h.Builder, h.Mul(stride, index)).Plus(rest).Value(h.Builder)
			if side == 1 && len(coef) > 0 {
				all = h.All(all, notNegative(ends[end][side]))
			}
		}
		if len(coef) > 0 && !stride.Is(1) && !stride.Is(-1) {
			reach := h.Mul(h.Call("Abs", ir.Float64, h.Convert(ir.Float64, stride)), h.Convert(ir.Float64, span))
			all = h.All(all, h.Binary(ir.OpLt, reach, h.Convert(ir.Float64, h.Extreme(ir.Int, true))))
		}
	}
	return h.All(all, h.Binary(cond.Op, ends[0][0], ends[0][1]), h.Binary(cond.Op, ends[1][0], ends[1][1]))
}

// take removes the checks that were lifted exactly as far as loop, and returns the condition that replaces them.
func (h *checkHoister) take(loop *ir.Loop) *ir.Value {
	var conds []*ir.Value
	loop.Body = ir.Rewrite(loop.Body, func(s ir.Stmt) ir.Block {
		if check, ok := s.(*ir.Check); ok && h.lifted[check].loop == loop {
			conds = append(conds, h.lifted[check].cond)
			return nil
		}
		return ir.Block{s}
	})
	return h.Or(h.isEmpty(loop), h.All(h.tightest(h.All(conds...).Conjuncts())...))
}

// tightest compares each index with only the least of its bounds, which seldom varies.
func (h *checkHoister) tightest(conds []*ir.Value) []*ir.Value {
	var kept []*ir.Value
	for _, cond := range conds {
		at := slices.IndexFunc(kept, func(k *ir.Value) bool {
			return k.Op == cond.Op && (k.Op == ir.OpBelow || k.Op == ir.OpAtMost) && k.Args[0] == cond.Args[0]
		})
		if at < 0 {
			kept = append(kept, cond)
			continue
		}
		least := h.Binary(ir.OpMin, h.Convert(ir.Uint, kept[at].Args[1]), h.Convert(ir.Uint, cond.Args[1]))
		kept[at] = h.Binary(cond.Op, cond.Args[0], h.Convert(ir.Int, least))
	}
	return kept
}

// version guards each loop in block that has checks to lose, outermost first.
func (h *checkHoister) version(block ir.Block) ir.Block {
	for i, s := range block {
		if loop, ok := s.(*ir.Loop); ok && loop.Hi != nil {
			checked := h.cloneLoop(loop)
			if guard := h.take(loop); !guard.IsTrue() {
				checked.Serialise()
				block[i] = &ir.If{Cond: guard, Then: ir.Block{loop}, Else: ir.Block{checked}, Guard: true}
			}
		}
		for _, nested := range s.Blocks() {
			*nested = h.version(*nested)
		}
	}
	return block
}
