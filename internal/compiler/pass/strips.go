package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of fuseStencils that writes the kernel of a chain with windows. Each iteration is a strip of
// rows, and holds the rows of each temporary that it still needs. Neighbouring strips both compute those between them.
//
//	par i { par j { store t[i][j], ... } }; par i { par j { load t[i-1][j]; load t[i+1][j] } }
//	    =>    par strip { w = alloc 3 rows; for i = start-2 .. end { par j { store w[(i+1)%3][j], ... }; if i >= start { par j { load w[(i-1)%3][j] ... } } } }

const (
	// A large launch has about plentyOfStrips, and any has fewStrips unless it is smaller than smallChain elements.
	plentyOfStrips, fewStrips, smallChain = 64, 8, 1 << 16
	// rowsPerRepeat is how many rows a strip should have for each that it shares with the next.
	rowsPerRepeat = 16
	// tileElements keeps a tile's temporaries in the first-level cache.
	tileElements = 2048
	// rowPadding keeps the rows of a window from competing for the same sets of the cache.
	rowPadding = 16
)

// A strip is the rows from start up to end, with the memory that stands for each temporary.
type strip struct {
	*windower
	start, end *ir.Value
	// rowAt returns the index in memory at which a row of a temporary starts.
	rowAt  func(t *temporary, row *ir.Value) *ir.Value
	memory map[*temporary]*ir.Alloc
	// seams holds the rows that the first launch has computed, and number says which are this strip's.
	seams  map[*temporary]*ir.Alloc
	number *ir.Value
}

func (w *windower) build() string {
	height := w.height()
	count := w.Binary(ir.OpDiv, w.Add(w.Sub(w.whole.hi, w.whole.lo), w.Sub(height, w.Int(1))), height)
	// One thread would otherwise do a few vast rows.
	w.require(w.Or(w.atMost(w.Int(fewStrips/2), count), w.atMost(w.limit, w.Int(smallChain))))
	launch := &ir.Launch{Guard: w.All(w.guard, w.All(w.required...)), Processor: true}
	if launch.Guard.IsFalse() {
		return "its loops would not fit windows"
	}
	kernel := w.newLoop(w.Int(0), count, true, w.sources())
	s := w.stripOf(kernel.Index, height)
	var prelude ir.Block
	if len(w.early) > 0 && (!w.seam.Is(0) || slices.ContainsFunc(w.temporaries, func(t *temporary) bool { return !w.haloOf(t).Is(0) })) {
		prelude, s.seams = w.computeSeams(launch, count, height)
	}
	for _, t := range w.temporaries {
		rows := w.Add(height, w.haloOf(t))
		if w.slides {
			rows = w.ringRows(t)
		}
		s.memory[t] = w.newRows(t, rows)
		kernel.Body = append(kernel.Body, s.memory[t])
	}
	how := "each tile computes what it needs into a buffer of its own"
	if s.rowAt = s.rowInTile; w.slides {
		s.rowAt, how = s.rowInRing, "each strip of rows keeps those that it needs in a sliding window"
	}
	kernel.Body = append(kernel.Body, s.run(w.stages)...)
	launch.Body = ir.Block{kernel}
	w.estimate(launch, w.stages, height)
	w.replace(prelude, launch, how)
	return ""
}

// height returns the rows in a strip. It depends on the sizes alone, so that reductions do not depend on the threads.
func (w *windower) height() *ir.Value {
	repeated, pitch := w.Int(1), w.Int(1)
	for _, t := range w.temporaries {
		repeated, pitch = w.greatest(repeated, w.haloOf(t)), w.greatest(pitch, w.pitch(t))
	}
	repeated = w.Add(repeated, w.Add(w.seam, w.seam))
	share := func(strips int64) *ir.Value { return w.Binary(ir.OpDiv, w.Sub(w.whole.hi, w.whole.lo), w.Int(strips)) }
	ample := w.greatest(w.Mul(repeated, w.Int(rowsPerRepeat)), w.Binary(ir.OpDiv, w.Int(tileElements), pitch))
	if w.slides {
		ample = w.greatest(ample, share(plentyOfStrips))
	}
	height := w.greatest(w.least(ample, share(fewStrips)), w.Add(repeated, repeated))
	if !w.slides && pitch.Is(1) {
		// Whole vectors, and whole lines of the cache.
		return w.Binary(ir.OpAnd, w.Add(height, w.Int(rowPadding-1)), w.Int(-rowPadding))
	}
	return height
}

// haloOf returns how many more rows of t a strip needs than it has itself.
func (w *windower) haloOf(t *temporary) *ir.Value {
	needs := w.needs[w.producerOf(t)]
	return w.sum(w.Sub(needs.hi, needs.lo))
}

func (w *windower) pitch(t *temporary) *ir.Value {
	pitch := w.windows[t].pitch.Value(w.Builder)
	if !w.slides {
		return pitch
	}
	return w.Binary(ir.OpAnd, w.Add(pitch, w.Int(2*rowPadding-1)), w.Int(-rowPadding))
}

// ringRows returns the rows in a sliding window. Unless that is a constant it is a power of two, which spares a division.
func (w *windower) ringRows(t *temporary) *ir.Value {
	rows := w.windows[t].rows
	if rows.IsConst() {
		return rows
	}
	rows = w.Sub(rows, w.Int(1))
	for shift := uint64(1); shift < 16; shift *= 2 {
		rows = w.Or(rows, w.Binary(ir.OpShr, rows, w.Const(ir.Uint64, shift)))
	}
	return w.Add(rows, w.Int(1))
}

func (w *windower) newRows(t *temporary, rows *ir.Value) *ir.Alloc {
	return &ir.Alloc{Result: w.Leaf(ir.OpFresh, ir.Pointer, t.Result.Name), Elem: t.Elem, Count: w.Mul(rows, w.pitch(t)), Pos: t.Pos}
}

func (u *unit) newLoop(lo, hi *ir.Value, parallel bool, sources []ir.Source) *ir.Loop {
	return &ir.Loop{Index: u.Result(ir.Int), Lo: lo, Hi: hi, Step: 1, Parallel: parallel, Sources: sources}
}

func (w *windower) stripOf(number, height *ir.Value) *strip {
	start := w.Add(w.whole.lo, w.Mul(number, height))
	return &strip{windower: w, number: number, start: start, end: w.least(w.Add(start, height), w.whole.hi), memory: map[*temporary]*ir.Alloc{}}
}

// estimate gives a launch the cost of one strip, which its loops' bounds would hide.
func (w *windower) estimate(launch *ir.Launch, stages []*stage, height *ir.Value) {
	zero, rows := w.Float(ir.Float64, 0), w.Convert(ir.Float64, height)
	launch.Cost, launch.Counts = zero, ir.Counts{Flops: zero, Bytes: zero}
	for _, st := range stages {
		launch.Counts = launch.Counts.Plus(w.Builder, st.nest.Counts(st.loop.Body).Times(w.Builder, rows))
		cost, irregular := st.nest.Cost(st.loop.Body)
		launch.Cost, launch.Irregular = w.Add(launch.Cost, w.Mul(cost, rows)), launch.Irregular || irregular
	}
}

// computeSeams returns a launch of the producers over the seam rows at both ends of every strip, and makes main wait for it.
func (w *windower) computeSeams(main *ir.Launch, strips, height *ir.Value) (prelude ir.Block, seams map[*temporary]*ir.Alloc) {
	producers := slices.DeleteFunc(slices.Clone(w.stages), func(st *stage) bool { return !st.produces() })
	kernel := w.newLoop(w.Int(0), w.Add(strips, strips), true, w.sources())
	s := w.stripOf(w.Binary(ir.OpShr, kernel.Index, w.Const(ir.Uint64, 1)), height)
	s.start = w.Select(w.Binary(ir.OpEq, w.Binary(ir.OpAnd, kernel.Index, w.Int(1)), w.Int(0)), s.start, w.Sub(s.end, w.seam))
	s.end = w.Add(s.start, w.seam)
	s.rowAt = func(t *temporary, row *ir.Value) *ir.Value { return w.rowInSeam(t, kernel.Index, s.start, row) }
	for _, t := range w.temporaries {
		s.memory[t] = w.newRows(t, w.Select(main.Guard, w.Mul(kernel.Hi, w.Add(w.seam, w.haloOf(t))), w.Int(0)))
		prelude = append(prelude, s.memory[t])
	}
	kernel.Body = s.run(producers)
	done := w.newVar(ir.Bool, "")
	launch := &ir.Launch{Guard: main.Guard, Body: ir.Block{kernel, &ir.Set{Var: done, Value: w.Bool(true)}}, Processor: true, Apart: true}
	launch.Notes = []string{"computes only the rows between the strips of the next launch, which overwrites what they come from"}
	w.estimate(launch, producers, w.seam)
	get, ran := w.read(ir.Place{Var: done}, ir.Bool)
	main.Guard = ran
	return append(prelude, &ir.Decl{Var: done}, launch, get), s.memory
}

// rowInSeam is rowAt for the seam with a number, which starts at a row.
func (w *windower) rowInSeam(t *temporary, number, start, row *ir.Value) *ir.Value {
	first := w.Add(start, w.needs[w.producerOf(t)].lo)
	return w.Mul(w.Add(w.Mul(number, w.Add(w.seam, w.haloOf(t))), w.Sub(row, first)), w.pitch(t))
}

func (s *strip) rowInTile(t *temporary, row *ir.Value) *ir.Value {
	return s.rowInSeam(t, s.Int(0), s.start, row)
}

func (s *strip) rowInRing(t *temporary, row *ir.Value) *ir.Value {
	count, rows := s.sum(s.Sub(row, s.Add(s.start, s.needs[s.producerOf(t)].lo))), s.ringRows(t)
	if rows.IsConst() && rows.Int()&(rows.Int()-1) != 0 {
		return s.Mul(s.Convert(ir.Int, s.Binary(ir.OpRem, s.Convert(ir.Uint32, count), s.Convert(ir.Uint32, rows))), s.pitch(t))
	}
	return s.Mul(s.Binary(ir.OpAnd, count, s.Sub(rows, s.Int(1))), s.pitch(t))
}

func (s *strip) run(stages []*stage) (body ir.Block) {
	if s.slides {
		return ir.Block{s.slide(stages)}
	}
	for _, st := range stages {
		body = append(body, s.tile(st)...)
	}
	return body
}

// tile returns all that a stage does for the strip.
func (s *strip) tile(st *stage) (body ir.Block) {
	from, to := s.Add(s.start, s.needs[st].lo), s.Add(s.end, s.needs[st].hi)
	if s.seams != nil && s.early[st] {
		head, tail := s.least(s.Add(s.start, s.seam), to), s.greatest(s.Sub(s.end, s.seam), from)
		body, from, to = slices.Concat(s.fetch(st, s.Bool(true), from, head), s.fetch(st, s.Bool(false), tail, to)), head, tail
	}
	loop := s.newLoop(s.greatest(from, st.loop.Lo), s.least(to, st.loop.Hi), true, st.loop.Sources)
	loop.Body = s.iteration(st, loop.Index, loop.Index)
	return append(body, loop)
}

func (s *strip) productsOf(st *stage) []*temporary {
	return slices.DeleteFunc(slices.Clone(s.temporaries), func(t *temporary) bool { return s.producerOf(t) != st })
}

// fetch copies rows of a stage from the seam at the strip's head, or from that at its tail.
func (s *strip) fetch(st *stage, head, from, to *ir.Value) (body ir.Block) {
	number := s.Add(s.Add(s.number, s.number), s.Select(head, s.Int(0), s.Int(1)))
	for _, t := range s.productsOf(st) {
		first := s.rowInSeam(t, number, s.Select(head, s.start, s.Sub(s.end, s.seam)), from)
		body = append(body, s.fill(st, t, from, to, s.seams[t], first))
	}
	return body
}

// fill returns a loop that gives rows of t the elements of source from first on, or zeros if that is nil.
func (s *strip) fill(st *stage, t *temporary, from, to *ir.Value, source *ir.Alloc, first *ir.Value) ir.Stmt {
	loop := s.newLoop(s.Int(0), s.Mul(s.Sub(to, from), s.pitch(t)), true, st.loop.Sources[:1])
	element := s.elementOf(s.memory[t], s.Add(s.rowAt(t, from), loop.Index))
	s.eachScalar(element, t.Elem, func(addr *ir.Value, scalar *ir.Type) {
		value := s.Zero(scalar)
		if source != nil {
			var load ir.Stmt
			load, value = s.read(ir.Place{Addr: s.Substitute(addr, ir.Substitution{element: s.elementOf(source, s.Add(first, loop.Index))})}, scalar)
			loop.Body = append(loop.Body, load)
		}
		loop.Body = append(loop.Body, &ir.Store{Addr: addr, Value: value})
	})
	return loop
}

// elementAt gives each row of a window a pointer of its own, so that a loop over columns needs only one index.
func (s *strip) elementAt(t *temporary, row, column *ir.Value) *ir.Value {
	memory, start := s.memory[t], s.rowAt(t, row)
	if !s.slides {
		return s.elementOf(memory, s.Add(start, column))
	}
	return s.Index(t.Elem, s.Row(t.Elem, memory.Result, start, memory.Count), column, s.pitch(t))
}

func (u *unit) elementOf(array *ir.Alloc, index *ir.Value) *ir.Value {
	return u.Index(array.Elem, array.Result, index, array.Count)
}

// eachScalar visits the scalars of the t at addr.
func (u *unit) eachScalar(addr *ir.Value, t *ir.Type, visit func(*ir.Value, *ir.Type)) {
	if t.IsScalar() {
		visit(addr, t)
	}
	for i, field := range t.Fields {
		u.eachScalar(u.Field(t, addr, i), field, visit)
	}
	for i := int64(0); i < t.Len && t.Leaves > 0; i++ {
		u.eachScalar(u.Index(t.Elem, addr, u.Int(i), u.Int(t.Len)), t.Elem, visit)
	}
}

// iteration returns a copy of the stage's body for an index, which stands for a row of the strip.
func (s *strip) iteration(st *stage, index, row *ir.Value) ir.Block {
	uses, own := map[ir.Stmt]*use{}, s.All(s.between(s.start, row, s.end), s.Binary(ir.OpEq, index, row))
	for _, u := range st.uses {
		uses[u.Stmt] = u
	}
	values := ir.Substitution{st.loop.Index: index}
	body, effects := s.Clone(st.loop.Body, values), map[ir.Stmt]bool{}
	originals := slices.Collect(ir.Walk(st.loop.Body...))
	for i, stmt := range slices.Collect(ir.Walk(body...)) {
		u := uses[originals[i]]
		if u != nil && u.temporary != nil {
			at, t := s.places[u], u.temporary
			element := s.elementAt(t, s.Add(row, s.Substitute(at.row, values)), s.Substitute(at.column, values))
			*addressSlot(stmt) = s.Substitute(*addressSlot(stmt), ir.Substitution{s.Substitute(u.addr, values): element})
		}
		place, value := ir.Writes(originals[i])
		effects[stmt] = st.produces() && value != nil && (u != nil && u.temporary == nil || place.Var != nil && !st.nest.Declares[place.Var])
	}
	for best := range ir.Find[*ir.Best](body...) {
		for _, follower := range best.Body {
			effects[follower] = false
		}
	}
	// Other strips compute some of these rows too.
	return ir.Rewrite(body, func(stmt ir.Stmt) ir.Block {
		if effects[stmt] {
			stmt = &ir.If{Cond: own, Then: ir.Block{stmt}}
		}
		return ir.Block{stmt}
	})
}
