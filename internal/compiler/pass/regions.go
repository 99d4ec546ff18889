package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// formRegions gives each host loop around par loops a launch that runs all of it, as one team, in a program that is compiled directly.
// Where an iteration needs the host, the launch ends. The host finishes that iteration, and launches again for the rest.
// The loop as it was stands by for a device that declines.
//
//	for i { a; if c { go }; b }    =>    for { launch { for i = from { a; if c { exit }; b } }; if it exited { go; b; from = i+1 } else { break } }
func formRegions(u *unit) {
	// A function that recovers would see the variables that a launch has not handed back.
	if u.program.Direct && !u.fn.Recovers {
		settleLengths(u)
		tidy(u)
		r := regions{unit: u, confined: analysis.Confined(u.fn.Body), room: maxRegionsSize}
		u.fn.Body = r.within(u.fn.Body)
	}
}

const (
	// maxRegionsSize bounds the statements that regions add to a function.
	maxRegionsSize = 20_000
	maxExits       = 16
)

type regions struct {
	*unit
	confined map[*ir.Alloc]bool
	room     int
}

func (r *regions) within(block ir.Block) (out ir.Block) {
	for _, s := range block {
		loop, _ := s.(*ir.Loop)
		if loop != nil && loop.IsTimeLoop() && !loop.Scaffold {
			region, obstacle := r.around(loop)
			if obstacle == "" {
				out = append(out, region...)
				continue
			}
			loop.StaysOnHost = obstacle
		}
		if loop == nil || !loop.Parallel {
			for _, nested := range s.Blocks() {
				*nested = r.within(*nested)
			}
		}
		out = append(out, s)
	}
	return out
}

// A loopRegion is one loop on its way to being a kernel.
type loopRegion struct {
	*regions
	loop  *ir.Loop
	scope *ir.Scope
	// parallel are its outermost par loops.
	parallel []*ir.Loop
	// rooms gives the variable that bounds the length of an array which it makes.
	rooms map[*ir.Alloc]*ir.Var
	// out ends the kernel's loop.
	out   *ir.Label
	exits []*exit
}

// An exit is a place where the kernel leaves the rest of an iteration to the host.
type exit struct {
	// mark stands for it in the kernel, and has as its values the leaves that rest needs.
	mark   *ir.Check
	leaves []*ir.Value
	rest   ir.Block
}

// firstCall returns the host code that the exit is for, if that is a call, and otherwise nil.
func (e *exit) firstCall() *ir.Go {
	if all := slices.Collect(ir.Find[*ir.Go](e.rest...)); len(all) > 0 && all[0].Callee != "" {
		return all[0]
	}
	return nil
}

func (r *regions) around(original *ir.Loop) (code ir.Block, obstacle string) {
	g := &loopRegion{regions: r, loop: r.cloneLoop(original), out: &ir.Label{ID: r.NextID()}}
	r.confineLike(g.loop, original)
	g.scope, g.parallel = ir.ScopeOf(g.loop), outermostParallel(g.loop.Body)
	rooms := g.measureRenewals()
	if s := g.certainHostWork(g.loop.Body); s != nil {
		return nil, "every iteration needs the host at " + r.report.Place(ir.PositionOf(s))
	}
	from := r.newVar(ir.Int, "from")
	getFrom, first := r.read(ir.Place{Var: from}, ir.Int)
	kernel := *g.loop
	kernel.Lo, kernel.Body = first, g.cut(g.loop.Body, func(rest ir.Block) ir.Block {
		return append(rest, &ir.Set{Var: from, Value: r.Add(g.loop.Index, r.Int(g.loop.Step))})
	})
	size := ir.Size(&kernel)
	for _, e := range g.exits {
		size += ir.Size(e.rest...)
	}
	if size > r.room || len(g.exits) > maxExits {
		return nil, "it is too large, or has too many ways back to the host"
	}
	done, declined := &ir.Label{ID: r.NextID()}, &ir.Label{ID: r.NextID()}
	round, obstacle := g.launchAndGoOn(&kernel, done, declined)
	if obstacle != "" {
		return nil, obstacle
	}
	r.room -= size
	rounds := r.scaffold(nil, original.Sources[0])
	rounds.Body = append(ir.Block{getFrom}, r.within(round)...)
	start := &ir.Set{Var: from, Value: original.Lo}
	getRest, rest := r.read(ir.Place{Var: from}, ir.Int)
	original.Lo = rest
	return append(rooms, &ir.Decl{Var: from}, start, &ir.Labeled{Label: done, Body: ir.Block{&ir.Labeled{Label: declined, Body: ir.Block{rounds}}, getRest, original}}), ""
}

// confineLike records, for the allocations in a copy, what is known of the original's.
func (r *regions) confineLike(copied, original ir.Stmt) {
	originals := slices.Collect(ir.Find[*ir.Alloc](original))
	for alloc := range ir.Find[*ir.Alloc](copied) {
		r.confined[alloc], originals = r.confined[originals[0]], originals[1:]
	}
}

// needsHost is for s itself, not what is nested in it. A slice or a pointer can be stored only in a place that the host can know beforehand.
func (g *loopRegion) needsHost(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Go:
		return true
	case *ir.Alloc:
		return !g.confined[s] && !g.isRenewable(s)
	case *ir.Store:
		return isPointerWord(s.Addr, s.Value) && s.Addr.Contains(func(v *ir.Value) bool { return v.Op == ir.OpIndex && g.scope.Varies(v) })
	case *ir.Loop:
		return s.Parallel && ir.Any(g.needsHost, s.Body...) || !s.Parallel && g.certainHostWork(s.Body) != nil
	}
	return false
}

func isPointerWord(addr, value *ir.Value) bool {
	return value.Type == ir.Pointer || analysis.InHeader(addr)
}

// certainHostWork returns a statement that needs the host and is under no condition, or nil. One that a continue may skip is under one.
func (g *loopRegion) certainHostWork(block ir.Block) ir.Stmt {
	for _, s := range block {
		if labeled, ok := s.(*ir.Labeled); ok {
			always := labeled.Body
			if at := slices.IndexFunc(always, func(s ir.Stmt) bool { return slices.Contains(ir.Exits(s), labeled.Label) }); at >= 0 {
				always = always[:at+1]
			}
			if found := g.certainHostWork(always); found != nil {
				return found
			}
		} else if g.needsHost(s) {
			return s
		}
	}
	return nil
}

// cut returns block up to where it needs the host. then adds, to the rest of a block, all that would follow it in the iteration.
func (g *loopRegion) cut(block ir.Block, then func(rest ir.Block) ir.Block) (out ir.Block) {
	for i, s := range block {
		after := func(rest ir.Block) ir.Block { return then(slices.Concat(rest, block[i+1:])) }
		if leave, ok := s.(*ir.Break); ok && slices.Contains(ir.Exits(g.loop), leave.Label) {
			return append(out, g.exit(ir.Block{s})...)
		} else if g.needsHost(s) {
			return append(out, g.exit(after(ir.Block{s}))...)
		}
		switch s := s.(type) {
		case *ir.If:
			out = append(out, &ir.If{Cond: s.Cond, Then: g.cut(s.Then, after), Else: g.cut(s.Else, after)})
		case *ir.Labeled:
			out = append(out, &ir.Labeled{Label: s.Label, Body: g.cut(s.Body, func(rest ir.Block) ir.Block {
				return after(ir.Block{&ir.Labeled{Label: s.Label, Body: rest}})
			})})
		case *ir.Loop:
			inner := *s
			inner.Body = g.cut(s.Body, func(rest ir.Block) ir.Block {
				later := g.cloneLoop(s)
				g.confineLike(later, s)
				later.Lo = g.Add(s.Index, g.Int(s.Step))
				return after(append(rest, later))
			})
			out = append(out, &inner)
		default:
			out = append(out, s)
		}
	}
	return out
}

// exit takes a copy of rest, which declares again the iteration's variables that it uses.
func (g *loopRegion) exit(rest ir.Block) (leave ir.Block) {
	own, declared := ir.ScopeOf(rest...), varSet{}
	var opening ir.Block
	for s := range ir.Walk(rest...) {
		if slot := ir.VarOf(s); slot != nil && g.scope.Declares[*slot] && !own.Declares[*slot] && !declared[*slot] {
			get, held := g.read(ir.Place{Var: *slot}, (*slot).Type)
			leave, opening, declared[*slot] = append(leave, get), append(opening, &ir.Decl{Var: *slot}, &ir.Set{Var: *slot, Value: held}), true
		}
	}
	rest = append(opening, rest...)
	e, held, fresh := &exit{mark: &ir.Check{Cond: g.Result(ir.Bool)}}, ir.ScopeOf(leave...), ir.Substitution{}
	ir.VisitOperands(rest, map[*ir.Value]bool{}, func(v *ir.Value) bool {
		if held.Defs[v] != nil || g.scope.Defs[v] != nil && own.Defs[v] == nil {
			fresh[v] = g.Result(v.Type)
			e.mark.Values, e.leaves = append(e.mark.Values, v), append(e.leaves, fresh[v])
		}
		return true
	})
	e.rest = g.Clone(rest, fresh)
	g.confineLike(&ir.Labeled{Body: e.rest}, &ir.Labeled{Body: rest})
	g.exits = append(g.exits, e)
	return append(leave, e.mark, &ir.Break{Label: g.out})
}
