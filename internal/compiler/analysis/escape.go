package analysis

import "github.com/sinter-go/sinter/internal/compiler/ir"

// Confined returns the allocations in body that are dead by the time they are made again or body ends:
// their address is never shown to host code, never kept from one iteration to the next, and stored
// only in other allocations of which that is true, as the rows of a temporary grid are.
func Confined(body ir.Block) map[*ir.Alloc]bool {
	e, confined := LifetimesOf(body), map[*ir.Alloc]bool{}
	for alloc := range ir.Find[*ir.Alloc](body...) {
		confined[alloc] = e.DiesWith(alloc, alloc)
	}
	return confined
}

// Lifetimes says how long the allocations of a function may be in use.
type Lifetimes struct {
	defs map[*ir.Value]ir.Stmt
	// feeds and contents are the pointers that are put in each variable and allocation.
	feeds    map[*ir.Var][]*ir.Value
	contents map[*ir.Alloc][]*ir.Value
	// depth counts the loops around each Alloc and Loop. varDepth is one more for each Decl.
	depth    map[ir.Stmt]int
	varDepth map[*ir.Var]int
	sinks    []sink
	// lasts gives the least depth of an allocation's sinks, and stored is set if one of those is memory.
	lasts  map[*ir.Alloc]int
	stored map[*ir.Alloc]bool
}

// LifetimesOf analyses a function's body.
func LifetimesOf(body ir.Block) *Lifetimes {
	e := &Lifetimes{
		defs: ir.ScopeOf(body...).Defs, feeds: map[*ir.Var][]*ir.Value{}, contents: map[*ir.Alloc][]*ir.Value{},
		depth: map[ir.Stmt]int{}, varDepth: map[*ir.Var]int{}, lasts: map[*ir.Alloc]int{}, stored: map[*ir.Alloc]bool{},
	}
	e.block(body, 0)
	for _, sink := range e.sinks {
		e.origins(sink.value, map[*ir.Value]bool{}, func(alloc *ir.Alloc) {
			e.lasts[alloc], e.stored[alloc] = min(e.lasts[alloc], sink.depth), e.stored[alloc] || sink.inMemory
		})
	}
	return e
}

// Depth counts the loops around an allocation.
func (e *Lifetimes) Depth(alloc *ir.Alloc) int { return e.depth[alloc] }

// DiesWith reports whether what alloc makes is dead by the end of the iteration that makes other, which encloses it.
func (e *Lifetimes) DiesWith(alloc, other *ir.Alloc) bool { return e.lasts[alloc] >= e.depth[other] }

// DiesIn reports whether it is by the end of an iteration of a loop around it.
func (e *Lifetimes) DiesIn(alloc *ir.Alloc, loop *ir.Loop) bool {
	return e.lasts[alloc] > e.depth[loop]
}

// IsStored reports whether memory may hold a pointer to it.
func (e *Lifetimes) IsStored(alloc *ir.Alloc) bool { return e.stored[alloc] }

// MayHold reports whether a variable may.
func (e *Lifetimes) MayHold(v *ir.Var, alloc *ir.Alloc) (holds bool) {
	seen := map[*ir.Value]bool{}
	for _, fed := range e.feeds[v] {
		e.origins(fed, seen, func(origin *ir.Alloc) { holds = holds || origin == alloc })
	}
	return holds
}

// LeadsTo reports whether a pointer may point into an allocation that matches, or have come from one.
func (e *Lifetimes) LeadsTo(p *ir.Value, match func(*ir.Alloc) bool) (found bool) {
	e.origins(p, map[*ir.Value]bool{}, func(origin *ir.Alloc) { found = found || match(origin) })
	return found
}

// A sink is a pointer kept in something that lives as long as an iteration of the loop at depth; -1 is forever.
type sink struct {
	value    *ir.Value
	depth    int
	inMemory bool
}

func (e *Lifetimes) block(block ir.Block, depth int) {
	for _, s := range block {
		inner := depth
		switch s := s.(type) {
		case *ir.Alloc:
			e.depth[s], e.lasts[s] = depth, depth
		case *ir.Decl:
			e.varDepth[s.Var] = depth + 1
		case *ir.Loop:
			e.depth[s], inner = depth, depth+1
		case *ir.Go:
			inner++
			for _, operand := range s.Operands() {
				e.sinks = append(e.sinks, sink{*operand, -1, true})
			}
		}
		if place, value := ir.Writes(s); value != nil && value.Type == ir.Pointer {
			e.put(value, place)
		}
		for _, nested := range s.Blocks() {
			e.block(*nested, inner)
		}
	}
}

func (e *Lifetimes) put(pointer *ir.Value, place ir.Place) {
	lasts := -1
	if place.Var != nil {
		e.feeds[place.Var], lasts = append(e.feeds[place.Var], pointer), e.varDepth[place.Var]-1
	} else if holder, ok := e.defs[place.Addr.Root()].(*ir.Alloc); ok {
		e.contents[holder], lasts = append(e.contents[holder], pointer), e.depth[holder]
	}
	e.sinks = append(e.sinks, sink{pointer, lasts, place.Var == nil})
}

// origins visits the allocations that p may point into or lead to, and those that it may have been read from.
func (e *Lifetimes) origins(p *ir.Value, seen map[*ir.Value]bool, visit func(*ir.Alloc)) {
	p.Visit(seen, func(v *ir.Value) bool {
		if v.Type != ir.Pointer {
			return false
		}
		switch def := e.defs[v].(type) {
		case *ir.Alloc:
			visit(def)
			for _, held := range e.contents[def] {
				e.origins(held, seen, visit)
			}
		case *ir.Load:
			e.origins(def.Addr, seen, visit)
		case *ir.Get:
			for _, fed := range e.feeds[def.Var] {
				e.origins(fed, seen, visit)
			}
		}
		return true
	})
}
