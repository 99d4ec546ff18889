package pass

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// aggregate lets a parent whose child loop turns out to be long pause there. The children of all that have paused
// then run together, in pieces of equal size, and the parents go on after them. Other parents run their children themselves.
//
//	launch { par p { a; par c = lo .. hi { b }; d } }
//	    =>    launch { par p { a; if hi-lo > many { save a frame } else { par c { b }; d } }; if any paused { rounds of strands } }
func aggregate(u *unit) {
	if !u.fn.Off.Has(technique.Aggregation) {
		u.fn.Body = u.aggregateIn(u.fn.Body, nil)
	}
}

// maxPausedWords bounds what a parent saves.
const maxPausedWords = 96

// aggregateIn leaves out the launches that only stand in for others. repeats is the outermost host loop around block, or nil.
func (u *unit) aggregateIn(block ir.Block, repeats *ir.Loop) (out ir.Block) {
	for _, s := range block {
		around := repeats
		if loop, ok := s.(*ir.Loop); ok && around == nil {
			around = loop
		}
		switch launch, ok := s.(*ir.Launch); {
		case !ok:
			for _, nested := range s.Blocks() {
				*nested = u.aggregateIn(*nested, around)
			}
		case launch.Optional || launch.Processor || launch.Direct:
			launch.Fallback = u.aggregateIn(launch.Fallback, repeats)
		case launch.Ordered == "" && ir.HasParallel(launch.Loop().Body...):
			out = append(out, u.aggregateLaunch(launch, repeats)...)
		}
		out = append(out, s)
	}
	return out
}

type aggregator struct {
	*machine
	launch *ir.Launch
	// The machine is made from a copy of the kernel. These lead from the kernel to it.
	loops  map[*ir.Loop]*ir.Loop
	vars   map[*ir.Var]*ir.Var
	leaves map[*ir.Value]*ir.Value
	// list is where parents pause, which has room for capacity. They take their places from counter, which starts at taken.
	list                     frameMemory
	counter, capacity, taken *ir.Value
	paused                   *ir.Var
}

// aggregateLaunch returns the host code that must come before it.
func (u *unit) aggregateLaunch(launch *ir.Launch, repeats *ir.Loop) ir.Block {
	kernel := launch.Loop()
	nest := analysis.NestOf(u.Builder, kernel)
	children := u.childLoops(nest)
	if len(children) == 0 {
		return nil
	}
	a := u.newAggregator(launch, children)
	obstacle := a.obstacle(children)
	var resumed *ir.Loop
	sizes := a.sizeUp(nest, children, repeats)
	if obstacle == "" {
		for _, child := range children {
			a.shareOut(a.loops[child])
		}
		a.cut(ir.Block{a.loops[kernel]}, nil)
		if resumed = a.assemble(); a.holdsPointers {
			obstacle = "it needs a pointer, or an array of its own that is large or has no fixed size"
		} else if a.headerWords > maxPausedWords {
			obstacle = "it needs too many variables"
		}
	}
	at := u.report.Place(children[0].Pos())
	if obstacle != "" {
		launch.Notes = append(launch.Notes, "each parent runs the whole of the loop at "+at+", however long: "+obstacle)
		return nil
	}
	launch.Notes = append(launch.Notes, "where the loop at "+at+" is long, further launches share its iterations out evenly")
	plan := a.declarePlan()
	launch.Body = slices.Insert(launch.Body, slices.Index(launch.Body, ir.Stmt(kernel))+1, a.resume(resumed, plan))
	launch.Pauses = true
	for _, child := range children {
		child.Ragged = true
	}
	a.addPauses(children)
	return append(sizes(plan), &ir.Decl{Var: a.paused})
}

func (u *unit) newAggregator(launch *ir.Launch, children []*ir.Loop) *aggregator {
	a := &aggregator{launch: launch, loops: map[*ir.Loop]*ir.Loop{}, vars: map[*ir.Var]*ir.Var{}, leaves: ir.Substitution{}, paused: u.newVar(ir.Int, "paused")}
	kernel := launch.Loop()
	copied := u.Clone(ir.Block{kernel}, a.leaves)[0].(*ir.Loop)
	copies := slices.Collect(ir.Walk(copied))
	for s := range ir.Walk(kernel) {
		switch s := s.(type) {
		case *ir.Loop:
			a.loops[s] = copies[0].(*ir.Loop)
		case *ir.Decl:
			a.vars[s.Var] = copies[0].(*ir.Decl).Var
		}
		copies = copies[1:]
	}
	isChild := map[*ir.Loop]bool{}
	for _, child := range children {
		isChild[a.loops[child]] = true
	}
	a.machine = u.newMachine(copied, maxPausedWords, func(s ir.Stmt) bool { return ir.Any(func(l *ir.Loop) bool { return isChild[l] }, s) })
	a.limits = map[*ir.Loop]pieceLimits{}
	a.list = frameMemory{unit: u, words: u.Result(ir.Pointer), length: u.Result(ir.Int), source: a.source}
	a.counter, a.capacity, a.taken = u.Result(ir.Pointer), u.Result(ir.Int), u.Result(ir.Int32)
	return a
}

func (a *aggregator) obstacle(children []*ir.Loop) string {
	if a.launch.Untraced {
		return "it uses memory that cannot be traced to an array"
	} else if keepsOrder(a.launch.Loop()) {
		return "the order of the parents decides which value a variable keeps"
	}
	for _, child := range children {
		own := ir.ScopeOf(child)
		for s := range ir.Walk(a.loops[child]) {
			update, _ := s.(*ir.Update)
			if _, best := s.(*ir.Best); isMemoryUpdate(s) && (best || update.Op == ir.OpAssign) {
				return "the order of the iterations decides which value an element keeps"
			}
		}
		for v := range a.changedBy(a.loops[child]) {
			if a.allocs[v] != nil {
				return "it writes an array that belongs to the parent"
			}
		}
		if ir.Any(func(s *ir.Set) bool { return !own.Declares[s.Var] }, child) || ir.Any(func(s *ir.Best) bool { return ir.HasParallel(s) }, a.launch.Loop()) {
			return "it sets a variable of the parent's"
		}
	}
	return ""
}

// resume returns the host code that finishes the parents that have paused.
func (a *aggregator) resume(kernel *ir.Loop, plan string) ir.Stmt {
	r := a.round
	kernel.Axis, kernel.Body = 1, Tidy(a.Builder, kernel.Body)
	launch := &ir.Launch{Guard: a.Bool(true), Body: ir.Block{kernel}, Resumes: true, Irregular: true, Cost: a.Float(ir.Float64, strandCost)}
	for _, view := range a.launch.Views {
		view.Overwritten = a.Int(0)
		launch.Views = append(launch.Views, view)
	}
	launch.Views = append(launch.Views, a.wordView(r.words, r.length, ir.Uint64, 0))
	get, paused := a.read(ir.Place{Var: a.paused}, ir.Int)
	start := goText("_call.Resume(&" + plan + ", ").value(paused).text(")")
	probed := &ir.If{Cond: a.Binary(ir.OpLt, a.Int(0), a.capacity)}
	probed.Then = ir.Block{get, &ir.If{Cond: a.Binary(ir.OpLt, a.Int(0), paused), Then: a.rounds(start, launch)}}
	return probed
}

func (u *unit) wordView(base, length *ir.Value, elem *ir.Type, overwritten int64) ir.View {
	return ir.View{Base: base, Lo: u.Int(0), Hi: length, Len: length, Overwritten: u.Int(overwritten), Elem: elem, Written: true, Internal: true}
}

// addPauses changes the kernel itself. Only the outermost child loops can pause there.
func (a *aggregator) addPauses(children []*ir.Loop) {
	axes, leave := a.launch.Axes(), &ir.Label{ID: a.NextID()}
	order, parent := a.Zero(ir.Uint64), axes[len(axes)-1]
	for _, axis := range axes {
		order = a.Add(a.Mul(order, a.Convert(ir.Uint64, a.Sub(axis.Hi, axis.Lo))), a.Convert(ir.Uint64, a.Sub(axis.Index, axis.Lo)))
	}
	outermost := outermostParallel(parent.Body)
	parent.Body = ir.Block{&ir.Labeled{Label: leave, Body: ir.Rewrite(parent.Body, func(s ir.Stmt) ir.Block {
		if loop := asParallel(s); slices.Contains(children, loop) && slices.Contains(outermost, loop) {
			return ir.Block{a.pause(loop, order, leave), s}
		}
		return ir.Block{s}
	})}}
	a.launch.Views = append(a.launch.Views, a.wordView(a.list.words, a.list.length, ir.Uint64, ir.WholeFootprint), a.wordView(a.counter, a.Int(1), ir.Int32, 0))
}

// pause saves a header with all that the machine needs, and after it the parent's place in the order of the launch.
func (a *aggregator) pause(loop *ir.Loop, order *ir.Value, leave *ir.Label) ir.Stmt {
	p, limits, list := a.pushedAt[a.loops[loop]], a.limits[a.loops[loop]], a.list
	take := &ir.Atomic{Op: ir.OpAdd, Result: a.Result(ir.Int32), Addr: a.Index(ir.Int32, a.counter, a.Int(0), a.Int(1)), Value: a.Const(ir.Int32, 1), Pos: loop.Pos()}
	slot := a.Convert(ir.Int, a.Sub(take.Result, a.taken))
	frame := a.Mul(slot, a.Int(a.headerWords+1))
	var save ir.Block
	for word, v := range []*ir.Value{pointWord: a.Int(p.number), loWord: loop.Lo, hiWord: loop.Hi, grainWord: limits.grain} {
		save = append(save, list.store(list.offset(frame, int64(word)), v))
	}
	needed := a.neededAt(p)
	if maps.Copy(needed, p.shared); p.then != nil {
		maps.Copy(needed, a.neededAt(p.then))
	}
	for _, v := range sorted(needed) {
		save = append(save, a.saveOriginal(list.offset(frame, a.slots[v]), v)...)
	}
	save = append(save, list.store(list.offset(frame, a.headerWords), order), &ir.Break{Label: leave})
	return &ir.If{Cond: a.exceeds(loop, limits.threshold), Then: ir.Block{
		take, &ir.Update{Op: ir.OpAdd, Place: ir.Place{Var: a.paused}, Value: a.Int(1)}, &ir.If{Cond: a.Binary(ir.OpBelow, slot, a.capacity), Then: save},
	}}
}

// saveOriginal stores what the kernel has in place of one of the machine's variables.
func (a *aggregator) saveOriginal(at *ir.Value, v *ir.Var) ir.Block {
	for original, copied := range a.vars {
		if copied == v {
			return a.list.save(at, original, nil)
		}
	}
	for original, copied := range a.leaves {
		if len(original.Args) == 0 && a.homes[copied] == v {
			return ir.Block{a.list.store(at, original)}
		} else if len(original.Args) == 0 && a.arrays[copied] == v {
			return a.list.save(at, v, original)
		}
	}
	return nil
}

// sizeUp gives each child loop its limits, and returns a function for the host code that finds them.
func (a *aggregator) sizeUp(nest *analysis.Nest, children []*ir.Loop, repeats *ir.Loop) func(plan string) ir.Block {
	parents, steady := a.Float(ir.Float64, 1), repeats != nil && a.hasSteadyCounts(nest, children, repeats)
	for _, axis := range a.launch.Axes() {
		parents = a.Mul(parents, a.Convert(ir.Float64, a.Binary(ir.OpMax, a.Sub(axis.Hi, axis.Lo), a.Int(0))))
	}
	var each ir.Block
	for _, child := range children {
		limits := pieceLimits{a.Result(ir.Int), a.Result(ir.Int)}
		cost, _ := nest.Cost(child.Body)
		a.limits[a.loops[child]] = limits
		code := goText("_call.Threshold(").value(cost).text(fmt.Sprintf(", %t)", slices.ContainsFunc(a.loops[child].Body, a.isCut)))
		each = append(each, a.ask(code, child.Pos(), limits.threshold, limits.grain)...)
	}
	return func(plan string) ir.Block {
		code := goText("_call.Pauses(&" + plan + ", ").value(parents).text(fmt.Sprintf(", %t)", steady))
		return append(a.ask(code, a.source.Pos, a.list.words, a.list.length, a.capacity, a.counter, a.taken), each...)
	}
}
