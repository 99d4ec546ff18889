package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// offload gives host code that works on array elements between launches a launch of its own, which a GPU
// takes if the arrays are there already. That saves fetching them. Anywhere else the host code runs as it is.
// A plain loop qualifies if its iterations are provably independent, and so does a run of single statements.
//
//	for { launch ...; for i { store v[i][0], x } }    =>    for { launch ...; launch if resident { par i { ... } } fallback { for i { ... } } }
func offload(u *unit) {
	o := offloader{u, analysis.LifetimesOf(u.fn.Body), ir.Has[*ir.Launch](u.fn.Body...)}
	u.fn.Body = o.offloadBlock(u.fn.Body, false)
}

const largeTemporary = 1 << 20

type offloader struct {
	*unit
	lifetimes   *analysis.Lifetimes
	hasLaunches bool
}

// fillsTemporary reports whether a loop stores to an array that may be too large for any one member of a device.
func (u offloader) fillsTemporary(loop *ir.Loop) bool {
	return u.hasLaunches && ir.Any(func(s *ir.Store) bool {
		return u.lifetimes.LeadsTo(s.Addr, func(a *ir.Alloc) bool {
			return a.Count != nil && (!a.Count.IsConst() || a.Count.Int()*a.Elem.Size > largeTemporary) && !a.Elem.HasPointers && u.lifetimes.DiesWith(a, a)
		})
	}, loop)
}

// offloadBlock looks at single statements and other plain loops only if they are repeated between launches.
func (u offloader) offloadBlock(block ir.Block, repeated bool) ir.Block {
	for i, s := range block {
		if _, launch := s.(*ir.Launch); launch {
			continue
		}
		loop, isLoop := s.(*ir.Loop)
		launches := ir.Has[*ir.Launch](s)
		if isLoop && (repeated || launches || u.fillsTemporary(loop)) {
			if kernel := u.asKernel(loop); kernel != nil {
				block[i] = u.optional(kernel, ir.Block{loop})
				continue
			}
		}
		for _, nested := range s.Blocks() {
			*nested = u.offloadBlock(*nested, isLoop && launches || !isLoop && repeated)
		}
	}
	if repeated {
		return u.offloadStatements(block)
	}
	return block
}

func (u *unit) optional(kernel *ir.Loop, original ir.Block) *ir.Launch {
	return &ir.Launch{Guard: u.Bool(true), Body: ir.Block{kernel}, Fallback: original, Optional: true}
}

// asKernel returns a parallel loop that does what a host loop does, or nil.
func (u *unit) asKernel(loop *ir.Loop) *ir.Loop {
	if loop.Hi == nil || loop.Step != 1 || len(ir.Exits(loop)) > 0 {
		return nil
	}
	assumed := ir.Substitution{}
	bare, ok := u.withoutLaunches(ir.Block{loop}, assumed)
	if !ok || !suitsKernel(bare...) {
		return nil
	}
	kernel := u.Clone(bare, assumed)[0].(*ir.Loop)
	if kernel.Parallel = true; kernel.Inclusive {
		kernel.Hi, kernel.Inclusive = u.Add(kernel.Hi, u.Int(1)), false
	}
	nest := analysis.NestOf(u.Builder, kernel)
	for _, a := range nest.Accesses {
		if !nest.Owned(a, isParallel).IsTrue() {
			return nil
		}
	}
	if nest.Untraced() != nil {
		return nil
	}
	return kernel
}

// withoutLaunches returns block with each launch as the loops that it was made of, sharing the simple statements.
// It fails on Go code, except that which stands in for a loop when arrays overlap: the new launch tests for that.
// assumed gains the conditions that this settles.
func (u *unit) withoutLaunches(block ir.Block, assumed ir.Substitution) (out ir.Block, ok bool) {
	ok = true
	inner := func(nested ir.Block) ir.Block {
		bare, good := u.withoutLaunches(nested, assumed)
		ok = ok && good
		return bare
	}
	standsIn := func(side ir.Block) bool {
		return slices.ContainsFunc(side, func(s ir.Stmt) bool { code, _ := s.(*ir.Go); return code != nil && code.StandsIn })
	}
	for _, s := range block {
		switch s := s.(type) {
		case *ir.Go:
			return nil, false
		case *ir.Launch:
			if s.Serial {
				out = append(out, s.Body...)
			} else {
				out = append(out, inner(s.Fallback)...)
			}
		case *ir.If:
			if !standsIn(s.Then) && !standsIn(s.Else) {
				out = append(out, &ir.If{Cond: s.Cond, Then: inner(s.Then), Else: inner(s.Else)})
				continue
			}
			cond, side := s.Cond, s.Then
			if standsIn(side) {
				cond, side = u.Not(cond), s.Else
			}
			assumed[cond], assumed[u.Not(cond)], out = u.Bool(true), u.Bool(false), append(out, inner(side)...)
		case *ir.Labeled:
			out = append(out, &ir.Labeled{Label: s.Label, Body: inner(s.Body)})
		case *ir.Loop:
			copied := *s
			copied.Body = inner(s.Body)
			out = append(out, &copied)
		default:
			out = append(out, s)
		}
	}
	return out, ok
}

// suitsKernel reports whether stmts only store numbers to memory, exactly as the host would.
func suitsKernel(stmts ...ir.Stmt) bool {
	scope, stores := ir.ScopeOf(stmts...), false
	for s := range ir.Walk(stmts...) {
		switch s := s.(type) {
		case *ir.Alloc, *ir.Atomic, *ir.Best:
			return false
		case *ir.Store:
			if stores = true; s.Value.Type == ir.Pointer || analysis.InHeader(s.Addr) {
				return false
			}
		}
		if slot := ir.VarOf(s); slot != nil && !scope.Declares[*slot] {
			return false
		}
		if slices.ContainsFunc(s.Operands(), func(operand **ir.Value) bool {
			return (*operand).Contains(func(v *ir.Value) bool { return v.IsLibraryCall() && scope.Varies(v) })
		}) {
			return false
		}
	}
	return stores
}

// offloadStatements gathers the loads and stores of elements in each straight run of block, at its end.
func (u *unit) offloadStatements(block ir.Block) ir.Block {
	var out ir.Block
	afterLastUse := remainingAtLastUse(block)
	for len(block) > 0 {
		end := max(straightRun(block), 1)
		moved := slices.DeleteFunc(slices.Clone(block[:end]), func(s ir.Stmt) bool { return !isElementAccess(s) })
		staying := slices.DeleteFunc(slices.Clone(block[:end]), isElementAccess)
		scope := ir.ScopeOf(moved...)
		needed := slices.ContainsFunc(staying, func(s ir.Stmt) bool { return dependsOn(s, scope) })
		for result := range scope.Defs {
			remaining, used := afterLastUse[result]
			needed = needed || used && remaining < len(block)-end
		}
		if needed || !suitsKernel(moved...) {
			out = append(out, block[:end]...)
		} else {
			once := &ir.Loop{Index: u.Result(ir.Int), Lo: u.Int(0), Hi: u.Int(1), Step: 1, Parallel: true, Body: u.Clone(moved, ir.Substitution{})}
			once.Sources = []ir.Source{{Pos: ir.PositionOf(moved[len(moved)-1])}}
			out = append(append(out, staying...), u.optional(once, moved))
		}
		block = block[end:]
	}
	return out
}

// remainingAtLastUse counts, for each value that block uses, the statements after the last that does.
func remainingAtLastUse(block ir.Block) map[*ir.Value]int {
	remaining, seen := map[*ir.Value]int{}, map[*ir.Value]bool{}
	for i, outer := range slices.Backward(block) {
		for s := range ir.Walk(outer) {
			for _, operand := range s.Operands() {
				(*operand).Visit(seen, func(v *ir.Value) bool {
					remaining[v] = len(block) - 1 - i
					return true
				})
			}
		}
	}
	return remaining
}

// straightRun counts the statements at the start of block that are element accesses, or that those may be put off past.
func straightRun(block ir.Block) int {
	stored := false
	for i, s := range block {
		passes := isElementAccess(s)
		switch s := s.(type) {
		case *ir.Decl, *ir.Get, *ir.Set:
			passes = true
		case *ir.Check:
			// The function may recover, and then sees what was stored before.
			passes = !stored && !s.Cond.IsFalse()
		case *ir.Load:
			passes = passes || s.Result.Type == ir.Pointer || analysis.InHeader(s.Addr)
		case *ir.Store:
			stored = true
		}
		if !passes {
			return i
		}
	}
	return len(block)
}

// isElementAccess reports whether s loads or stores a number in a slice that the host has found.
func isElementAccess(s ir.Stmt) bool {
	var cell analysis.Cell
	switch s := s.(type) {
	case *ir.Load:
		cell = analysis.Cell{Addr: s.Addr, Type: s.Result.Type}
	case *ir.Store:
		cell = analysis.Cell{Addr: s.Addr, Type: s.Value.Type}
	default:
		return false
	}
	for cell.Addr.Op == ir.OpField && !analysis.InHeader(cell.Addr) {
		cell.Addr = cell.Addr.Args[0]
	}
	return cell.Type != ir.Pointer && cell.Addr.Op == ir.OpIndex && !cell.Addr.Args[2].IsConst()
}
