package pass

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// WatchConflicts takes the place of Run for sinter gen -conflicts. It makes each parallel loop a plain
// one that tells the runtime of its iterations and accesses. line returns the source text around a position.
//
//	par i { store x[k], v }    =>    Watch; for i { Next(i); if !Access(write, x[k], v) { Conflict }; store x[k], v }; Leave
func WatchConflicts(p *ir.Program, report *diag.Report, line func(token.Pos) string) error {
	sites := &watchedSites{Program: p, line: line, numbers: map[string]int{}}
	for _, fn := range p.Funcs {
		u := &unit{Builder: p.Builder, fn: fn, report: report, watched: true}
		tidy(u)
		chooseLibraryCalls(u)
		findReductions(u)
		u.watchLoops(sites)
		u.asClosures(sites)
		if err := ir.Verify(fn); err != nil {
			return fmt.Errorf("%s: internal error in watching for conflicts: %w", report.Place(fn.Pos), err)
		}
	}
	sites.declare()
	return nil
}

func (u *unit) watchLoops(sites *watchedSites) {
	outermost, defs := outermostParallel(u.fn.Body), ir.ScopeOf(u.fn.Body...).Defs
	used := findLive(u.fn.Body).values
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		loop, ok := s.(*ir.Loop)
		if !ok || !slices.Contains(outermost, loop) {
			return ir.Block{s}
		}
		nest := analysis.NestOf(u.Builder, loop)
		w := watcher{
			unit: u, sites: sites, used: used, name: fmt.Sprint("_watch", u.NextID()),
			router:  router{nest: nest, defs: defs, rt: sites.Runtime()},
			effects: analysis.EffectsOf(loop), standIns: map[*ir.Var]*ir.Value{},
		}
		return append(w.standInForVars(loop), w.loop(loop)...)
	})
}

// A watcher rewrites one outermost parallel loop.
type watcher struct {
	*unit
	router
	sites *watchedSites
	// name is the Go variable that holds the runtime's watcher.
	name    string
	effects *analysis.Effects
	used    map[*ir.Value]bool
	// standIns gives an address to each Var that needs watching.
	standIns map[*ir.Var]*ir.Value
	// innermost is the scope of the nearest parallel loop, and best the contest whose body this is.
	innermost *ir.Scope
	best      *ir.Best
}

// standInForVars finds the Vars that a loop shares as no reduction does, and returns the allocations for those
// declared outside outermost. Only a loop that Run unrolls can have one: refuseRaces refuses the rest.
func (w *watcher) standInForVars(outermost *ir.Loop) (outside ir.Block) {
	for loop := range ir.Find[*ir.Loop](outermost) {
		if !loop.Parallel {
			continue
		}
		gets, updates := analysis.EffectsOf(loop).Gets, analysis.Updates(loop)
		for _, r := range updates {
			disagrees := func(other analysis.Reduction) bool { return other.Var == r.Var && !other.Agrees(r) }
			if r.Var == nil || w.standIns[r.Var] != nil || !gets[r.Var] && !slices.ContainsFunc(updates, disagrees) {
				continue
			}
			if w.standIns[r.Var] = w.Leaf(ir.OpFresh, ir.Pointer, ""); !w.nest.Declares[r.Var] {
				outside = append(outside, w.allocStandIn(r.Var))
			}
		}
	}
	return outside
}

func (w *watcher) allocStandIn(v *ir.Var) *ir.Alloc {
	return &ir.Alloc{Result: w.standIns[v], Elem: v.Type}
}

func (w *watcher) loop(loop *ir.Loop) ir.Block {
	outer, site := w.innermost, w.sites.ofLoop(loop)
	enter := w.name + ".Enter(" + site + ")"
	if outer == nil {
		enter = w.name + " := " + w.rt + ".Watch(" + site + ")"
	}
	w.innermost = ir.ScopeOf(loop)
	next := goText(w.name + ".Next(").value(loop.Index).text(")")
	loop.Body, loop.Parallel = append(next.at(loop), w.block(loop.Body)...), false
	w.innermost = outer
	return slices.Concat(goText(enter).at(loop), ir.Block{loop}, goText(w.name+".Leave()").at(loop))
}

func (w *watcher) block(block ir.Block) ir.Block {
	var out ir.Block
	for _, s := range block {
		if loop := asParallel(s); loop != nil {
			out = append(out, w.loop(loop)...)
			continue
		}
		out = slices.Concat(out, w.before(s), ir.Block{s}, w.after(s), w.carryRoute(s).at(w.nest.Loop))
		if best, ok := s.(*ir.Best); ok {
			w.best = best
		}
		for _, nested := range s.Blocks() {
			*nested = w.block(*nested)
		}
		if s == ir.Stmt(w.best) {
			w.best = nil
		}
	}
	return out
}

// before announces the access that s makes.
func (w *watcher) before(s ir.Stmt) ir.Block {
	cell := w.sharedCell(s)
	if cell.Addr == nil {
		return nil
	}
	kind, operator, detail := w.classify(s)
	call := goText("if !" + w.name + ".Access(" + w.sites.ofAccess(s, kind, operator, cell.Type) + ", ").value(cell.Addr).
		text(", ").then(w.route(cell.Addr)).text(", ").then(detail).text(") { _call.Conflict(" + w.name)
	for _, index := range w.indices(cell.Addr) {
		call = call.text(", ").value(index)
	}
	return call.text(") }").at(s)
}

// after announces the memory that s makes, or that it may have waited for another iteration.
func (w *watcher) after(s ir.Stmt) ir.Block {
	switch s := s.(type) {
	case *ir.Decl:
		if w.standIns[s.Var] != nil {
			return w.block(ir.Block{w.allocStandIn(s.Var)})
		}
	case *ir.Atomic:
		if w.used[s.Result] {
			return goText(w.name + ".Acquire()").at(s)
		}
	case *ir.Alloc:
		count := s.Count
		if count == nil {
			count = w.Int(1)
		}
		return goText(w.name + ".Made(").value(s.Result).text(", ").value(count).text(", " + w.sites.sizeOf(s.Elem) + ")").at(w.nest.Loop)
	}
	return nil
}

// sharedCell returns the scalar that s accesses, unless that is certain not to conflict.
func (w *watcher) sharedCell(s ir.Stmt) analysis.Cell {
	place, value := ir.Writes(s)
	writes := value != nil
	if !writes {
		var reads bool
		if place, reads = ir.Reads(s); !reads || readsStart(s) {
			return analysis.Cell{}
		}
		value = *s.Results()[0]
	}
	cell := analysis.Cell{Addr: place.Addr, Type: value.Type}
	switch {
	case place.Var != nil:
		cell.Addr = w.standIns[place.Var]
	case place.Addr.Root().Op == ir.OpFresh && w.innermost.Varies(place.Addr.Root()), !writes && !w.mayBeWritten(cell):
		return analysis.Cell{}
	}
	return cell
}

// mayBeWritten spares the arrays that the nest only reads.
func (w *watcher) mayBeWritten(cell analysis.Cell) bool {
	return slices.ContainsFunc(w.effects.Stores, func(store analysis.Cell) bool {
		return analysis.MayAlias(store, cell) && w.mayShareRoute(store.Addr, cell.Addr)
	})
}

var operatorNames = map[ir.Op]string{
	ir.OpAdd: "+", ir.OpMul: "*", ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^", ir.OpAssign: "=",
	ir.OpMin: "min", ir.OpMax: "max", ir.OpMathMin: "math.Min", ir.OpMathMax: "math.Max",
}

var orderNames = map[ir.Order]string{{}: "<", {Ties: true}: "<=", {Greatest: true}: ">", {Greatest: true, Ties: true}: ">="}

// classify says what s does. Its detail is what a like access must also have in common with it, for the two to commute.
func (w *watcher) classify(s ir.Stmt) (kind, operator string, detail goCode) {
	none := goText("0")
	bitsOf := func(v *ir.Value) goCode { return goText(w.rt + ".Detail(").value(v).text(")") }
	switch s := s.(type) {
	case *ir.Store, *ir.Set:
		_, value := ir.Writes(s)
		return "Write", "", bitsOf(value)
	case *ir.Atomic:
		if s.OnlyLoads() {
			return "AtomicRead", "", none
		}
		return "AtomicUpdate", "", none
	case *ir.Best:
		// A key that sometimes changes alone would leave behind what goes with it.
		return "Update", orderNames[s.Order], goText(fmt.Sprint(len(slices.Collect(ir.Find[*ir.Update](s.Body...)))))
	case *ir.Update:
		// What goes with a key is safe only if the same key decides every time.
		if detail = none; w.best != nil && w.best.Key.Var != nil {
			detail = goText(fmt.Sprint(w.best.Key.Var.ID))
		} else if w.best != nil {
			detail = bitsOf(w.best.Key.Addr)
		}
		return "Update", operatorNames[s.Op], detail
	}
	return "Read", "", none
}

// indices returns the subscripts that lead to addr, through the rows of nested slices too.
func (w *watcher) indices(addr *ir.Value) []*ir.Value {
	if load, ok := w.defs[addr].(*ir.Load); ok && analysis.InHeader(load.Addr) {
		return w.indices(load.Addr)
	}
	switch {
	case addr.Op == ir.OpIndex:
		return append(w.indices(addr.Args[0]), addr.Args[1])
	case addr.Op.IsAddress():
		return w.indices(addr.Args[0])
	}
	return nil
}
