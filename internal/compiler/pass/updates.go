package pass

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of bind that decides how updates of memory are made: into a variable if the
// whole loop updates one place, plainly if no other iteration can share it, and otherwise atomically.

func isMemoryUpdate(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Update:
		return s.Addr != nil
	case *ir.Best:
		return s.Key.Addr != nil
	}
	return false
}

// ownership returns the condition for no other iteration of loops to write where s does.
func (u *unit) ownership(nest *analysis.Nest, s ir.Stmt, loops func(*ir.Loop) bool) *ir.Value {
	cond := u.Bool(true)
	for _, a := range nest.Of(s) {
		cond = u.All(cond, nest.Owned(a, loops))
	}
	return cond
}

// updatesApart returns the conditions on strides under which updates need no atomics.
func (u *unit) updatesApart(nest *analysis.Nest) *ir.Value {
	cond := u.Bool(true)
	for s := range ir.Walk(nest.Loop) {
		if isMemoryUpdate(s) {
			if owned := u.ownership(nest, s, isParallel); !owned.IsFalse() {
				cond = u.All(cond, owned)
			}
		}
	}
	u.eachSharedRewrite(nest, func(_ ir.Stmt, _ *ir.Loop, apart *ir.Value) {
		if !apart.IsFalse() {
			cond = u.All(cond, apart)
		}
	})
	return cond
}

// localiseUpdates makes a parallel loop that updates one fixed address reduce into a variable instead.
//
//	par i { update *p add e }    =>    var s, hit; par i { update s add e; update hit or true }; if hit { update *p add s }
func (u *unit) localiseUpdates(block ir.Block) ir.Block {
	var out ir.Block
	for _, s := range block {
		var before, after ir.Block
		if loop := asParallel(s); loop != nil {
			before, after = u.localise(loop)
		}
		for _, nested := range s.Blocks() {
			*nested = u.localiseUpdates(*nested)
		}
		out = append(out, slices.Concat(before, ir.Block{s}, after)...)
	}
	return out
}

func (u *unit) localise(loop *ir.Loop) (before, after ir.Block) {
	updates := analysis.Updates(loop)
	described := map[ir.Place]analysis.Reduction{}
	for _, r := range updates {
		described[r.Place] = r
	}
	locals, hits := map[ir.Place]*ir.Var{}, map[ir.Place]*ir.Var{}
	declare := func(t *ir.Type, start *ir.Value) *ir.Var {
		v := u.newVar(t, "")
		before = append(before, &ir.Decl{Var: v}, &ir.Set{Var: v, Value: start})
		return v
	}
	for _, r := range updates {
		together := append([]ir.Place{r.Place}, r.With...)
		fixed := !slices.ContainsFunc(together, func(p ir.Place) bool { return described[p].Stmt == nil })
		inMemory := slices.ContainsFunc(together, func(p ir.Place) bool { return p.Addr != nil })
		if r.Follower || !fixed || !inMemory || hits[r.Place] != nil {
			continue
		}
		var reads, assigns ir.Block
		for _, place := range together {
			part := described[place]
			locals[place] = declare(part.Type, part.Start(u.Builder))
			read, total := u.read(ir.Place{Var: locals[place]}, part.Type)
			reads, assigns = append(reads, read), append(assigns, &ir.Update{Op: part.Op, Place: place, Value: total, Pos: ir.PositionOf(r.Stmt)})
		}
		if key := assigns[0].(*ir.Update); r.Order != nil {
			assigns = ir.Block{&ir.Best{Key: key.Place, Value: key.Value, Order: *r.Order, Body: assigns[1:], Pos: key.Pos}}
		}
		// The address is known to be valid only if some iteration got as far as updating it.
		hits[r.Place] = declare(ir.Bool, u.Bool(false))
		read, hit := u.read(ir.Place{Var: hits[r.Place]}, ir.Bool)
		after = append(after, read, &ir.If{Cond: hit, Then: append(reads, assigns...)})
	}
	loop.Body = ir.Rewrite(loop.Body, func(s ir.Stmt) ir.Block {
		place, _ := ir.Writes(s)
		if locals[place] == nil {
			return ir.Block{s}
		}
		mark := &ir.Update{Op: ir.OpOr, Place: ir.Place{Var: hits[place]}, Value: u.Bool(true)}
		switch s := s.(type) {
		case *ir.Best:
			mark.Op = ir.OpAssign
			s.Key, s.Body = ir.Place{Var: locals[place]}, append(s.Body, mark)
		case *ir.Update:
			if s.Place = (ir.Place{Var: locals[place]}); mark.Var != nil {
				return ir.Block{s, mark}
			}
		}
		return ir.Block{s}
	})
	return before, after
}

// plainContests turns each "if e < h[k] { h[k] = e }" in memory into an update, which can be atomic.
// The order of the iterations then decides only which of two zeros stays.
func plainContests(block ir.Block) ir.Block {
	return ir.Rewrite(block, func(s ir.Stmt) ir.Block {
		if best, ok := s.(*ir.Best); ok && best.Key.Addr != nil && len(best.Body) == 0 && !best.Order.Ties {
			op := map[bool]ir.Op{false: ir.OpLesser, true: ir.OpGreater}[best.Order.Greatest]
			s = &ir.Update{Op: op, Place: best.Key, Value: best.Value, Pos: best.Pos}
		}
		return ir.Block{s}
	})
}

func (u *unit) settleUpdates(launch *ir.Launch, nest *analysis.Nest, hopeful bool) {
	isAxis := func(loop *ir.Loop) bool { return loop.Axis > 0 }
	exclusive := map[ir.Stmt]bool{}
	var inOrder []*ir.Loop
	for s := range ir.Walk(nest.Loop) {
		if !isMemoryUpdate(s) {
			continue
		}
		owned := u.ownership(nest, s, isParallel)
		exclusive[s] = owned.IsTrue() || hopeful && !owned.IsFalse()
		if exclusive[s] {
			continue
		}
		if read := u.ownRead(nest, s); read != nil {
			// If what was read matters, the promise says that no other iteration has the element.
			// With indices from the data, that promise is too often broken.
			switch {
			case isComputed(nest, read.Addr):
				exclusive[s] = isStoredBeside(nest.Loop, s, read.Result)
			case u.ownership(nest, s, isAxis).IsTrue():
				inOrder = append(inOrder, nest.Of(s)[0].Loops...)
			default:
				launch.Ordered = "the element updated at " + u.report.Place(ir.PositionOf(s)) + " is also read, and iterations may share it"
			}
		}
		if exclusive[s] || u.ownership(nest, s, isAxis).IsTrue() {
			continue
		}
		if update, ok := s.(*ir.Update); ok && update.Op != ir.OpAssign {
			update.Atomic = true
		} else {
			launch.Ordered = "iterations may share the element compared at " + u.report.Place(ir.PositionOf(s))
		}
	}
	for loop := range ir.Find[*ir.Loop](nest.Loop) {
		// Lanes would reorder what an ordered kernel must not.
		loop.Parallel = loop.Parallel && (launch.Ordered == "" || loop == nest.Loop) && (isAxis(loop) || !slices.Contains(inOrder, loop))
	}
	nest.Loop.Body = ir.Rewrite(nest.Loop.Body, func(s ir.Stmt) ir.Block {
		update, ok := s.(*ir.Update)
		if !ok || update.Op == ir.OpAssign {
			return ir.Block{s}
		}
		if update.Atomic = update.Atomic && launch.Ordered == ""; update.Atomic {
			launch.Notes = append(launch.Notes, "the update at "+u.report.Place(update.Pos)+" is atomic, because iterations may share its element")
		}
		if !exclusive[s] {
			return ir.Block{s}
		}
		return u.asStore(update)
	})
}

// asStore returns the load and store for an update of memory that no other iteration shares.
func (u *unit) asStore(update *ir.Update) ir.Block {
	read := &ir.Load{Result: u.Result(update.Value.Type), Addr: update.Addr, Pos: update.Pos}
	return ir.Block{read, &ir.Store{Addr: update.Addr, Value: u.Binary(update.Op, read.Result, update.Value), Pos: update.Pos}}
}

// ownRead returns the load by which an iteration also reads the element that it updates, as a butterfly or a counting sort does, or nil.
func (u *unit) ownRead(nest *analysis.Nest, update ir.Stmt) *ir.Load {
	// An index may have been loaded twice, with a store between that could have changed it.
	reloads, first := ir.Substitution{}, map[*ir.Value]*ir.Value{}
	for load := range ir.Find[*ir.Load](nest.Loop) {
		addr := u.Substitute(load.Addr, reloads)
		first[addr] = cmp.Or(first[addr], load.Result)
		reloads[load.Result] = first[addr]
	}
	for _, write := range nest.Of(update) {
		for _, read := range nest.Accesses {
			// A read outside an inner loop comes before or after all of its updates.
			load, ok := read.Stmt.(*ir.Load)
			if ok && !load.Start && u.Substitute(read.Addr, reloads) == u.Substitute(write.Addr, reloads) && !slices.ContainsFunc(write.Loops[len(write.Common(read)):], isParallel) {
				return load
			}
		}
	}
	return nil
}

// isStoredBeside reports whether arithmetic on v is stored whenever update runs.
func isStoredBeside(loop *ir.Loop, update ir.Stmt, v *ir.Value) bool {
	stores := func(s ir.Stmt) bool {
		store, ok := s.(*ir.Store)
		return ok && store.Value.Uses(v) && !store.Value.Contains(func(part *ir.Value) bool { return part.Op == ir.OpSelect && part.Uses(v) })
	}
	return ir.Any(func(s ir.Stmt) bool {
		return slices.ContainsFunc(s.Blocks(), func(block *ir.Block) bool {
			return slices.Contains(*block, update) && len(ir.Exits(*block...)) == 0 && slices.ContainsFunc(*block, stores)
		})
	}, loop)
}

// isComputed reports whether the indices in addr come from arithmetic on loop indices alone.
func isComputed(nest *analysis.Nest, addr *ir.Value) bool {
	for ; addr.Op.IsAddress(); addr = addr.Args[0] {
		if addr.Op != ir.OpField && addr.Args[1].Contains(func(v *ir.Value) bool { _, loaded := nest.Defs[v].(*ir.Load); return loaded }) {
			return false
		}
	}
	return true
}
