package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file traces the pointers that a nest keeps in memory of its own, such as the rows of its own grids.

// storedAllocations returns those that the nest may store pointers to. It reports false if it may store any other pointer.
func (n *Nest) storedAllocations() (allocs []*ir.Alloc, onlyOwn bool) {
	seen := map[*ir.Value]bool{}
	var isOwn func(p *ir.Value) bool
	isOwn = func(p *ir.Value) bool {
		if p = p.Root(); seen[p] || p.IsConst() {
			return true
		}
		seen[p] = true
		switch def := n.Defs[p].(type) {
		case *ir.Alloc:
			allocs = append(allocs, def)
			return true
		case *ir.Load:
			return isOwn(def.Addr)
		case *ir.Get:
			return n.Declares[def.Var] && !slices.ContainsFunc(n.sets[def.Var], func(s *ir.Set) bool { return !isOwn(s.Value) })
		}
		return p.Op == ir.OpSelect && isOwn(p.Args[1]) && isOwn(p.Args[2])
	}
	onlyOwn = !ir.Any(func(s *ir.Store) bool { return s.Value.Type == ir.Pointer && !isOwn(s.Value) }, n.Loop)
	return allocs, onlyOwn
}

// resolveHeld returns the paths to what a pointer leads to that was loaded from holders, or nil unless all of those are the nest's own.
// It may be to any of the stored allocations that has such elements.
func (r *resolver) resolveHeld(holders []Path, first Step) (paths []Path) {
	var outermost []*ir.Value
	for _, holder := range holders {
		if holder.Base == nil || !r.Varies(holder.Base) {
			return nil
		}
		outermost = append(append(outermost, holder.Base), holder.Holders...)
	}
	allocs, onlyOwn := r.stored()
	for _, alloc := range allocs {
		if t := alloc.Elem; onlyOwn && len(holders) > 0 && (t == first.Of || !t.IsScalar() && t != ir.SliceHeader) {
			paths = append(paths, Path{Base: alloc.Result, Steps: []Step{first}, Blurred: true, Holders: outermost})
		}
	}
	return paths
}
