package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// boundLoops gives a counting loop its bound, once the test that opens its body is seen not to change.
//
//	L { for i = lo { n = load p; if n <= i { break L }; body } }    =>    L { n = load p; for i = lo .. n { body } }
func boundLoops(u *unit) {
	for labeled := range ir.Find[*ir.Labeled](u.fn.Body...) {
		last := len(labeled.Body) - 1
		if last < 0 {
			continue
		}
		if loop, ok := labeled.Body[last].(*ir.Loop); ok && loop.Hi == nil {
			if before, ok := u.bound(loop, labeled.Label); ok {
				labeled.Body = slices.Concat(labeled.Body[:last], before, ir.Block{loop})
				u.changed = true
			}
		}
	}
}

// bound returns the statements that compute the bound. They ran at least once, so they may come first.
func (u *unit) bound(loop *ir.Loop, exit *ir.Label) (ir.Block, bool) {
	scope, effects := ir.ScopeOf(loop), analysis.EffectsOf(loop)
	for i, s := range loop.Body {
		if test, ok := s.(*ir.If); ok {
			if len(test.Then) != 1 || !endsBreakingTo(test.Then, exit) || len(test.Else) > 0 || !u.setBound(loop, test.Cond, scope) {
				return nil, false
			}
			before := loop.Body[:i]
			loop.Body = loop.Body[i+1:]
			return before, true
		}
		if _, check := s.(*ir.Check); dependsOn(s, scope) || !check && !isSteadyRead(s, effects) {
			return nil, false
		}
		for _, result := range s.Results() {
			delete(scope.Defs, *result)
		}
	}
	return nil, false
}

// isSteadyRead reports whether s reads something that the effects leave alone.
func isSteadyRead(s ir.Stmt, effects *analysis.Effects) bool {
	switch s := s.(type) {
	case *ir.Get:
		return !effects.Sets[s.Var] && !effects.Reenters
	case *ir.Load:
		return !effects.Clobbers(analysis.Cell{Addr: s.Addr, Type: s.Result.Type})
	}
	return false
}

// setBound recognises stop as "the index has reached a limit".
func (u *unit) setBound(loop *ir.Loop, stop *ir.Value, scope *ir.Scope) bool {
	if stop.Op != ir.OpLe && stop.Op != ir.OpLt {
		return false
	}
	limit, counter := stop.Args[0], stop.Args[1]
	if loop.Step < 0 {
		limit, counter = counter, limit
	}
	t, inclusive := counter.Type, stop.Op == ir.OpLt
	if t.Kind != ir.KindSigned || counter != u.Convert(t, loop.Index) || scope.Varies(limit) {
		return false
	}
	// A narrow counter must be unable to wrap on its way to the limit.
	if t.Size < 8 && (inclusive || max(loop.Step, -loop.Step) != 1 || u.Convert(ir.Int, u.Convert(t, loop.Lo)) != loop.Lo) {
		return false
	}
	loop.Hi, loop.Inclusive = u.Convert(ir.Int, limit), inclusive
	return true
}
