package pass

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of formRegions that takes the host's variables into a kernel, and hands them back in an array of words.
// A pointer means nothing on the other side, so the kernel says which of the host's own it is.

// maxHandedBack is the length of the runtime's array.
const maxHandedBack = 256

type handback struct {
	*loopRegion
	words frameMemory
	used  int64
	// kernel is the scope of the region as it now is.
	kernel *ir.Scope
	// known are the pointers that the host has. tags gives the variable that says which of them a variable holds, and tagged that for a leaf.
	known  []*ir.Value
	tags   map[*ir.Var]*ir.Var
	tagged map[*ir.Value]*ir.Value
	// renewals are the allocations that the host makes for the kernel.
	renewals []*ir.Alloc
	failed   bool
}

// A carried place is one of the host's that the region changes. The kernel has a variable for it.
type carried struct {
	ir.Place
	inner *ir.Var
}

// launchAndGoOn returns one round: the launch, and what the host then does.
func (g *loopRegion) launchAndGoOn(loop *ir.Loop, done, declined *ir.Label) (round ir.Block, obstacle string) {
	const swaps = "it leaves the host a slice or a pointer that it has not just exchanged with another"
	source := loop.Sources[0]
	once := g.newLoop(g.Int(0), g.Int(1), true, loop.Sources)
	once.Body = ir.Block{&ir.Labeled{Label: g.out, Body: ir.Block{loop}}}
	round = g.withReadsHoisted(once)
	round = round[:len(round)-1]
	places, reads := g.carry(once)
	if reads == nil && places != nil {
		return nil, swaps
	}
	h := &handback{loopRegion: g, words: frameMemory{unit: g.unit, words: g.Result(ir.Pointer), length: g.Int(maxHandedBack), source: source}}
	h.findRenewals(once)
	h.tagPointers(once)
	reads = append(reads, h.renew(once)...)
	taken := g.newVar(ir.Int, "exit")
	var finals []*ir.Value
	for _, v := range append([]carried{{inner: taken}}, places...) {
		get, final := g.read(ir.Place{Var: v.inner}, v.inner.Type)
		once.Body, finals = append(once.Body, h.withTag(get)...), append(finals, final)
	}
	once.Body = append(ir.Block{&ir.Decl{Var: taken}}, once.Body...)
	h.kernel = ir.ScopeOf(once)
	stores, after, finals := h.export(finals)
	once.Body = append(once.Body, stores...)
	for i, p := range places {
		after = append(after, g.ifReachable(p.Addr, assign(p.Place, finals[i+1])))
	}
	after = append(after, h.dispatch(once, taken, finals[0], done))
	if h.failed {
		return nil, swaps
	} else if h.used > maxHandedBack {
		return nil, "it changes too many variables"
	}
	fetch := goText("_call.Touches(").value(h.words.words).text(fmt.Sprintf(", %d, 8, true)", h.used))
	launch := &ir.Launch{Guard: g.Bool(true), Body: ir.Block{once}, Fallback: ir.Block{&ir.Break{Label: declined}}, Direct: true}
	for _, e := range g.exits {
		if code := e.firstCall(); code != nil {
			launch.Notes = append(launch.Notes, "the host takes over for the rest of an iteration that calls "+code.Callee+" at "+g.report.Place(code.Pos))
		}
	}
	return slices.Concat(g.ask(goText("_call.Handback()"), source.Pos, h.words.words), round, reads, ir.Block{launch}, fetch.at(once), after), ""
}

// withReadsHoisted returns what the host can read for a kernel, now that no host code in it may change that, and then the kernel.
func (g *loopRegion) withReadsHoisted(kernel *ir.Loop) ir.Block {
	u := kernelUnit(g.Builder, ir.Block{kernel})
	for u.changed = true; u.changed; {
		u.changed = false
		forward(u)
		hoistInvariants(u)
	}
	return u.fn.Body
}

// ifReachable allows for a loop that never got as far as using a nil pointer.
func (g *loopRegion) ifReachable(addr *ir.Value, s ir.Stmt) ir.Stmt {
	if addr == nil {
		return s
	}
	return &ir.If{Cond: analysis.Reachable(g.Builder, addr), Then: ir.Block{s}}
}

// carry gives the kernel a variable for each of the host's that it uses, and for each slice or pointer in memory that it changes.
// It returns no reads if one of those may also be reached in another way.
func (g *loopRegion) carry(kernel *ir.Loop) (places []carried, reads ir.Block) {
	scope, inner := ir.ScopeOf(kernel), map[ir.Place]*ir.Var{}
	var opening ir.Block
	for s := range ir.Walk(kernel) {
		place, value := ir.Writes(s)
		if value == nil || inner[place] != nil || scope.Declares[place.Var] || place.Addr != nil && !isPointerWord(place.Addr, value) {
			continue
		}
		inner[place] = g.newVar(value.Type, "")
		places = append(places, carried{place, inner[place]})
		read, first := g.read(place, value.Type)
		if place.Addr != nil && (scope.Varies(place.Addr) || !g.speculate(read) || reachesOtherwise(kernel, analysis.Cell{Addr: place.Addr, Type: value.Type})) {
			return places, nil
		}
		reads, opening = append(reads, read), append(opening, &ir.Decl{Var: inner[place]}, &ir.Set{Var: inner[place], Value: first})
	}
	kernel.Body = append(opening, ir.Rewrite(kernel.Body, func(s ir.Stmt) ir.Block {
		if slot := ir.VarOf(s); slot != nil && inner[ir.Place{Var: *slot}] != nil {
			*slot = inner[ir.Place{Var: *slot}]
		} else if load, ok := s.(*ir.Load); ok && inner[ir.Place{Addr: load.Addr}] != nil {
			s = &ir.Get{Result: load.Result, Var: inner[ir.Place{Addr: load.Addr}], Pos: load.Pos}
		} else if store, ok := s.(*ir.Store); ok && inner[ir.Place{Addr: store.Addr}] != nil {
			s = &ir.Set{Var: inner[ir.Place{Addr: store.Addr}], Value: store.Value, Pos: store.Pos}
		}
		return ir.Block{s}
	})...)
	return places, reads
}

func reachesOtherwise(kernel *ir.Loop, cell analysis.Cell) bool {
	effects := analysis.EffectsOf(kernel)
	return slices.ContainsFunc(slices.Concat(effects.Loads, effects.Stores), func(other analysis.Cell) bool {
		return other.Addr != cell.Addr && analysis.MayAlias(other, cell)
	})
}

// tagPointers gives a tag to each pointer variable that only ever holds one of the host's pointers.
func (h *handback) tagPointers(kernel *ir.Loop) {
	h.kernel, h.known, h.tags, h.tagged = ir.ScopeOf(kernel), []*ir.Value{h.Zero(ir.Pointer)}, map[*ir.Var]*ir.Var{}, map[*ir.Value]*ir.Value{}
	for decl := range ir.Find[*ir.Decl](kernel) {
		if decl.Var.Type == ir.Pointer {
			h.tags[decl.Var] = h.newVar(ir.Int, "")
		}
	}
	for before := -1; before != len(h.tags); {
		before = len(h.tags)
		clear(h.tagged)
		for _, alloc := range h.renewals {
			h.tagged[alloc.Result] = h.Result(ir.Int)
		}
		for get := range ir.Find[*ir.Get](kernel) {
			if h.tags[get.Var] != nil {
				h.tagged[get.Result] = h.Result(ir.Int)
			}
		}
		for set := range ir.Find[*ir.Set](kernel) {
			if h.tags[set.Var] != nil && h.tagOf(set.Value) == nil {
				delete(h.tags, set.Var)
			}
		}
	}
	kernel.Body = ir.Rewrite(kernel.Body, h.withTag)
}

// tagOf returns nil if p may be none of the host's pointers.
func (h *handback) tagOf(p *ir.Value) *ir.Value {
	if !h.kernel.Varies(p) {
		if !slices.Contains(h.known, p) {
			h.known = append(h.known, p)
		}
		return h.Int(int64(slices.Index(h.known, p)))
	}
	if p.Op != ir.OpSelect {
		return h.tagged[p]
	}
	if x, y := h.tagOf(p.Args[1]), h.tagOf(p.Args[2]); x != nil && y != nil {
		return h.Select(p.Args[0], x, y)
	}
	return nil
}

func (h *handback) withTag(s ir.Stmt) ir.Block {
	slot := ir.VarOf(s)
	if slot == nil || h.tags[*slot] == nil {
		return ir.Block{s}
	}
	switch tag := h.tags[*slot]; s := s.(type) {
	case *ir.Get:
		if h.tagged[s.Result] == nil {
			h.tagged[s.Result] = h.Result(ir.Int)
		}
		return ir.Block{s, &ir.Get{Result: h.tagged[s.Result], Var: tag}}
	case *ir.Set:
		return ir.Block{s, &ir.Set{Var: tag, Value: h.tagOf(s.Value)}}
	default:
		return ir.Block{s, &ir.Decl{Var: tag}}
	}
}

// export returns the kernel's stores and the host's loads by which values get across, and those values on the host.
func (h *handback) export(values []*ir.Value) (stores, loads ir.Block, onHost []*ir.Value) {
	across := ir.Substitution{}
	var take func(v *ir.Value) *ir.Value
	take = func(v *ir.Value) *ir.Value {
		load, _ := h.kernel.Defs[v].(*ir.Load)
		switch {
		case !h.kernel.Varies(v):
			return v
		case across[v] != nil:
		case v.Type != ir.Pointer:
			at := h.Int(h.used)
			read, held := h.words.load(at, v.Type)
			stores, loads, across[v], h.used = append(stores, h.words.store(at, v)), append(loads, read), held, h.used+1
		case h.tagged[v] != nil:
			tag, choice := take(h.tagged[v]), h.known[0]
			for i, p := range h.known {
				choice = h.Select(h.Binary(ir.OpEq, tag, h.Int(int64(i))), p, choice)
			}
			across[v] = choice
		case load != nil:
			// The kernel has stored no pointer, so the host finds the same one.
			again := &ir.Load{Result: h.Result(v.Type), Addr: take(load.Addr), Pos: load.Pos}
			if load.When != nil {
				again.When = take(load.When)
			}
			loads, across[v] = append(loads, again), again.Result
		case len(v.Args) == 0:
			h.failed, across[v] = true, v
		default:
			parts := ir.Substitution{}
			for _, arg := range v.Args {
				parts[arg] = take(arg)
			}
			across[v] = h.Substitute(v, parts)
		}
		return across[v]
	}
	for _, v := range values {
		onHost = append(onHost, take(v))
	}
	return stores, loads, onHost
}

// dispatch has each exit record its number in taken, and returns the host code that goes on from the one with that number.
func (h *handback) dispatch(kernel *ir.Loop, taken *ir.Var, number *ir.Value, done *ir.Label) ir.Stmt {
	var choice ir.Stmt = &ir.Break{Label: done}
	saves := map[ir.Stmt]ir.Block{}
	for i, e := range h.exits {
		// Its branch may have turned out never to be taken.
		if !ir.Any(func(s *ir.Check) bool { return s == e.mark }, kernel) {
			continue
		}
		stores, loads, values := h.export(e.mark.Values)
		own, given := h.Int(int64(i+1)), ir.Substitution{}
		for at, leaf := range e.leaves {
			given[leaf] = values[at]
		}
		h.substitute(given, e.rest...)
		saves[e.mark] = append(stores, &ir.Set{Var: taken, Value: own})
		choice = &ir.If{Cond: h.Binary(ir.OpEq, number, own), Then: append(loads, e.rest...), Else: ir.Block{choice}}
	}
	kernel.Body = ir.Rewrite(kernel.Body, func(s ir.Stmt) ir.Block {
		if saves[s] != nil {
			return saves[s]
		}
		return ir.Block{s}
	})
	return choice
}
