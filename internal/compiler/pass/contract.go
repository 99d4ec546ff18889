package pass

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// contract keeps a temporary out of memory when one launch is its only user and no element is
// needed beyond the iteration that uses it. Only the launch's fallback still allocates it.
//
//	t = alloc float64 * n; launch { par i { store t[i], a; v = load t[i] } }    =>    launch { par i { v = a } }
func contract(u *unit) {
	users := map[*ir.Value][]ir.Stmt{}
	findUsers(u.fn.Body, users)
	replacements := map[ir.Stmt]ir.Stmt{}
	for alloc := range ir.Find[*ir.Alloc](u.fn.Body...) {
		if len(users[alloc.Result]) != 1 || alloc.Count == nil {
			continue
		}
		if launch, ok := users[alloc.Result][0].(*ir.Launch); ok && u.contractInto(launch, alloc) {
			replacements[alloc] = u.allocateInFallback(launch, alloc)
			launch.Notes = append(launch.Notes, cmp.Or(alloc.Result.Name, "the array")+" ("+u.report.Place(alloc.Pos)+") is never stored")
		}
	}
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block { return ir.Block{cmp.Or(replacements[s], s)} })
}

// findUsers lists the host statements that mention each allocation. A launch counts as one statement.
func findUsers(block ir.Block, users map[*ir.Value][]ir.Stmt) {
	for _, s := range block {
		parts := []ir.Stmt{s}
		if _, launch := s.(*ir.Launch); launch {
			parts = slices.Collect(ir.Walk(s))
		} else {
			for _, nested := range s.Blocks() {
				findUsers(*nested, users)
			}
		}
		seen := map[*ir.Value]bool{}
		for _, part := range parts {
			for _, operand := range part.Operands() {
				(*operand).Visit(seen, func(v *ir.Value) bool {
					if v.Op == ir.OpFresh {
						users[v] = append(users[v], s)
					}
					return true
				})
			}
		}
	}
}

func (u *unit) contractInto(launch *ir.Launch, alloc *ir.Alloc) bool {
	nest := analysis.NestOf(u.Builder, launch.Loop())
	element, ok := soleElement(launch, alloc.Result)
	if !ok || nest.Varies(alloc.Result) {
		return false
	}
	accesses := slices.DeleteFunc(slices.Clone(nest.Accesses), func(a *analysis.Access) bool { return a.Addr.Root() != alloc.Result })
	around := accesses[0].Loops
	for _, a := range accesses {
		around = around[:min(len(around), len(accesses[0].Common(a)))]
	}
	home := around[len(around)-1]
	for inner := range ir.Find[*ir.Loop](home.Body...) {
		if nest.ScopeOf(inner).Varies(element) {
			return false
		}
	}
	for _, a := range accesses {
		if !nest.Owned(a, func(l *ir.Loop) bool { return l.Parallel && slices.Contains(around, l) }).IsTrue() {
			return false
		}
	}
	if repeats := u.repeaterBetween(alloc, launch); repeats != nil {
		// Each run must write what it reads, and if one run takes the fallback's different ranges, so must all.
		if ir.ScopeOf(repeats).Varies(launch.Guard) || !writtenFirst(home.Body, alloc.Result, map[*ir.Value]bool{}) {
			return false
		}
	} else if !writtenFirst(home.Body, alloc.Result, map[*ir.Value]bool{}) && slices.ContainsFunc(around, func(l *ir.Loop) bool { return !l.Parallel }) {
		return false
	}
	cell := &ir.Alloc{Result: u.Leaf(ir.OpFresh, ir.Pointer, alloc.Result.Name), Elem: alloc.Elem, Pos: alloc.Pos}
	u.substitute(ir.Substitution{element: cell.Result}, home.Body...)
	home.Body = slices.Insert(home.Body, 0, ir.Stmt(cell))
	return true
}

// soleElement returns the one element of array that the kernel uses, if it uses array in no other way.
func soleElement(launch *ir.Launch, array *ir.Value) (element *ir.Value, ok bool) {
	for s := range ir.Walk(launch.Body...) {
		for _, operand := range s.Operands() {
			if !(*operand).Uses(array) {
				continue
			}
			first := *operand
			for first.Op.IsAddress() && first.Args[0] != array {
				first = first.Args[0]
			}
			if operand != addressSlot(s) || first.Op != ir.OpIndex || element != nil && first != element {
				return nil, false
			}
			element = first
		}
	}
	return element, element != nil && !launch.Guard.Uses(array)
}

// repeaterBetween returns the outermost statement that may run launch more than once for one run of alloc.
func (u *unit) repeaterBetween(alloc *ir.Alloc, launch *ir.Launch) ir.Stmt {
	for s := range ir.Walk(u.fn.Body...) {
		switch s.(type) {
		case *ir.Loop, *ir.Go:
			inside := slices.Collect(ir.Walk(s))
			if slices.Contains(inside, ir.Stmt(launch)) && !slices.Contains(inside, ir.Stmt(alloc)) {
				return s
			}
		}
	}
	return nil
}

// writtenFirst reports whether block reads array only where written, which it extends, says it has stored.
func writtenFirst(block ir.Block, array *ir.Value, written map[*ir.Value]bool) bool {
	for _, s := range block {
		if place, reads := ir.Reads(s); reads && place.Addr != nil && place.Addr.Root() == array && !written[place.Addr] {
			return false
		}
		if store, ok := s.(*ir.Store); ok {
			written[store.Addr] = true
		}
		var sides []map[*ir.Value]bool
		for _, nested := range s.Blocks() {
			sides = append(sides, maps.Clone(written))
			if !writtenFirst(*nested, array, sides[len(sides)-1]) {
				return false
			}
		}
		if _, branches := s.(*ir.If); branches {
			for addr := range sides[0] {
				written[addr] = sides[1][addr]
			}
		}
	}
	return true
}

// allocateInFallback makes the array when the fallback first needs it, and returns what replaces alloc.
func (u *unit) allocateInFallback(launch *ir.Launch, alloc *ir.Alloc) ir.Stmt {
	holder := u.newVar(ir.Pointer, alloc.Result.Name)
	late := *alloc
	late.Result = u.Leaf(ir.OpFresh, ir.Pointer, alloc.Result.Name)
	getOld, old := u.read(ir.Place{Var: holder}, ir.Pointer)
	getNew, array := u.read(ir.Place{Var: holder}, ir.Pointer)
	u.substitute(ir.Substitution{alloc.Result: array}, launch.Fallback...)
	launch.Fallback = append(ir.Block{
		getOld,
		&ir.If{Cond: u.Not(u.NotNil(old)), Then: ir.Block{&late, &ir.Set{Var: holder, Value: late.Result}}},
		getNew,
	}, launch.Fallback...)
	return &ir.Decl{Var: holder}
}
