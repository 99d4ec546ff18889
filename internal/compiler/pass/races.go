package pass

import (
	"cmp"
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// refuseRaces refuses the parallel loops that provably depend on the order of their iterations.
// Where nothing can be proved, the user's promise stands.
func refuseRaces(u *unit) {
	for _, outer := range outermostParallel(u.fn.Body) {
		nest := analysis.NestOf(u.Builder, outer)
		for loop := range ir.Find[*ir.Loop](outer) {
			if loop.Parallel {
				u.refuseBadReductions(loop)
				u.refuseCollisions(nest, loop)
			}
		}
	}
}

func (u *unit) refuse(at ir.Stmt, loop *ir.Loop, cause, advice string) {
	r := diag.Refusal{Pos: cmp.Or(ir.PositionOf(at), loop.Pos()), Cause: cause + ", so the par loop depends on its order", Advice: advice, Calls: loop.Sources[0].Calls}
	u.report.Refuse(r)
}

func describe(place ir.Place) string {
	if place.Var == nil {
		return "this element"
	}
	return cmp.Or(place.Var.Name, "this variable")
}

const reductionForms = "s += e, s *= e, s = max(s, e), ok = ok && e, or if e < best { best, at = e, i }"

func (u *unit) refuseBadReductions(loop *ir.Loop) {
	scope := ir.ScopeOf(loop)
	reads, stored := map[ir.Place]ir.Stmt{}, map[ir.Place]bool{}
	for s := range ir.Walk(loop) {
		if store, ok := s.(*ir.Store); ok {
			stored[ir.Place{Addr: store.Addr}] = true
		}
		if place, ok := ir.Reads(s); ok && len(s.Results()) > 0 && !readsStart(s) {
			reads[place] = s
		}
	}
	first := map[ir.Place]analysis.Reduction{}
	for _, r := range analysis.Updates(loop) {
		name := describe(r.Place)
		_, value := ir.Writes(r.Stmt)
		assigns := r.Op == ir.OpAssign && r.Order == nil && !r.Follower
		switch earlier, repeated := first[r.Place]; {
		case assigns && reads[r.Place] != nil:
			u.refuse(r.Stmt, loop, name+" is declared outside the loop, and is both assigned and read in it",
				"declare it inside the loop, or update it only as a reduction: "+reductionForms)
		case r.Follower && reads[r.Place] != nil:
			u.refuse(r.Stmt, loop, name+" changes each time that a better value is found, and is computed from what it held before",
				"assign it only values of the iteration's own, such as its index")
		case reads[r.Place] != nil:
			u.refuse(reads[r.Place], loop, name+" is read while it is being reduced",
				"read it after the loop; for running totals use par.Scan, and for random numbers call par.NewRand(seed, uint64(i)) inside the loop")
		case assigns && scope.Varies(value) && alwaysRuns(loop.Body, r.Stmt):
			u.refuse(r.Stmt, loop, "every iteration overwrites "+name,
				"declare it inside the loop, or compute the value you want after the loop")
		case repeated && !earlier.Agrees(r) || stored[r.Place]:
			u.refuse(r.Stmt, loop, name+" is updated in two different ways", "use one operator for each variable")
		}
		first[r.Place] = r
	}
}

func alwaysRuns(block ir.Block, target ir.Stmt) bool {
	for _, s := range block {
		switch s := s.(type) {
		case *ir.Loop, *ir.Labeled:
			if alwaysRuns(*s.Blocks()[0], target) {
				return true
			}
		}
		if s == target || len(ir.Exits(s)) > 0 {
			return s == target
		}
	}
	return false
}

func (u *unit) refuseCollisions(nest *analysis.Nest, loop *ir.Loop) {
	inside, products := accessesIn(nest, loop), productsIn(loop)
	reads := map[*ir.Value][]*analysis.Access{}
	for _, a := range inside {
		if !a.Write {
			reads[a.Base] = append(reads[a.Base], a)
		}
	}
	for _, write := range inside {
		if _, multiplies := products[write.Stmt]; multiplies || !write.Write {
			continue
		}
		others := reads[write.Base]
		if !nest.Owned(write, func(l *ir.Loop) bool { return l == loop }).IsTrue() {
			others = inside
		}
		for _, other := range others {
			if readsStart(other.Stmt) {
				continue
			}
			if at, ok := nest.Sweeps(write, other, loop); ok && len(at) == 0 {
				u.refuse(write.Stmt, loop, "the first iteration writes the element that all read at "+u.report.Place(ir.PositionOf(other.Stmt)),
					"read it into a variable before the loop")
			}
			if commute(write.Stmt, other.Stmt, nest.ScopeOf(loop)) || !nest.Collide(write, other, loop) {
				continue
			}
			if other.Stmt == write.Stmt {
				u.refuse(write.Stmt, loop, "every iteration writes this element",
					"index it by the loop's variable, or declare the array inside the loop")
			} else if write.Addr != other.Addr {
				u.refuse(write.Stmt, loop, fmt.Sprintf("an iteration writes the element that another uses at %s", u.report.Place(ir.PositionOf(other.Stmt))),
					"write to a second array, or use a plain for loop")
			}
		}
	}
}

func accessesIn(nest *analysis.Nest, loop *ir.Loop) []*analysis.Access {
	var inside []*analysis.Access
	for _, a := range nest.Accesses {
		for _, enclosing := range a.Loops {
			if enclosing == loop {
				inside = append(inside, a)
			}
		}
	}
	return inside
}

// commute reports whether two writes of one element give the same result in either order.
func commute(a, b ir.Stmt, scope *ir.Scope) bool {
	switch a := a.(type) {
	case *ir.Update:
		b, ok := b.(*ir.Update)
		return ok && a.Op == b.Op
	case *ir.Atomic:
		// The user has taken charge of the order.
		_, ok := b.(*ir.Atomic)
		return ok
	case *ir.Store:
		b, ok := b.(*ir.Store)
		return ok && a.Value == b.Value && !scope.Varies(a.Value)
	}
	_, best := a.(*ir.Best)
	return best && a == b
}
