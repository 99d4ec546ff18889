package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A vectoriser writes the body of a parallel loop for several iterations at once, one in each lane.
// What is the same in every lane it leaves to the scalar printer. That is sound because a statement
// with any effect runs only while some lane is active.
type vectoriser struct {
	*printer
	lanes *analysis.Lanes
	width int
	// mask names the active lanes, and is "" while all are.
	mask string
	// byLane holds the leaves that were defined lane by lane.
	byLane map[*ir.Value]bool
	// rereadable gives the address of each integer that memory still holds. Reading one lane from
	// there is cheaper than taking it out of the vector.
	rereadable map[*ir.Value]*ir.Value
	effects    *analysis.Effects
	// vectorVars names the variables that have a copy in each lane, and sums those of reductions.
	vectorVars, sums map[*ir.Var]string
	open             []openLabel
	// prefetching is set while consecutive loads should also fetch ahead.
	prefetching bool
	// streams is set if stores to arrays that are only written may go around the caches.
	streams bool
}

// An openLabel is an enclosing Labeled that lanes leave at different times, and the mask of those still in it.
type openLabel struct {
	label *ir.Label
	live  string
}

func (v *vectoriser) varying(x *ir.Value) bool { return v.lanes.Varying(x) }

func (v *vectoriser) maskOrAll() string {
	if v.mask == "" {
		return v.vector(v.Bool(true))
	}
	return v.mask
}

// within returns the active lanes of mask.
func (v *vectoriser) within(mask string) string {
	if v.mask != "" {
		mask = v.mask + " & " + mask
	}
	return v.define(v.vectorType(ir.Bool), mask)
}

// masked writes block for the lanes of mask.
func (v *vectoriser) masked(mask string, block ir.Block) {
	if len(block) == 0 {
		return
	}
	outer, head := v.mask, ""
	if ir.Any(needsActiveLane, block...) {
		head = "if (" + v.bits(mask) + ")"
	}
	v.mask = mask
	v.Braces(head, func() { v.block(block) })
	v.mask = outer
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

func (v *vectoriser) divergesFrom(s ir.Stmt) bool {
	return slices.ContainsFunc(ir.Exits(s), v.lanes.Divergent)
}

func (v *vectoriser) stillIn() string { return v.open[len(v.open)-1].live }

func (v *vectoriser) block(block ir.Block) {
	for i, s := range block {
		v.stmt(s)
		if v.divergesFrom(s) {
			v.masked(v.within(v.stillIn()), block[i+1:])
			return
		}
	}
}

func (v *vectoriser) isUniform(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Decl, *ir.Get, *ir.Set:
		return !v.lanes.VaryingVar(*ir.VarOf(s))
	case *ir.Labeled:
		return !v.lanes.Divergent(s.Label)
	case *ir.Break:
		return !v.lanes.Divergent(s.Label)
	case *ir.Update, *ir.Best, *ir.Loop:
		return false
	}
	return !slices.ContainsFunc(s.Operands(), func(operand **ir.Value) bool { return v.varying(*operand) })
}

func (v *vectoriser) stmt(s ir.Stmt) {
	if v.goesLaneByLane(s) {
		v.eachLaneUnrolled(ir.Block{s})
		return
	}
	if v.isUniform(s) {
		v.printer.stmt(s, v.block)
		return
	}
	switch s := s.(type) {
	case *ir.Decl:
		v.vectorVars[s.Var] = v.variable(v.vectorType(s.Var.Type), "{0}")
	case *ir.Get:
		v.Bind(s.Result, vector, v.define(v.vectorType(s.Var.Type), v.vectorVars[s.Var]))
	case *ir.Set:
		v.assign(v.vectorVars[s.Var], s.Value)
	case *ir.Load:
		v.load(s)
	case *ir.Store:
		v.store(s)
	case *ir.Check:
		v.check(s)
	case *ir.Update:
		v.update(s)
	case *ir.Best:
		v.best(s)
	case *ir.If:
		v.branch(s)
	case *ir.Labeled:
		v.open = append(v.open, openLabel{s.Label, v.variable(v.vectorType(ir.Bool), v.maskOrAll())})
		v.Braces("", func() { v.block(s.Body) })
		v.open = v.open[:len(v.open)-1]
	case *ir.Break:
		from := slices.IndexFunc(v.open, func(o openLabel) bool { return o.label == s.Label })
		for _, o := range v.open[from:] {
			v.Line("%s &= ~%s;", o.live, v.maskOrAll())
		}
	case *ir.Loop:
		v.innerLoop(s)
	}
}

func (v *vectoriser) assign(variable string, x *ir.Value) {
	value := v.vector(x)
	if v.mask != "" {
		value = v.blend(x.Type, v.mask, value, variable)
	}
	v.Line("%s = %s;", variable, value)
}

func (v *vectoriser) branch(s *ir.If) {
	cond := v.vector(s.Cond)
	if s.Guard {
		// The checked form is right for every lane, so one failure sends them all there.
		v.Braces("if (!RARELY("+v.bits(v.within("~"+cond))+"))", func() { v.block(s.Then) })
		v.Else(func() { v.eachLane(s.Else) })
		return
	}
	v.masked(v.within(cond), s.Then)
	v.masked(v.within("~"+cond), s.Else)
}

func (v *vectoriser) check(s *ir.Check) {
	if v.mask == "" && v.startsByLane(s.Cond) {
		for l := range v.width {
			v.failIf("!"+v.lane(s.Cond, l), s, func(x *ir.Value) string { return v.lane(x, l) })
		}
		return
	}
	failed := v.bits(v.within("~" + v.vector(s.Cond)))
	v.failIf(failed, s, func(x *ir.Value) string {
		if !v.varying(x) {
			return v.value(x)
		}
		return v.element(x.Type, v.spill(x.Type, v.vector(x)), call("__builtin_ctz", failed))
	})
}

func (v *vectoriser) update(s *ir.Update) {
	if sum := v.sums[s.Var]; sum != "" {
		v.assign(sum, v.Binary(s.Op, v.holding(s.Value.Type, sum), s.Value))
		return
	}
	// Lanes may share the place, so they take turns.
	v.eachLaneUnrolled(ir.Block{s})
}

// holding returns a leaf for what a vector variable holds now.
func (v *vectoriser) holding(t *ir.Type, variable string) *ir.Value {
	leaf := v.lanes.NewLeaf(t)
	v.Bind(leaf, vector, v.define(v.vectorType(t), variable))
	return leaf
}

// best lets the lanes try in turn, but only when one of them would win, which soon becomes rare.
func (v *vectoriser) best(s *ir.Best) {
	if s.Key.Var == nil {
		v.eachLane(ir.Block{s})
		return
	}
	t := s.Value.Type
	wins := v.compare(t, v.vector(s.Value), emit.Beats(s.Order), v.splat(t, v.vars[s.Key.Var]))
	v.Braces(fmt.Sprintf("if (RARELY(%s))", v.bits(v.within(wins))), func() { v.eachLane(ir.Block{s}) })
}
