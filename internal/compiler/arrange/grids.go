package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
)

// checkGrids tests the indices into nested slices once for a task, against the shortest row of each, which the runtime measures.
//
//	par i { n = len(a[i]); par j { check below(j, n); ... } }    =>    if hi <= shortest(a) { par i { par j { ... } } }
func (t *arranger) checkGrids(top *ir.Loop) {
	g := gridChecker{arranger: t, nest: analysis.NestOf(t.Builder, top), shortest: map[int]*ir.Value{}}
	checks := map[*ir.Value]*ir.Check{}
	// Rows that were loaded early have conditions of their own, which can go the same way.
	needed := g.neededLoads()
	top.Body = ir.Rewrite(top.Body, func(s ir.Stmt) (out ir.Block) {
		if load, ok := s.(*ir.Load); ok && load.When != nil && needed[load.Result] {
			for _, cond := range load.When.Conjuncts() {
				if checks[cond] == nil && (cond.Op == ir.OpBelow || !g.nest.Varies(cond)) {
					checks[cond] = &ir.Check{Cond: cond}
					out = append(out, checks[cond])
				}
			}
		}
		return append(out, s)
	})
	lifted := pass.LiftChecks(t.Builder, top, g.againstShortest)
	remains := map[*ir.Value]bool{}
	top.Body = ir.Rewrite(top.Body, func(s ir.Stmt) ir.Block {
		if check, ok := s.(*ir.Check); ok && checks[check.Cond] == check {
			remains[check.Cond] = true
			return nil
		}
		return ir.Block{s}
	})
	for load := range ir.Find[*ir.Load](top) {
		if load.When != nil && needed[load.Result] {
			g.dropConditions(load, func(cond *ir.Value) bool { return checks[cond] != nil && !remains[cond] })
		}
	}
	t.require(lifted)
	for view := range t.Views {
		if param := g.shortest[view]; param != nil && lifted.Uses(param) {
			t.Scalars = append(t.Scalars, emit.Argument{Value: param, Param: param, Slot: t.Slots + len(t.Shortest)})
			t.Shortest = append(t.Shortest, view)
		}
	}
	if len(t.Shortest) > 0 {
		t.note(top.Pos(), "the lengths of the rows that the loop at %s uses are checked once, before it")
	}
}

type gridChecker struct {
	*arranger
	nest     *analysis.Nest
	shortest map[int]*ir.Value
}

// neededLoads returns the results of those that lead to memory which every iteration uses.
func (g *gridChecker) neededLoads() map[*ir.Value]bool {
	needed := map[*ir.Value]bool{}
	var need func(addr *ir.Value)
	need = func(addr *ir.Value) {
		for ; addr.Op.IsAddress(); addr = addr.Args[0] {
			if addr.Op != ir.OpField && g.header(addr.Args[2]) != nil {
				needed[addr.Args[2]] = true
			}
		}
		if load := g.header(addr); load != nil && !needed[addr] {
			needed[addr] = true
			need(load.Addr)
		}
	}
	for _, a := range g.nest.Accesses {
		if a.Always {
			need(a.Addr)
		}
	}
	return needed
}

// header returns the load of v, if v is a word of a slice.
func (g *gridChecker) header(v *ir.Value) *ir.Load {
	if load, ok := g.nest.Defs[v].(*ir.Load); ok && load.Addr.Op == ir.OpField && load.Addr.Mem == ir.SliceHeader {
		return load
	}
	return nil
}

// dropConditions also drops the test for nil of a slice that is known to have elements.
func (g *gridChecker) dropConditions(load *ir.Load, holds func(*ir.Value) bool) {
	conds := slices.DeleteFunc(load.When.Conjuncts(), holds)
	if root := load.Addr.Root(); len(conds) == 1 && conds[0] == g.NotNil(root) && g.header(root) != nil && len(load.When.Conjuncts()) > 1 {
		conds = nil
	}
	if load.When = g.All(conds...); load.When.IsTrue() {
		load.When, load.Early = nil, false
	}
}

func (g *gridChecker) againstShortest(check *ir.Check) *ir.Value {
	cond := check.Cond
	if cond.Op != ir.OpBelow {
		return cond
	}
	load := g.header(cond.Args[1])
	if load == nil || load.Addr.Field() != 1 || len(g.nest.Of(load)) != 1 {
		return cond
	}
	access := g.nest.Of(load)[0]
	view := g.ViewOf(access)
	rows, columns := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	if view < 0 || access.Blurred || !g.Views[view].HoldsSlices() || g.Views[view].Written || !g.indicesOf(load.Addr, rows) || !g.indicesOf(cond.Args[0], columns) {
		return cond
	}
	for index := range rows {
		if columns[index] {
			// The rows of a triangle may well be no longer than they need be.
			return cond
		}
	}
	if g.shortest[view] == nil {
		g.shortest[view] = g.Result(ir.Int)
	}
	return g.Binary(ir.OpBelow, cond.Args[0], g.shortest[view])
}

// indicesOf adds the loop indices that decide v. It fails if the data has a say.
func (g *gridChecker) indicesOf(v *ir.Value, indices map[*ir.Value]bool) bool {
	return !v.Contains(func(part *ir.Value) bool {
		switch def := g.nest.Defs[part].(type) {
		case nil:
			return false
		case *ir.Loop:
			indices[part] = true
			return def.Hi == nil || !g.indicesOf(def.Lo, indices) || !g.indicesOf(def.Hi, indices)
		}
		return g.header(part) == nil || !g.indicesOf(g.header(part).Addr, indices)
	})
}
