package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of fuseStencils that says what each launch of a chain reads and writes.

// A stage is a launch of a chain, with a copy of its loop that may be changed.
type stage struct {
	launch *ir.Launch
	loop   *ir.Loop
	nest   *analysis.Nest
	// guard covers the launch's own and the checks that the copy has lost.
	guard *ir.Value
	// uses are its accesses to memory that it does not make.
	uses []*use
}

// A use is an access, with the conditions of the branches around it.
type use struct {
	*analysis.Access
	stage *stage
	conds []*ir.Value
	// temporary is nil for any other array.
	temporary *temporary
	// addr is that of the temporary's element. Its index is at, plus column if that is checked to be below width.
	addr          *ir.Value
	at            analysis.Poly
	column, width *ir.Value
}

func (c *chain) stageOf(launch *ir.Launch) (*stage, string) {
	st := &stage{launch: launch, loop: c.cloneLoop(launch.Loop())}
	where := "the loop at " + c.report.Place(st.loop.Pos())
	if launch.Processor {
		return nil, where + " has windows of its own"
	}
	st.guard = c.All(launch.Guard, LiftChecks(c.Builder, st.loop, nil))
	st.nest = analysis.NestOf(c.Builder, st.loop)
	st.guard = c.All(st.guard, c.missesFixedReads(st.nest))
	if !c.ownsElements(st) {
		return nil, where + " updates elements that its iterations may share"
	}
	conds := map[ir.Stmt][]*ir.Value{}
	c.conditions(st.loop.Body, nil, conds)
	for _, a := range st.nest.Accesses {
		if st.nest.PrivateTo(a, st.loop) {
			continue
		}
		u := &use{Access: a, stage: st, conds: conds[a.Stmt]}
		at := slices.IndexFunc(c.temporaries, func(t *temporary) bool { return t.Result == a.Addr.Root() })
		if at >= 0 && !c.locate(u, c.temporaries[at]) || a.Base == nil || a.Write && (a.Type == ir.Pointer || analysis.InHeader(a.Addr)) {
			return nil, "the memory used at " + c.report.Place(ir.PositionOf(a.Stmt)) + " is no plain array of numbers"
		}
		if at < 0 {
			u.at = a.Steps[0].Index
		}
		st.uses = append(st.uses, u)
	}
	return st, ""
}

// ownsElements has the guard make sure that no two iterations update one element, and makes those updates plain stores.
func (c *chain) ownsElements(st *stage) bool {
	owned := c.Bool(!ir.Has[*ir.Atomic](st.loop))
	c.eachSharedRewrite(st.nest, func(_ ir.Stmt, _ *ir.Loop, apart *ir.Value) { owned = c.All(owned, apart) })
	updates := slices.DeleteFunc(slices.Collect(ir.Walk(st.loop)), func(s ir.Stmt) bool { return !isMemoryUpdate(s) })
	for _, s := range updates {
		update, ok := s.(*ir.Update)
		owned = c.All(owned, c.Bool(ok && update.Op != ir.OpAssign), c.ownership(st.nest, s, isParallel))
	}
	if st.guard = c.All(st.guard, owned); owned.IsFalse() || len(updates) == 0 {
		return !owned.IsFalse()
	}
	st.loop.Body = ir.Rewrite(st.loop.Body, func(s ir.Stmt) ir.Block {
		if isMemoryUpdate(s) {
			return c.asStore(s.(*ir.Update))
		}
		return ir.Block{s}
	})
	st.nest = analysis.NestOf(c.Builder, st.loop)
	return true
}

// conditions records what is known to hold at each statement in block.
func (u *unit) conditions(block ir.Block, known []*ir.Value, at map[ir.Stmt][]*ir.Value) {
	for _, s := range block {
		at[s] = known
		if load, ok := s.(*ir.Load); ok && load.When != nil {
			at[s] = u.appendFacts(slices.Clip(known), load.When)
		}
		for side, nested := range s.Blocks() {
			inside := known
			if branch, ok := s.(*ir.If); ok {
				inside = u.appendFacts(slices.Clip(known), []*ir.Value{branch.Cond, u.Not(branch.Cond)}[side])
			}
			u.conditions(*nested, inside, at)
		}
		if branch, ok := s.(*ir.If); ok && ir.Terminates(branch.Then) {
			known = u.appendFacts(slices.Clip(known), u.Not(branch.Cond))
		}
	}
}

func (u *unit) appendFacts(facts []*ir.Value, cond *ir.Value) []*ir.Value {
	for _, c := range cond.Conjuncts() {
		if either := u.Not(c); c.Op == ir.OpNot && either.Op == ir.OpOr {
			facts = u.appendFacts(u.appendFacts(facts, u.Not(either.Args[0])), u.Not(either.Args[1]))
		} else {
			facts = append(facts, c)
		}
	}
	return facts
}

// elementAddress returns the start of the chain addr that selects an elem from its root, or nil.
func elementAddress(addr *ir.Value, elem *ir.Type) (element *ir.Value) {
	for p := addr; p.Op.IsAddress(); p = p.Args[0] {
		if p.Op != ir.OpSlice || p.Mem != elem {
			element = p
		}
	}
	if element == nil || element.Op != ir.OpIndex || element.Mem != elem {
		return nil
	}
	return element
}

// indexOf returns which element of its root the address of an element is.
func (u *unit) indexOf(element *ir.Value) (index analysis.Poly) {
	for p := element; p.Op.IsAddress(); p = p.Args[0] {
		index = index.Plus(analysis.PolyOf(u.Builder, p.Args[1]))
	}
	return index
}

func (c *chain) locate(u *use, t *temporary) bool {
	if u.temporary, u.addr = t, elementAddress(u.Addr, t.Elem); u.addr == nil {
		return false
	}
	row, column, width := u.addr.Args[0], u.addr.Args[1], u.addr.Args[2]
	if u.at = c.indexOf(u.addr); row.IsRow() && !u.isEarly() && !u.stage.nest.Varies(width) && !column.Uses(u.stage.loop.Index) {
		u.at, u.column, u.width = c.indexOf(row), column, width
	}
	return true
}

func (u *use) isEarly() bool {
	load, ok := u.Stmt.(*ir.Load)
	return ok && load.Early
}

// stores returns the stage's writes of t, or with a nil t those of all other arrays.
func (st *stage) stores(t *temporary) []*use {
	return slices.DeleteFunc(slices.Clone(st.uses), func(u *use) bool { return !u.Write || u.temporary != t })
}

func (st *stage) produces() bool {
	return slices.ContainsFunc(st.uses, func(u *use) bool { return u.Write && u.temporary != nil })
}

// hasEffects reports whether the stage does more than write temporaries.
func (st *stage) hasEffects() bool {
	return len(st.stores(nil)) > 0 || len(analysis.Reductions(st.loop)) > 0
}

// writesAlike reports whether the stage writes the same places of t, and reads none, whatever the data and
// the values that change. place gives the part of a use that must not change.
func (st *stage) writesAlike(t *temporary, changes func(*ir.Value) bool, place func(*use) *ir.Value) bool {
	varies := func(v *ir.Value) bool {
		return v.Contains(func(leaf *ir.Value) bool {
			_, index := st.nest.Defs[leaf].(*ir.Loop)
			return len(leaf.Args) == 0 && (changes(leaf) || !index && st.nest.Defs[leaf] != nil)
		})
	}
	stores := map[ir.Stmt]bool{}
	for _, u := range st.uses {
		if u.temporary == t && (!u.Write || varies(place(u)) || slices.ContainsFunc(indicesWithin(u.Addr, u.addr), varies)) {
			return false
		}
		stores[u.Stmt] = u.temporary == t
	}
	return runsAlike(ir.Block{st.loop}, stores, varies)
}

// indicesWithin returns the indices by which addr goes on from element.
func indicesWithin(addr, element *ir.Value) (indices []*ir.Value) {
	for ; addr != element; addr = addr.Args[0] {
		if addr.Op != ir.OpField {
			indices = append(indices, addr.Args[1])
		}
	}
	return indices
}

// runsAlike reports whether nothing that varies decides which addresses the stores in block get to.
func runsAlike(block ir.Block, stores map[ir.Stmt]bool, varies func(*ir.Value) bool) bool {
	left := false
	for _, s := range block {
		if ir.Any(func(inner ir.Stmt) bool { return stores[inner] }, s) {
			loop, _ := s.(*ir.Loop)
			branch, _ := s.(*ir.If)
			switch {
			case left, loop != nil && (loop.Hi == nil || varies(loop.Lo) || varies(loop.Hi) || len(ir.Exits(loop)) > 0):
				return false
			case branch != nil && varies(branch.Cond):
				if certainStores(ir.Block{s}, stores) == nil {
					return false
				}
			case slices.ContainsFunc(s.Blocks(), func(nested *ir.Block) bool { return !runsAlike(*nested, stores, varies) }):
				return false
			}
		}
		left = left || len(ir.Exits(s)) > 0
	}
	return true
}

// certainStores returns the addresses that the stores in block write, or nil unless every way through it writes them all.
func certainStores(block ir.Block, stores map[ir.Stmt]bool) map[*ir.Value]bool {
	written := map[*ir.Value]bool{}
	for _, s := range block {
		branch, ok := s.(*ir.If)
		switch {
		case stores[s]:
			written[s.(*ir.Store).Addr] = true
		case len(ir.Exits(s)) > 0:
			return nil
		case ok:
			then, otherwise := certainStores(branch.Then, stores), certainStores(branch.Else, stores)
			if then == nil || otherwise == nil || !maps.Equal(then, otherwise) {
				return nil
			}
			maps.Copy(written, then)
		case ir.Any(func(inner ir.Stmt) bool { return stores[inner] }, s):
			return nil
		}
	}
	return written
}

// eachClash visits the pairs of a write and another use, of different stages or of one that runs again
// for its neighbours, whose arrays the launch's test for overlap cannot tell apart.
func (c *chain) eachClash(visit func(write, other *use) string) string {
	for _, st := range c.stages {
		for _, write := range st.stores(nil) {
			for _, rival := range c.stages {
				for _, other := range rival.uses {
					if other.temporary != nil || rival == st && (other.Write || !st.produces()) || !analysis.MayAlias(write.Cell, other.Cell) ||
						write.Base != other.Base && !likelyOverlap(write.Base, other.Base) {
						continue
					}
					if obstacle := visit(write, other); obstacle != "" {
						return obstacle
					}
				}
			}
		}
	}
	return ""
}

func (c *chain) describeClash(write, other *use) string {
	return "the array written at " + c.report.Place(ir.PositionOf(write.Stmt)) + " is also used at " + c.report.Place(ir.PositionOf(other.Stmt))
}

// sources lists the loops that the stages run.
func (c *chain) sources() (all []ir.Source) {
	for _, st := range c.stages {
		all = append(all, st.loop.Sources...)
	}
	return all
}
