package pass

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

const (
	// A stored temporary costs about as much as this many operations at each point. One that is kept
	// in a window costs fewer.
	storedCost, windowedCost = 64, 16
	// maxWindows bounds the temporaries of one launch, and with them the search for a chain that fuses.
	maxWindows = 24
)

// fuseStencils keeps a temporary out of memory although the launches after the one that writes it read its
// neighbours: by recomputing it where that is cheap, and otherwise through a window. The launches
// become the fallback of a new one, and only they still allocate it.
func fuseStencils(u *unit) {
	if u.fn.Off.Has(technique.Recomputation) {
		return
	}
	s := &stenciller{fuser: &fuser{unit: u}, replaced: map[ir.Stmt]ir.Stmt{}, measures: map[ir.Stmt]bool{}, scopes: map[ir.Stmt]*ir.Scope{}}
	for _, temporaries := range s.temporariesByBlock() {
		s.pending = temporaries
		s.recomputeAll(windowedCost)
		s.windowAll()
		s.recomputeAll(storedCost)
		for _, t := range s.pending {
			s.explain(t)
		}
	}
	if s.widenAll(&u.fn.Body); s.joined {
		u.fn.Body = ir.Rewrite(u.fn.Body, func(stmt ir.Stmt) ir.Block { return ir.Block{cmp.Or(s.replaced[stmt], stmt)} })
		tidy(u)
	}
}

type stenciller struct {
	*fuser
	// pending are the temporaries of one block that are still stored, in the order of their first uses.
	pending []*temporary
	// replaced gives what stands in the place of each allocation that has moved into a fallback.
	replaced map[ir.Stmt]ir.Stmt
	// measures holds the loops of earlier guards that read no memory, and so may run at any time.
	measures map[ir.Stmt]bool
	scopes   map[ir.Stmt]*ir.Scope
	joined   bool
}

// A temporary is an array that only some launches of one block use.
type temporary struct {
	*ir.Alloc
	block    *ir.Block
	launches []*ir.Launch
	// repeater is the outermost statement that may run the block again on the same array, or nil.
	repeater ir.Stmt
	// obstacle is why it is stored, and barred is set if nothing can change that.
	obstacle string
	barred   bool
}

func (s *stenciller) temporariesByBlock() (blocks [][]*temporary) {
	allocs, m := mentionsOf(&s.fn.Body, func(a *ir.Alloc) bool { return a.Count != nil && !a.Elem.HasPointers && a.Elem.Size > 0 })
	at := map[*ir.Block]int{}
	for _, alloc := range allocs {
		if t := s.temporaryOf(alloc, m); t != nil && t.barred {
			s.explain(t)
		} else if t != nil {
			if _, known := at[t.block]; !known {
				at[t.block], blocks = len(blocks), append(blocks, nil)
			}
			blocks[at[t.block]] = append(blocks[at[t.block]], t)
		}
	}
	for _, temporaries := range blocks {
		position := map[ir.Stmt]int{}
		for i, stmt := range *temporaries[0].block {
			position[stmt] = i
		}
		slices.SortStableFunc(temporaries, func(a, b *temporary) int { return position[a.launches[0]] - position[b.launches[0]] })
	}
	return blocks
}

// temporaryOf returns nil unless several launches use alloc.
func (s *stenciller) temporaryOf(alloc *ir.Alloc, m *mentions) *temporary {
	for around := m.parent[alloc]; around != nil; around = m.parent[around] {
		if _, inside := around.(*ir.Launch); inside {
			return nil
		}
	}
	t := &temporary{Alloc: alloc}
	bar := func(why string) { t.obstacle, t.barred = cmp.Or(t.obstacle, why), true }
	if !m.onlyAddressed(alloc.Result) {
		bar("it is returned, passed on or swapped with another")
	}
	for _, user := range m.users[alloc.Result] {
		path := m.path(alloc, user)
		depth := slices.IndexFunc(path, func(stmt ir.Stmt) bool { _, launch := stmt.(*ir.Launch); return launch })
		if depth < 0 {
			bar("the host code at " + s.report.Place(ir.PositionOf(user)) + " uses it")
			continue
		}
		launch := path[depth].(*ir.Launch)
		if t.block = cmp.Or(t.block, m.home[launch]); t.block != m.home[launch] {
			bar("its loops are not in one block")
		}
		if t.launches = slices.Compact(append(t.launches, launch)); addressSlot(user) != nil && launch != t.launches[0] {
			if _, value := ir.Writes(user); value != nil {
				bar("it is written again at " + s.report.Place(ir.PositionOf(user)))
			}
		}
		for _, around := range path[:depth] {
			switch around.(type) {
			case *ir.Loop, *ir.Go:
				t.repeater = cmp.Or(t.repeater, around)
			}
		}
	}
	if len(t.launches) < 2 {
		return nil
	}
	return t
}

// explain tells the first launch that reads several elements of t at a point why they come from memory.
func (s *stenciller) explain(t *temporary) {
	for _, launch := range t.launches[1:] {
		read := map[*ir.Value]bool{}
		for load := range ir.Find[*ir.Load](launch.Body...) {
			if load.Addr.Root() == t.Result {
				read[elementAddress(load.Addr, t.Elem)] = true
			}
		}
		if len(read) > 1 {
			launch.Notes = append(launch.Notes, s.nameOf(t.Alloc)+" is stored: "+t.obstacle)
			return
		}
	}
}

// A chain is consecutive launches as the stages of one, with the statements between them moved aside.
type chain struct {
	*stenciller
	group
	ruler
	temporaries []*temporary
	stages      []*stage
	// It takes up block from one statement to before another.
	block    *ir.Block
	from, to int
}

// chainOf gathers the launches from the first use of temporaries to the last, or says why they cannot be one.
func (s *stenciller) chainOf(temporaries []*temporary) (*chain, string) {
	var launches []*ir.Launch
	for _, t := range temporaries {
		launches = append(launches, t.launches...)
	}
	c, obstacle := s.gather(temporaries[0].block, temporaries, launches)
	if obstacle != "" {
		return nil, obstacle
	}
	c.trusted, c.limit = c.guard, temporaries[0].Count
	for _, t := range temporaries {
		obstacle = cmp.Or(obstacle, c.carriesOver(t))
	}
	return c, obstacle
}

// gather makes a chain of launches, of which the first is the earliest.
func (s *stenciller) gather(home *ir.Block, temporaries []*temporary, launches []*ir.Launch) (*chain, string) {
	c := &chain{stenciller: s, block: home, temporaries: temporaries, group: group{guard: s.Bool(true)}}
	c.ruler = ruler{unit: s.unit, measured: map[[2]*ir.Value]span{}}
	block, wanted, size := *home, map[ir.Stmt]bool{}, 0
	c.from = slices.Index(block, ir.Stmt(launches[0]))
	for _, launch := range launches {
		if !wanted[launch] {
			wanted[launch], size = true, size+ir.Size(launch.Body...)
		}
	}
	if size > maxFusedSize {
		return nil, "the fused loop would be too large"
	}
	for c.to = c.from; len(c.stages) < len(wanted); c.to++ {
		stmt := block[c.to]
		if s.measures[stmt] && !dependsOn(stmt, ir.ScopeOf(c.after...)) {
			c.before = append(c.before, stmt)
			continue
		} else if !wanted[stmt] {
			if obstacle := s.moveAside(&c.group, stmt); obstacle != "" {
				return nil, obstacle
			}
			continue
		}
		if obstacle := c.add(stmt.(*ir.Launch)); obstacle != "" {
			return nil, obstacle
		}
	}
	return c, ""
}

func (c *chain) add(launch *ir.Launch) string {
	if dependsOn(launch, ir.ScopeOf(c.after...)) || analysis.EffectsOf(launch).Conflicts(analysis.EffectsOf(c.after...)) {
		return "the loop at " + c.report.Place(launch.Loop().Pos()) + " needs a result of an earlier one"
	}
	if c.fn.Recovers && ir.Has[*ir.Check](launch) {
		return "the function recovers from panics, and would see how far each loop had got"
	}
	st, obstacle := c.stageOf(launch)
	if obstacle != "" {
		return obstacle
	}
	c.stages, c.members, c.guard = append(c.stages, st), append(c.members, launch), c.All(c.guard, st.guard)
	return ""
}

// carriesOver says why a run of the chain might read what an earlier run left in t, or returns "".
func (c *chain) carriesOver(t *temporary) string {
	if t.repeater == nil {
		return ""
	}
	if c.scopes[t.repeater] == nil {
		c.scopes[t.repeater] = ir.ScopeOf(t.repeater)
	}
	producer, scope := c.producerOf(t), c.scopes[t.repeater]
	// The loops of a fused producer have the kernel's range only while the guard finds their extents equal.
	differs := slices.ContainsFunc(producer.launch.Guard.Conjuncts(), func(cond *ir.Value) bool { return cond.Op == ir.OpEq && scope.Varies(cond) })
	if differs || !producer.writesAlike(t, scope.Varies, func(u *use) *ir.Value { return u.addr }) {
		return "it may keep elements from one pass of the loop at " + c.report.Place(ir.PositionOf(t.repeater)) + " to the next"
	}
	return ""
}

func (c *chain) producerOf(t *temporary) *stage {
	return c.stages[slices.IndexFunc(c.stages, func(st *stage) bool { return st.launch == t.launches[0] })]
}

// replace puts launch, after prelude, in the place of the chain, which becomes its fallback.
func (c *chain) replace(prelude ir.Block, launch *ir.Launch, how string) {
	launch.Fallback, launch.Apart, c.joined = c.members, true, true
	for _, st := range c.stages {
		launch.Notes = append(launch.Notes, slices.DeleteFunc(slices.Clone(st.launch.Notes), func(note string) bool {
			return st != c.stages[0] && isAboutFusion(note)
		})...)
	}
	moved := ir.Substitution{}
	for _, t := range c.temporaries {
		c.replaced[t.Alloc], moved[t.Result] = c.allocateInFallback(launch, t.Alloc)
		launch.Notes = append(launch.Notes, c.nameOf(t.Alloc)+" is never stored: "+how)
	}
	c.substitute(moved, launch.Fallback...)
	for _, stmt := range c.measuring {
		_, c.measures[stmt] = stmt.(*ir.Loop)
	}
	*c.block = slices.Replace(*c.block, c.from, c.to, slices.Concat(c.before, c.measuring, prelude, ir.Block{launch}, c.after)...)
	c.pending = slices.DeleteFunc(c.pending, func(t *temporary) bool { return moved[t.Result] != nil })
	for _, t := range c.pending {
		for i, old := range t.launches {
			if slices.Contains(c.members, ir.Stmt(old)) {
				t.launches[i] = launch
			}
		}
		t.launches = slices.Compact(t.launches)
	}
}
