package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// This file fetches ahead for parents whose rows lie anywhere, as those of a graph's frontier do. Each load on the way to a row
// is fetched some parents before the one that needs its result, so that none of them waits.
//
//	par i { v = f[i]; lo = start[v]; par e = lo .. { to[e] } }    =>    fetch start[f[i+12]], to[start[f[i+6]]]

const (
	// parentsPerLoad is how many parents cover the latency of memory.
	parentsPerLoad = 6
	maxChain       = 4
	maxFetches     = 8
)

// A fetch is an address that takes a chain of loads to find.
type fetch struct {
	addr  *ir.Value
	loads int
	// isRow is set for the start of a child loop's elements.
	isRow bool
}

type lookahead struct {
	*ir.Builder
	kernel *emit.Kernel
	scope  *ir.Scope
	parent *ir.Loop
	// chains gives the loads behind a value, or -1 if it cannot be computed for another parent.
	chains map[*ir.Value]int
}

func newLookahead(b *ir.Builder, k *emit.Kernel, loop *ir.Loop) *lookahead {
	return &lookahead{Builder: b, kernel: k, scope: ir.ScopeOf(loop), parent: loop, chains: map[*ir.Value]int{}}
}

// fetches returns those of a parent, and whether a child's row takes two loads to find or lies behind a pointer.
// Rows that follow one another are left to the children.
func (l *lookahead) fetches() (all []fetch, scattered bool) {
	loop, firsts := l.parent, ir.Substitution{}
	if !loop.Parallel || !ir.Any(func(child *ir.Loop) bool { return child.Ragged }, loop.Body...) {
		return nil, false
	}
	for child := range ir.Find[*ir.Loop](loop.Body...) {
		firsts[child.Index] = child.Lo
	}
	for s := range ir.Walk(loop.Body...) {
		place, reads := ir.Reads(s)
		if !reads || place.Addr == nil {
			continue
		}
		f := fetch{addr: l.Substitute(place.Addr, firsts)}
		f.loads, f.isRow = l.chain(f.addr), f.addr != place.Addr
		// What a row's elements lead to is left alone: only the first of them would be fetched.
		if f.loads > 0 && f.loads <= maxChain && len(all) < maxFetches && !l.followsRow(place.Addr) && !slices.ContainsFunc(all, func(other fetch) bool { return l.isNear(other.addr, f.addr) }) {
			all, scattered = append(all, f), scattered || f.isRow && (f.loads > 1 || l.scope.Varies(f.addr.Root()))
		}
	}
	return slices.DeleteFunc(all, func(f fetch) bool { return f.isRow && !scattered }), scattered
}

func (l *lookahead) followsRow(addr *ir.Value) bool {
	return addr.Contains(func(v *ir.Value) bool {
		_, loaded := l.scope.Defs[v].(*ir.Load)
		return loaded && l.chain(v) < 0
	})
}

func (l *lookahead) isNear(p, q *ir.Value) bool {
	for p.Op == ir.OpField && q.Op == ir.OpField {
		p, q = p.Args[0], q.Args[0]
	}
	if p.Op != ir.OpIndex || q.Op != ir.OpIndex || p.Args[0] != q.Args[0] {
		return p == q
	}
	// A neighbour's index may have been found in a narrower type.
	bare := func(i *ir.Value) *ir.Value {
		for i.Op == ir.OpConvert || i.Op == ir.OpAdd && i.Args[1].Is(1) {
			i = i.Args[0]
		}
		return i
	}
	return bare(p.Args[1]) == bare(q.Args[1])
}

func (l *lookahead) chain(v *ir.Value) (loads int) {
	if known, ok := l.chains[v]; ok {
		return known
	}
	defer func() { l.chains[v] = loads }()
	if def := l.scope.Defs[v]; def != nil && v != l.parent.Index {
		if load, ok := def.(*ir.Load); ok && l.chain(load.Addr) >= 0 && l.isSafeEarly(load) {
			return l.chain(load.Addr) + 1
		}
		return -1
	}
	for _, arg := range v.Args {
		if l.chain(arg) < 0 {
			return -1
		}
		loads = max(loads, l.chain(arg))
	}
	return loads
}

// isSafeEarly reports whether the bounds in a load's address can be trusted. Those of a sub-slice that the host has taken
// cannot, unless every iteration starts by using it.
func (l *lookahead) isSafeEarly(load *ir.Load) bool {
	unchecked := slices.ContainsFunc(l.kernel.Pointers, func(arg emit.Argument) bool { return arg.Param == load.Addr.Root() && len(arg.Value.Args) > 0 })
	opening := slices.IndexFunc(l.parent.Body, func(s ir.Stmt) bool { _, loads := s.(*ir.Load); return !loads })
	return analysis.Reachable(l.Builder, load.Addr) != nil && (!unchecked || load.When == nil && slices.Contains(l.parent.Body[:max(opening, 0)], ir.Stmt(load)))
}

// forLater returns v as a later parent will have it, after loads that read nothing outside their arrays.
func (l *lookahead) forLater(v *ir.Value, later ir.Substitution, loads *ir.Block) *ir.Value {
	v.Visit(map[*ir.Value]bool{}, func(leaf *ir.Value) bool {
		if load, ok := l.scope.Defs[leaf].(*ir.Load); ok && later[leaf] == nil {
			addr := l.forLater(load.Addr, later, loads)
			later[leaf] = l.Result(leaf.Type)
			*loads = append(*loads, &ir.Load{Result: later[leaf], Addr: addr, When: analysis.Reachable(l.Builder, addr)})
		}
		return true
	})
	return l.Substitute(v, later)
}

// LooksAhead reports whether a loop fetches the rows of later iterations.
func LooksAhead(b *ir.Builder, k *emit.Kernel, loop *ir.Loop) bool {
	_, scattered := newLookahead(b, k, loop).fetches()
	return scattered && !k.Off.Has(technique.Prefetch)
}

// lookAhead returns what writes the fetches of each iteration of a loop.
func (p *printer) lookAhead(loop *ir.Loop) func() {
	l := newLookahead(p.Builder, p.kernel, loop)
	if all, scattered := l.fetches(); len(all) > 0 && !p.kernel.Off.Has(technique.Prefetch) {
		p.scattered = p.scattered || scattered
		return func() { p.fetchForParents(l, all) }
	}
	return func() {}
}

// fetchStreams serves short walks, which defeat the processor's own prefetchers though each starts where the last ended.
func (p *printer) fetchStreams(walk *ir.Loop, index string) {
	p.Braces("if (RARELY(!cached))", func() {
		p.Bind(walk.Index, emit.Scalar, index)
		scope := ir.ScopeOf(walk.Body...)
		for load := range ir.Find[*ir.Load](walk.Body...) {
			if !p.kernel.Off.Has(technique.Prefetch) && !scope.Varies(load.Addr) && load.Addr.Uses(walk.Index) {
				// The rows of a child loop tend to be longer, and those of wide elements then outrun one line for each.
				if p.Line("__builtin_prefetch(%s + %d);", p.value(load.Addr), prefetchDistance); walk.Ragged && load.Result.Type.Size >= 8 {
					p.Line("__builtin_prefetch(%s + %d);", p.value(load.Addr), prefetchDistance+cacheLine)
				}
			}
		}
	})
}

// A gather is the element that a later child will reach through a load, which is safe while index is below end.
type gather struct {
	addr, index, end *ir.Value
	load             *ir.Load
	// limit spells the end, or 0 in a launch that fits the cache.
	limit string
}

// gatherAhead returns nil unless addr is one load away in a table that may be large. The end is 0 where fetching is of no use.
func (l *lookahead) gatherAhead(addr *ir.Value) *gather {
	for addr.Op == ir.OpField {
		addr = addr.Args[0]
	}
	if addr.Op != ir.OpIndex || l.chain(addr) != 1 || l.scope.Varies(addr.Args[2]) {
		return nil
	}
	var way ir.Block
	later := l.forLater(addr, ir.Substitution{l.parent.Index: l.Add(l.parent.Index, l.Int(gatherDistance))}, &way)
	g := &gather{addr: later, load: way[0].(*ir.Load)}
	conds := g.load.When.Conjuncts()
	at := slices.IndexFunc(conds, l.scope.Varies)
	if len(way) > 1 || at < 0 || slices.ContainsFunc(conds[at+1:], l.scope.Varies) || conds[at].Op != ir.OpBelow || l.scope.Varies(conds[at].Args[1]) {
		return nil
	}
	bound, large := conds[at], l.Binary(ir.OpLt, l.Int(smallTable/max(addr.Mem.Size, 1)), addr.Args[2])
	conds[at], g.load.When = large, nil
	g.index, g.end = bound.Args[0], l.Select(l.All(conds...), bound.Args[1], l.Int(0))
	return g
}

// gathersAhead serves a child loop whose rows follow one another, so that it can look into those of later parents.
func (p *printer) gathersAhead(loop *ir.Loop) (gathers []*gather) {
	l := newLookahead(p.Builder, p.kernel, loop)
	for s := range ir.Walk(loop.Body...) {
		if place, reads := ir.Reads(s); reads && place.Addr != nil && len(gathers) < maxFetches {
			g := l.gatherAhead(place.Addr)
			if g != nil && !slices.ContainsFunc(gathers, func(other *gather) bool {
				return other.addr.Args[0] == g.addr.Args[0] && other.load.Addr == g.load.Addr
			}) {
				gathers, g.limit = append(gathers, g), p.define("u64", fmt.Sprintf("(u64)%s & (cached - 1)", p.value(g.end)))
			}
		}
	}
	return gathers
}

// fetchGathers may leave the test of each one's limit to the caller.
func (p *printer) fetchGathers(gathers []*gather, tests bool) {
	for _, g := range gathers {
		head := ""
		if tests {
			head = fmt.Sprintf("if (!RARELY((u64)%s >= %s))", p.value(g.index), g.limit)
		}
		p.Braces(head, func() {
			p.block(ir.Block{g.load})
			p.Line("__builtin_prefetch(%s);", p.value(g.addr))
		})
	}
}

func (p *printer) fetchForParents(l *lookahead, all []fetch) {
	loop := l.parent
	longest := slices.MaxFunc(all, func(a, b fetch) int { return a.loads - b.loads }).loads
	p.Braces("if (!cached)", func() {
		for loads := 1; loads <= longest; loads++ {
			later := ir.Substitution{loop.Index: p.Add(loop.Index, p.Int(int64(parentsPerLoad*(longest-loads+1))))}
			for _, f := range all {
				if f.loads != loads {
					continue
				}
				var way ir.Block
				addr := l.forLater(f.addr, later, &way)
				p.block(way)
				if p.Line("__builtin_prefetch(%s);", p.value(addr)); f.isRow {
					p.Line("__builtin_prefetch(%s + %d);", p.value(addr), cacheLine)
				}
			}
		}
	})
}
