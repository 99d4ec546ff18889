package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// GatheredParents is the most that a GPU's team takes at once.
	GatheredParents = 128
	// Their children make about mostPieces pieces, and each parent one more for its remainder.
	mostPieces = 2 * GatheredParents
	// scanRun is about the square root of the parents.
	scanRun = 16
	// maxGatheredWords keeps what the parents save within a small part of a scratchpad.
	maxGatheredWords = 16
)

// Gather returns a form of a kernel in which a team shares out the children of many parents together, or nil if it has none.
// Its index is the first of those parents, and end stands for their end.
//
//	par p { a; par c { b }; d }    =>    par first { par p { a; save }; scan; par piece { find its p; for c { b } }; par p { merge; d } }
func Gather(b *ir.Builder, kernel *ir.Loop, end *ir.Value) *ir.Loop {
	children := slices.DeleteFunc(slices.Collect(ir.Find[*ir.Loop](kernel.Body...)), func(l *ir.Loop) bool { return !l.Parallel })
	if len(children) != 1 || !children[0].Ragged || kernel.Strands || ir.Has[*ir.Alloc](kernel) {
		return nil
	}
	u := kernelUnit(b, nil)
	parents := u.cloneLoop(kernel).Unguarded()
	child := outermostParallel(parents.Body)[0]
	isCut := func(s ir.Stmt) bool { return ir.Any(func(l *ir.Loop) bool { return l == child }, s) }
	if ir.Any(func(l *ir.Loop) bool { return l != child && isCut(l) }, parents.Body...) {
		return nil
	}
	g := &gatherer{machine: u.newMachine(parents, 0, isCut), first: b.Result(ir.Int)}
	g.shareOut(child)
	g.reductions, g.onChild = g.reductionsOf(child), g.cutChild
	entry := g.fill(g.newSegment(), g.cut(parents.Body, nil))
	g.home(parents.Index)
	g.connect()
	g.findLiveVariables()
	if !g.layOutFrames(entry) {
		return nil
	}
	team := *kernel
	team.Index, team.Body = g.first, g.teamBody(entry, parents.Index, end)
	return &team
}

type gatherer struct {
	*machine
	reductions []analysis.Reduction
	// visit is the segment for one child, whose index is in lo.
	visit *segment
	first *ir.Value
	// saved is what each parent's frame holds.
	saved []*ir.Var
}

func (g *gatherer) cutChild(loop *ir.Loop, then *segment) ir.Block {
	get, index := g.read(ir.Place{Var: g.lo}, ir.Int)
	g.substitute(ir.Substitution{loop.Index: index}, loop.Body...)
	g.visit = g.fill(g.newSegment(), append(ir.Block{get}, loop.Body...))
	return ir.Block{&ir.If{Cond: g.Not(g.isEmpty(loop)), Then: ir.Block{&ir.Set{Var: g.lo, Value: loop.Lo}, &ir.Set{Var: g.hi, Value: loop.Hi}}}, g.jump(then)}
}

// layOutFrames reports whether they are small enough, and hold only numbers.
func (g *gatherer) layOutFrames(entry *segment) bool {
	needed := varSet{g.lo: true, g.hi: true, g.next: true}
	for _, s := range g.segments {
		if s != entry {
			maps.Copy(needed, s.live)
		}
	}
	g.saved, g.slots, g.common[g.next] = sorted(needed), map[*ir.Var]int64{}, true
	for i, v := range g.saved {
		g.slots[v] = int64(i) * GatheredParents
	}
	return len(g.saved) <= maxGatheredWords && len(g.reductions) <= maxGatheredWords/2 && !slices.ContainsFunc(g.saved, func(v *ir.Var) bool { return v.Type == ir.Pointer })
}

func (g *gatherer) scratch(words int64, body *ir.Block) frameMemory {
	alloc := &ir.Alloc{Result: g.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: ir.Uint64, Count: g.Int(max(words, 1)), Confined: true, Pos: g.source.Pos}
	*body = append(*body, alloc)
	return frameMemory{unit: g.unit, words: alloc.Result, length: alloc.Count, source: g.source}
}

func (g *gatherer) plainLoop(lo, hi *ir.Value, body func(i *ir.Value) ir.Block) *ir.Loop {
	loop := g.newLoop(lo, hi, false, []ir.Source{g.source})
	loop.Body = body(loop.Index)
	return loop
}

// spread returns a parallel loop, in which each iteration has the machine's variables to itself.
func (g *gatherer) spread(n *ir.Value, body func(i *ir.Value) ir.Block) *ir.Loop {
	loop := g.plainLoop(g.Int(0), n, func(i *ir.Value) ir.Block { return append(g.declarations(), body(i)...) })
	loop.Parallel = true
	return g.cloneLoop(loop)
}

// children returns the number that a parent has, once its frame is in the variables.
func (g *gatherer) children() (reads ir.Block, lo, count *ir.Value) {
	getLo, lo := g.read(ir.Place{Var: g.lo}, ir.Int)
	getHi, hi := g.read(ir.Place{Var: g.hi}, ir.Int)
	return ir.Block{getLo, getHi}, lo, g.Sub(hi, lo)
}

func (g *gatherer) teamBody(entry *segment, index, end *ir.Value) (body ir.Block) {
	frames, all, total := g.scratch(int64(len(g.saved))*GatheredParents, &body), g.Int(GatheredParents), g.newVar(ir.Int, "")
	starts, results := g.scratch(GatheredParents+1, &body), g.scratch(int64(len(g.reductions))*(mostPieces+GatheredParents), &body)
	g.round.frameMemory = frames
	getTotal, children := g.read(ir.Place{Var: total}, ir.Int)
	body = append(body, &ir.Decl{Var: total}, g.spread(g.Binary(ir.OpMin, all, g.Sub(end, g.first)), func(p *ir.Value) ir.Block {
		reads, _, count := g.children()
		return slices.Concat(ir.Block{&ir.Set{Var: g.home(index), Value: g.Add(g.first, p)}}, g.withoutExits(entry.body), g.transfer(frames.save, p, g.saved),
			reads, ir.Block{&ir.Update{Op: ir.OpAdd, Place: ir.Place{Var: total}, Value: count}})
	}), getTotal)
	// A piece is a power of two long, which saves dividing.
	shift := g.Convert(ir.Uint64, g.Call("Len64", ir.Int, g.Convert(ir.Uint64, g.Binary(ir.OpDiv, children, g.Int(mostPieces)))))
	length := g.Binary(ir.OpShl, g.Int(1), shift)
	scan := g.scan(starts, &body, func(p *ir.Value) (ir.Block, *ir.Value) {
		reads, _, count := g.children()
		return append(g.transfer(frames.restore, p, []*ir.Var{g.lo, g.hi}), reads...), g.Binary(ir.OpShr, g.Add(count, g.Sub(length, g.Int(1))), shift)
	})
	loadPieces, pieces := starts.load(all, ir.Int)
	return append(append(body, scan...), loadPieces,
		g.spread(pieces, func(piece *ir.Value) ir.Block { return g.runPiece(piece, length, starts, results) }),
		g.spread(all, func(p *ir.Value) ir.Block { return g.goOn(p, entry, starts, results) }))
}

// scan sets starts to the sums of what count gives for the parents before each. It adds its own arrays to body.
func (g *gatherer) scan(starts frameMemory, body *ir.Block, count func(p *ir.Value) (ir.Block, *ir.Value)) ir.Block {
	counts, runs, run := g.scratch(GatheredParents, body), g.scratch(GatheredParents/scanRun, body), g.Int(scanRun)
	// g.grain is free to hold a sum.
	add := func(from frameMemory, lo, hi *ir.Value) ir.Stmt {
		return g.plainLoop(lo, hi, func(i *ir.Value) ir.Block {
			load, term := from.load(i, ir.Int)
			get, sum := g.read(ir.Place{Var: g.grain}, ir.Int)
			return ir.Block{load, get, &ir.Set{Var: g.grain, Value: g.Add(sum, term)}}
		})
	}
	return ir.Block{
		g.spread(g.Int(GatheredParents), func(p *ir.Value) ir.Block {
			reads, n := count(p)
			return append(reads, counts.store(p, n))
		}),
		g.spread(runs.length, func(r *ir.Value) ir.Block {
			return append(ir.Block{add(counts, g.Mul(r, run), g.Mul(g.Add(r, g.Int(1)), run))}, runs.save(r, g.grain, nil)...)
		}),
		g.spread(starts.length, func(p *ir.Value) ir.Block {
			before := g.Binary(ir.OpDiv, p, run)
			return append(ir.Block{add(runs, g.Int(0), before), add(counts, g.Mul(before, run), p)}, starts.save(p, g.grain, nil)...)
		}),
	}
}

func (g *gatherer) resultAt(piece *ir.Value, v *ir.Var) *ir.Value {
	at := slices.IndexFunc(g.reductions, func(r analysis.Reduction) bool { return r.Var == v })
	return g.Add(piece, g.Int(int64(at)*(mostPieces+GatheredParents)))
}

// piecesOf returns the range of a parent's.
func piecesOf(p *ir.Value, starts frameMemory) (loads ir.Block, from, to *ir.Value) {
	loadFrom, from := starts.load(p, ir.Int)
	loadTo, to := starts.load(starts.offset(p, 1), ir.Int)
	return ir.Block{loadFrom, loadTo}, from, to
}

func (g *gatherer) runPiece(piece, length *ir.Value, starts, results frameMemory) (out ir.Block) {
	p := g.Int(0)
	for step := int64(GatheredParents / 2); step > 0; step /= 2 {
		load, start := starts.load(starts.offset(p, step), ir.Int)
		out, p = append(out, load), g.Select(g.Binary(ir.OpLe, start, piece), starts.offset(p, step), p)
	}
	loads, from, to := piecesOf(p, starts)
	reads, lo, count := g.children()
	out = slices.Concat(out, loads, g.transfer(g.round.restore, p, g.saved), reads)
	// A parent's pieces take turns, so that neighbouring threads use neighbouring elements. Ties need them one after another.
	first, stride := g.Sub(piece, from), g.Sub(to, from)
	if slices.ContainsFunc(g.reductions, func(r analysis.Reduction) bool { return r.Op == ir.OpAssign }) {
		first, stride = g.Mul(first, length), g.Int(1)
	}
	for _, r := range g.reductions {
		out = append(out, &ir.Set{Var: r.Var, Value: r.Start(g.Builder)})
	}
	out = append(out, g.plainLoop(g.Int(0), length, func(k *ir.Value) ir.Block {
		at := g.Add(first, g.Mul(k, stride))
		return ir.Block{&ir.If{Cond: g.Binary(ir.OpLt, at, count), Then: append(ir.Block{&ir.Set{Var: g.lo, Value: g.Add(lo, at)}}, g.visit.body...)}}
	}))
	for _, r := range g.reductions {
		out = append(out, results.save(g.resultAt(piece, r.Var), r.Var, nil)...)
	}
	return out
}

// goOn merges a parent's pieces, and runs the rest of it.
func (g *gatherer) goOn(p *ir.Value, entry *segment, starts, results frameMemory) ir.Block {
	loads, from, to := piecesOf(p, starts)
	out := append(append(g.transfer(g.round.restore, p, g.saved), loads...), g.plainLoop(from, to, func(piece *ir.Value) (merges ir.Block) {
		for _, r := range g.reductions {
			merges = append(merges, g.merge(r, results, func(v *ir.Var) *ir.Value { return g.resultAt(piece, v) })...)
		}
		return merges
	}))
	for _, s := range slices.Backward(g.segments) {
		if s != entry && s != g.visit {
			out = append(out, g.when(s.number, g.withoutExits(s.body))...)
		}
	}
	return out
}
