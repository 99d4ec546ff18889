package ccode

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A vectoriser writes the body of a parallel loop for several iterations at once, one in each lane.
// What is the same in every lane it leaves to the scalar printer. That is sound because a statement
// with any effect runs only while some lane is active.
type vectoriser struct {
	*laneLoop
	width int
	activeLanes
	packs map[string]pack
	// byLane holds the leaves that are defined lane by lane.
	byLane map[*ir.Value]bool
	// unread holds the results of loads that can still be made, and pending lists those that must
	// be before memory changes. A load that waits for its first use needs no register until then.
	unread  map[*ir.Value]lazyLoad
	pending []*ir.Value
	// rereadable holds the results whose lanes memory goes on holding.
	rereadable map[*ir.Value]bool
	// maskLeaves stand for the bits of each mask, by the name of its first part.
	maskLeaves map[string]*ir.Value
	// vectorVars holds the variables that have a copy in each lane, and sums those of reductions.
	vectorVars, sums map[*ir.Var]pack
	// latest gives the leaf that still equals a variable.
	latest map[*ir.Var]*ir.Value
	open   []openLabel
	// prefetches is set if consecutive loads should also fetch ahead, and prefetchesGathers if indirect ones should.
	prefetches, prefetchesGathers bool
	// The leaders fetch what lies lead bytes ahead.
	leaders []*access
	lead    string
	// streams, unless it is "", is the condition for stores to arrays that are only written to go around the caches.
	streams string
	// storing, unless it is no pack, masks the lanes that no other vector stores for.
	storing pack
	// work counts the loop being written, which is one of works.
	work   *work
	works  []*work
	report *LaneReport
}

type activeLanes struct {
	// mask is no pack while all lanes are active.
	mask pack
	// allLive is set if those are all that remain in the innermost open label.
	allLive bool
}

// An openLabel is an enclosing Labeled that lanes leave at different times, and the mask of those still in it.
type openLabel struct {
	label *ir.Label
	live  pack
}

func (v *vectoriser) varying(x *ir.Value) bool { return v.lanes.Varying(x) }

// masked writes steps for some of the active lanes.
func (v *vectoriser) masked(lanes activeLanes, steps []step) {
	if len(steps) == 0 {
		return
	}
	outer, head := v.activeLanes, ""
	if slices.ContainsFunc(steps, func(s step) bool { return ir.Any(needsActiveLane, s...) }) {
		head = "if (" + v.anyOf(lanes.mask) + ")"
	}
	v.activeLanes = lanes
	v.Braces(head, func() { v.steps(steps) })
	v.activeLanes = outer
}

func needsActiveLane(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Decl, *ir.Get, *ir.Break, *ir.If, *ir.Labeled:
		return false
	case *ir.Set:
		// Harmless without one, but worth skipping.
		return s.Value.Contains((*ir.Value).IsLibraryCall)
	case *ir.Update:
		return s.Var == nil || s.Op == ir.OpAssign
	}
	return true
}

func (v *vectoriser) divergesFrom(stmts ...ir.Stmt) bool {
	return slices.ContainsFunc(ir.Exits(stmts...), v.lanes.Divergent)
}

func (v *vectoriser) innermost() openLabel { return v.open[len(v.open)-1] }

// remaining returns the active lanes that have not broken out since the mask was made.
func (v *vectoriser) remaining() activeLanes {
	if v.allLive {
		return activeLanes{v.copyOf(v.innermost().live), true}
	}
	return activeLanes{mask: v.within(v.copyOf(v.innermost().live))}
}

func (v *vectoriser) block(block ir.Block) { v.steps(v.arrange(block)) }

func (v *vectoriser) steps(steps []step) {
	for i, s := range steps {
		if v.step(s); v.divergesFrom(s...) {
			v.masked(v.remaining(), steps[i+1:])
			return
		}
	}
	// Nothing is left that could use them.
	v.pending = nil
}

func (v *vectoriser) step(s step) {
	switch first := s[0].(type) {
	case *ir.Check:
		v.check(ir.Block(s))
	case *ir.Load:
		v.load(s)
	case *ir.Store:
		v.store(s)
	case *ir.Decl, *ir.Get, *ir.Set:
		v.variableStmt(first)
	case *ir.Update:
		v.update(first)
	default:
		v.settle()
		v.control(first)
	}
}

func (v *vectoriser) variableStmt(s ir.Stmt) {
	variable := *ir.VarOf(s)
	if get, ok := s.(*ir.Get); ok && v.varying(get.Result) {
		v.work.carry(get.Result)
		v.bind(get.Result, v.copyOf(v.vectorVars[variable]))
	} else if v.lanes.SharedVar(variable) {
		v.stmt(s, nil)
	}
	if !v.lanes.VaryingVar(variable) {
		return
	}
	switch s := s.(type) {
	case *ir.Decl:
		v.vectorVars[variable] = v.declare(v.vector(v.Zero(variable.Type)))
	case *ir.Get:
		v.latest[variable] = s.Result
	case *ir.Set:
		v.assign(v.vectorVars[variable], v.latest[variable], s.Value, v.lanes.Merges(s))
		delete(v.latest, variable)
	}
}

// assign sets a variable to x, in all lanes unless it merges. old, if it is not nil, is what the variable holds.
func (v *vectoriser) assign(variable pack, old, x *ir.Value, merges bool) {
	var value pack
	switch {
	case !merges || !v.isMasked():
		value = v.vector(x)
	case x.Op == ir.OpAdd && x.Type.IsInteger() && slices.Contains(x.Args, old):
		// A count adds nothing in idle lanes, and a mask is -1 in the others.
		bits, by := unsigned(x.Type), x.Args[1-slices.Index(x.Args, old)]
		if by.Is(1) {
			value = v.apply(v.as(bits, variable), "-", v.resize(v.mask, bits))
		} else {
			value = v.apply(v.as(bits, variable), "+", v.as(bits, v.keep(v.mask, v.vector(by))))
		}
	default:
		value = v.blend(v.mask, v.vector(x), variable)
	}
	v.work.keep(variable, x)
	v.overwrite(variable, value)
}

func (v *vectoriser) control(s ir.Stmt) {
	if v.goesLaneByLane(s) {
		v.eachLaneUnrolled(ir.Block{s})
		return
	}
	switch s := s.(type) {
	case *ir.Alloc:
		v.allocForAll(s)
	case *ir.Best:
		v.best(s)
	case *ir.If:
		v.branch(s)
	case *ir.Labeled:
		v.labeled(s)
	case *ir.Break:
		v.leave(s)
	case *ir.Loop:
		if v.leftovers[s] {
			v.uncounted(func() { v.innerLoop(s) })
		} else {
			v.innerLoop(s)
		}
	}
}

func (v *vectoriser) labeled(s *ir.Labeled) {
	if !v.lanes.Divergent(s.Label) {
		v.stmt(s, v.block)
		return
	}
	outer := v.activeLanes
	v.open = append(v.open, openLabel{s.Label, v.declare(v.resize(v.maskOrAll(), v.laneType(ir.Bool)))})
	v.allLive = true
	v.stmt(s, v.block)
	v.open, v.activeLanes = v.open[:len(v.open)-1], outer
}

// leavesTogether reports whether a break to label is taken by every lane that is still inside it.
func (v *vectoriser) leavesTogether(label *ir.Label) bool {
	return !v.lanes.Divergent(label) || v.allLive && v.innermost().label == label
}

func (v *vectoriser) leave(s *ir.Break) {
	if v.leavesTogether(s.Label) {
		v.stmt(s, nil)
		return
	}
	from := slices.IndexFunc(v.open, func(o openLabel) bool { return o.label == s.Label })
	for _, o := range v.open[from:] {
		v.switchOff(o.live, v.maskOrAll())
	}
}

func (v *vectoriser) switchOff(live, lanes pack) {
	v.work.keep(live, nil)
	v.overwrite(live, v.logic(ir.OpAnd, live, v.not(lanes)))
}

func (v *vectoriser) branch(s *ir.If) {
	if !v.varying(s.Cond) && s.Guard {
		v.Braces("if ("+v.likely(s.Cond)+")", func() { v.block(s.Then) })
		v.Else(func() { v.uncounted(func() { v.checked(s.Else) }) })
		return
	} else if !v.varying(s.Cond) {
		v.stmt(s, v.block)
		return
	}
	if len(s.Then) == 1 && len(s.Else) == 0 {
		if exit, ok := s.Then[0].(*ir.Break); ok && v.leavesTogether(exit.Label) {
			v.leaveIf(s.Cond, exit)
			return
		}
	}
	cond := v.vector(s.Cond)
	if s.Guard {
		// The checked form is right for every lane, so one failure sends them all there.
		v.Braces("if (!RARELY("+v.anyOf(v.within(v.not(cond)))+"))", func() { v.block(s.Then) })
		v.Else(func() { v.uncounted(func() { v.eachLane(s.Else) }) })
		return
	}
	v.masked(activeLanes{mask: v.within(cond)}, v.arrange(s.Then))
	v.masked(activeLanes{mask: v.within(v.not(cond))}, v.arrange(s.Else))
}

// checked writes the rare side of a guard that all lanes share, as scalar code unless they share its effects too.
func (v *vectoriser) checked(block ir.Block) {
	if len(ir.Exits(block...)) > 0 || slices.ContainsFunc(v.ownVars(block), v.lanes.SharedVar) {
		v.block(block)
	} else {
		v.eachLane(block)
	}
}

// leaveIf tests the reasons for a break one by one, so that those which all lanes share cost no vector work.
func (v *vectoriser) leaveIf(cond *ir.Value, exit *ir.Break) {
	switch {
	case !v.varying(cond):
		v.Braces("if ("+v.value(cond)+")", func() { v.leave(exit) })
	case cond.Op == ir.OpOr:
		v.leaveIf(cond.Args[0], exit)
		v.leaveIf(cond.Args[1], exit)
	case cond.Op == ir.OpNot && cond.Args[0].Op == ir.OpAnd:
		v.leaveIf(v.Not(cond.Args[0].Args[0]), exit)
		v.leaveIf(v.Not(cond.Args[0].Args[1]), exit)
	default:
		v.switchOff(v.innermost().live, v.vector(cond))
	}
}
