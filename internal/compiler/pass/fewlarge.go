package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// separateFewLarge gives a par loop over whole simulations a second form, for a few large ones: they take turns,
// and each has the whole device. The choice depends on their number and sizes alone.
//
//	par k { make; for { par i { b } } }    =>    for k { measure }; if few and large { for k { make; for { par i { b } } } } else { the original }
func separateFewLarge(u *unit) {
	if u.fn.Off.Has(technique.Aggregation) {
		return
	}
	outermost := outermostParallel(u.fn.Body)
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		loop := asParallel(s)
		if !slices.Contains(outermost, loop) || loop.Strands || !ir.Any((*ir.Loop).IsTimeLoop, loop.Body...) {
			return ir.Block{s}
		}
		survey, smallest := u.measureInstances(loop)
		if survey == nil {
			return ir.Block{s}
		}
		inTurn := u.cloneLoop(loop)
		inTurn.Parallel = false
		u.noteAt(loop, "a few large iterations take turns instead, with launches for their inner loops")
		isSmall := u.Binary(ir.OpLt, smallest, u.Int(largeInstanceBytes))
		return append(survey, &ir.If{Cond: isSmall, Then: ir.Block{s}, Else: ir.Block{inTurn}, Guard: true})
	})
}

const (
	// fewInstances would leave most of a GPU idle.
	fewInstances = 32
	// In arrays of largeInstanceBytes a loop takes far longer than its launch.
	largeInstanceBytes = 4 << 20
)

// measureInstances returns host code that finds the least bytes that an iteration starts by making, or 0 if they are not few.
// It returns nil if they cannot be large.
func (u *unit) measureInstances(loop *ir.Loop) (code ir.Block, smallest *ir.Value) {
	survey := u.scaffold(loop.Hi, loop.Sources[0])
	survey.Index, survey.Lo = loop.Index, loop.Lo
	bytes, scope := u.Int(0), ir.ScopeOf(loop)
	isKnown := func(v *ir.Value) bool {
		known := ir.ScopeOf(survey)
		return !v.Contains(func(leaf *ir.Value) bool { return scope.Defs[leaf] != nil && known.Defs[leaf] == nil })
	}
	for _, s := range loop.Body {
		if load, ok := s.(*ir.Load); ok && isKnown(load.Addr) {
			if early := new(*load); u.speculate(early) {
				survey.Body = append(survey.Body, early)
			}
		} else if alloc, ok := s.(*ir.Alloc); ok && alloc.Count != nil && isKnown(alloc.Count) {
			bytes = u.Add(bytes, u.Mul(alloc.Count, u.Int(alloc.Elem.Size)))
		}
	}
	if bytes.IsConst() && bytes.Int() < largeInstanceBytes {
		return nil, nil
	}
	least := u.newVar(ir.Int, "")
	get, sofar := u.read(ir.Place{Var: least}, ir.Int)
	survey.Body = append(survey.Body, get, &ir.Set{Var: least, Value: u.Binary(ir.OpMin, sofar, bytes)})
	getLeast, smallest := u.read(ir.Place{Var: least}, ir.Int)
	few := &ir.If{Cond: u.Binary(ir.OpBelow, u.Sub(loop.Hi, loop.Lo), u.Int(fewInstances))}
	few.Then = ir.Block{&ir.Set{Var: least, Value: u.Int(largeInstanceBytes)}, u.cloneLoop(survey)}
	return ir.Block{&ir.Decl{Var: least}, few, getLeast}, smallest
}
