package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of fuseStencils that finds which rows of its temporaries a strip of a chain needs.
// A row is what one iteration of a stage's outermost loop writes: an element, a line or a plane.
// strips.go writes the kernel.

const (
	// maxSlidingReach and maxTileReach bound how many rows away a stage may read.
	maxSlidingReach, maxTileReach = 32, 1 << 16
	// leastSlidingPitch is the shortest row that is worth a loop of its own.
	leastSlidingPitch = 64
	// maxClearedScalars bounds the elements whose rows can be cleared and copied.
	maxClearedScalars = 64
)

// windowAll gives windows to the longest chains that allow them.
func (s *stenciller) windowAll() {
	for at := 0; at < len(s.pending); {
		t, before := s.pending[at], len(s.pending)
		if len(t.launches) < 2 {
			t.obstacle = "its loops are fused for the sake of another array"
		}
		for linked := s.linkedFrom(at); len(linked) > 0 && len(s.pending) == before; linked = withoutLastStage(linked) {
			c, obstacle := s.chainOf(linked)
			if obstacle == "" {
				obstacle = (&windower{chain: c}).run()
			}
			t.obstacle = obstacle
		}
		if len(s.pending) == before {
			at++
		}
	}
}

func withoutLastStage(linked []*temporary) []*temporary {
	last := linked[len(linked)-1].launches[0]
	return slices.DeleteFunc(slices.Clone(linked), func(t *temporary) bool { return t.launches[0] == last })
}

// linkedFrom returns a pending temporary and the later ones that share launches with it, directly or not.
func (s *stenciller) linkedFrom(at int) (linked []*temporary) {
	candidates := s.pending[at:min(at+maxWindows, len(s.pending))]
	joined := map[*temporary]bool{}
	var join func(*temporary)
	join = func(t *temporary) {
		joined[t] = len(t.launches) > 1
		for _, other := range candidates {
			if joined[t] && !joined[other] && slices.ContainsFunc(other.launches, func(l *ir.Launch) bool { return slices.Contains(t.launches, l) }) {
				join(other)
			}
		}
	}
	join(candidates[0])
	return slices.DeleteFunc(slices.Clone(candidates), func(t *temporary) bool { return !joined[t] })
}

type windower struct {
	*chain
	// slides is set if a strip goes through its rows one by one. Otherwise it is a tile, which each stage does at once.
	slides bool
	// abreast is set if the stages then share a loop over the columns.
	abreast bool
	windows map[*temporary]*window
	// places gives the row of each use of a temporary, counted from its stage's own, and its column.
	places map[*use]place
	// needs gives the rows that a strip needs of each stage: from lo after its start to hi after its end.
	needs map[*stage]span
	// period is the number of rows after which they repeat, and 0 unless a read wraps around.
	period *ir.Value
	// Stages in early read what a later one overwrites. For them, seam rows at each end of a strip are computed beforehand.
	early map[*stage]bool
	seam  *ir.Value
	// whole is the range of all the stages together, and its hi is exclusive.
	whole span
}

type window struct {
	shelving
	// rows is how many a sliding window holds, and steady is set if they need no clearing between uses.
	rows   *ir.Value
	steady bool
}

type place struct{ row, column *ir.Value }

func (w *windower) run() string {
	w.windows, w.places, w.needs, w.early = map[*temporary]*window{}, map[*use]place{}, map[*stage]span{}, map[*stage]bool{}
	w.slides, w.period, w.seam = true, w.Int(0), w.Int(0)
	first := w.stages[0].loop
	w.whole = span{first.Lo, first.Hi}
	var loops ir.Block
	for _, st := range w.stages {
		w.whole, loops = span{w.least(w.whole.lo, st.loop.Lo), w.greatest(w.whole.hi, st.loop.Hi)}, append(loops, st.loop)
		w.needs[st], w.slides = span{w.Int(0), w.Int(0)}, w.slides && w.hasLanesInRows(st)
		w.require(w.Binary(ir.OpLt, st.loop.Lo, st.loop.Hi))
	}
	w.require(w.isShort(w.whole.lo, w.whole.hi))
	if obstacle := clashingVariable(&ir.Loop{Index: w.Result(ir.Int), Lo: first.Lo, Body: loops}); obstacle != "" {
		return obstacle
	}
	for _, step := range []func() string{w.shelveTemporaries, w.findSeams, w.findNeeds} {
		if obstacle := step(); obstacle != "" {
			return obstacle
		}
	}
	return w.build()
}

// hasLanesInRows reports whether a stage has lanes when it runs one iteration of its outermost loop at a time.
func (w *windower) hasLanesInRows(st *stage) bool {
	return ir.Any(func(l *ir.Loop) bool { return l.Parallel || w.isIndependent(st.nest, l) && w.writesConsecutively(l) }, st.loop.Body...)
}

func (w *windower) shelveTemporaries() string {
	for _, t := range w.temporaries {
		producer := w.producerOf(t)
		shelves, ok := w.shelve(producer.stores(t))
		if !ok {
			return "the loop at " + w.report.Place(producer.loop.Pos()) + " does not write it row by row"
		} else if t.Elem.Leaves > maxClearedScalars {
			return "its elements are too large"
		}
		pitch, fixed := shelves.pitch.Const()
		w.windows[t], w.slides = &window{shelving: shelves, rows: w.Int(1)}, w.slides && (!fixed || pitch >= leastSlidingPitch)
		w.require(w.atMost(w.Int(1), shelves.pitch.Value(w.Builder)), w.atMost(shelves.pitch.Value(w.Builder), t.Count))
	}
	w.abreast = w.canGoAbreast()
	return ""
}

// placeOf reads the index of u by shelves, or says why it cannot.
func (w *windower) placeOf(u *use, shelves shelving) (place, string) {
	row, column := w.split(u, u.at, shelves.pitch)
	if u.Blurred || !w.follows(u, row) || !w.keepsToRow(u, column, shelves.pitch) {
		return place{}, w.isFar(u)
	}
	if u.column != nil {
		column = column.Plus(w.poly(u.column))
	}
	return place{row.Minus(shelves.shift).Minus(w.poly(u.stage.loop.Index)).Value(w.Builder), column.Value(w.Builder)}, ""
}

func (w *windower) isFar(u *use) string {
	return "the element used at " + w.report.Place(ir.PositionOf(u.Stmt)) + " is not known to be a near neighbour"
}

func (w *windower) isNear(rows span) *ir.Value {
	reach := map[bool]int64{true: maxSlidingReach, false: maxTileReach}[w.slides]
	return w.All(w.atMost(w.Int(-reach), rows.lo), w.atMost(rows.hi, w.Int(reach)))
}

// mayWrap reports whether a row, counted from a stage's own, may lie at the other end of the array.
func (w *windower) mayWrap(u *use, row *ir.Value) bool {
	return w.slides && row.Contains(func(v *ir.Value) bool {
		return (v.Op == ir.OpRem || v.Op == ir.OpAnd || v.Op == ir.OpSelect) && v.Type == ir.Int && v.Uses(u.stage.loop.Index)
	})
}

// wrapped returns the number nearest to 0 that is row, give or take a period.
func (w *windower) wrapped(row, period *ir.Value) *ir.Value {
	half := w.Binary(ir.OpShr, period, w.Const(ir.Uint64, 1))
	return w.Select(w.Binary(ir.OpLt, half, row), w.Sub(row, period), w.Select(w.Binary(ir.OpLt, row, w.Unary(ir.OpNeg, half)), w.Add(row, period), row))
}

// reachOf returns the range of a row that is counted from the stage's own, and requires that it is near.
func (w *windower) reachOf(u *use, row *ir.Value) (span, string) {
	rows, ok := w.rangeOf(u, w.poly(row))
	if !ok || w.isNear(rows).IsFalse() || w.growsWithLoop(u, rows.lo) || w.growsWithLoop(u, rows.hi) {
		return rows, w.isFar(u)
	}
	if !rows.lo.IsConst() || !rows.hi.IsConst() {
		// The use may never be made.
		rows = span{w.least(rows.lo, w.Int(0)), w.greatest(rows.hi, w.Int(0))}
	}
	w.require(w.isNear(rows))
	return rows, ""
}

// growsWithLoop reports whether a distance is the length of the stage's loop, or a fraction of it.
func (w *windower) growsWithLoop(u *use, distance *ir.Value) bool {
	length := w.poly(w.Sub(u.stage.loop.Hi, u.stage.loop.Lo)).Terms()
	return len(length) > 0 && slices.ContainsFunc(w.poly(distance).Terms(), func(term analysis.Poly) bool {
		v, leading := term.Value(w.Builder), length[len(length)-1]
		halved := v.Contains(func(part *ir.Value) bool {
			return (part.Op == ir.OpDiv || part.Op == ir.OpShr) && u.stage.loop.Hi.Uses(part.Args[0])
		})
		return halved || !v.IsConst() && leading.Grows() && (term.Equal(leading) || len(term.Plus(leading)) == 0)
	})
}

// findPeriod lets rows repeat if it turns out that a read wraps around.
func (w *windower) findPeriod() {
	wraps, rows := w.Bool(false), w.Int(0)
	for u := range w.temporaryUses {
		if row := w.places[u].row; w.mayWrap(u, row) {
			if plain, ok := w.rangeOf(u, w.poly(row)); ok {
				wraps, rows = w.Or(wraps, w.Not(w.isNear(plain))), w.Binary(ir.OpDiv, u.temporary.Count, w.windows[u.temporary].pitch.Value(w.Builder))
			}
		}
	}
	w.period = w.Select(wraps, rows, w.Int(0))
}

func (w *windower) temporaryUses(yield func(*use) bool) {
	for _, st := range slices.Backward(w.stages) {
		for _, u := range st.uses {
			if u.temporary != nil && !yield(u) {
				return
			}
		}
	}
}

// findNeeds goes back through the stages, and widens what a strip needs of each by the reach of those that read it.
func (w *windower) findNeeds() (obstacle string) {
	for u := range w.temporaryUses {
		if w.places[u], obstacle = w.placeOf(u, w.windows[u.temporary].shelving); obstacle != "" {
			return obstacle
		}
	}
	w.findPeriod()
	oldest := map[*temporary]*ir.Value{}
	for u := range w.temporaryUses {
		t, at := u.temporary, w.places[u]
		producer := w.producerOf(t)
		if u.stage == producer && !at.row.Is(0) {
			return w.isFar(u)
		} else if u.stage == producer {
			continue
		}
		if w.mayWrap(u, at.row) {
			at.row = w.wrapped(at.row, w.period)
			w.places[u] = at
		}
		rows, obstacle := w.reachOf(u, at.row)
		if obstacle != "" {
			return obstacle
		}
		own, sofar := w.needs[u.stage], w.needs[producer]
		w.needs[producer] = span{w.least(sofar.lo, w.Add(own.lo, rows.lo)), w.greatest(sofar.hi, w.Add(own.hi, w.Add(rows.hi, w.lag())))}
		if from := w.Add(own.hi, rows.lo); oldest[t] == nil {
			oldest[t] = from
		} else {
			oldest[t] = w.least(oldest[t], from)
		}
	}
	for _, t := range w.temporaries {
		producer, window := w.producerOf(t), w.windows[t]
		if oldest[t] != nil {
			window.rows = w.sum(w.Add(w.Sub(w.needs[producer].hi, oldest[t]), w.Int(1)))
		}
		window.steady = producer.writesAlike(t, func(v *ir.Value) bool { return v == producer.loop.Index }, func(u *use) *ir.Value { return w.places[u].column })
	}
	w.requirePeriod()
	return ""
}

// firstRow returns the iteration of a producer that would write the first row of its temporaries.
func (w *windower) firstRow(st *stage) *ir.Value {
	u := st.uses[slices.IndexFunc(st.uses, func(u *use) bool { return u.Write && u.temporary != nil })]
	return analysis.Poly{}.Minus(w.windows[u.temporary].shift).Value(w.Builder)
}

// requirePeriod requires that, if rows repeat, no temporary is longer than the period and no strip goes round twice.
func (w *windower) requirePeriod() {
	var conds []*ir.Value
	for _, t := range w.temporaries {
		st, window := w.producerOf(t), w.windows[t]
		first := w.firstRow(st)
		end := w.Add(first, w.period)
		conds = append(conds, w.atMost(t.Count, w.Mul(w.period, window.pitch.Value(w.Builder))), w.Binary(ir.OpEq, first, analysis.Poly{}.Minus(window.shift).Value(w.Builder)),
			w.atMost(first, st.loop.Lo), w.atMost(st.loop.Hi, end),
			w.atMost(w.Sub(first, w.period), w.Sub(w.Add(w.whole.lo, w.needs[st].lo), w.seam)), w.atMost(w.Add(w.Add(w.whole.hi, w.needs[st].hi), w.seam), w.Add(end, w.period)))
		if w.early[st] {
			conds = append(conds, w.atMost(first, w.Add(w.whole.lo, w.seam)), w.atMost(w.Sub(w.whole.hi, w.seam), end))
		}
	}
	w.require(w.Or(w.Binary(ir.OpEq, w.period, w.Int(0)), w.All(conds...)))
}

// findSeams allows a last stage to overwrite what producers read, as a conservative update does.
// Within a strip the producers keep ahead of it. Near a strip's ends they would read rows of the next strip.
func (w *windower) findSeams() string {
	type array struct {
		writer *stage
		base   *ir.Value
	}
	shelved, seen := map[array]shelving{}, map[[2]*use]bool{}
	return w.eachClash(func(write, read *use) string {
		writer, reader := write.stage, read.stage
		if read.Write || write.Base != read.Base || write.Steps[0].Of != read.Steps[0].Of || writer.produces() || !reader.produces() ||
			slices.Index(w.stages, writer) < slices.Index(w.stages, reader) || slices.ContainsFunc(w.stages, func(st *stage) bool { return st.produces() && st.hasEffects() }) {
			return w.describeClash(write, read)
		}
		stores := slices.DeleteFunc(writer.stores(nil), func(u *use) bool { return u.Base != write.Base })
		shelves, known := shelved[array{writer, write.Base}]
		if !known {
			if shelves, known = w.shelve(stores); !known || slices.ContainsFunc(stores, func(u *use) bool { return u.Steps[0].Of != write.Steps[0].Of }) {
				return w.describeClash(write, read)
			}
			shelved[array{writer, write.Base}] = shelves
		}
		if seen[[2]*use{stores[0], read}] {
			return ""
		}
		seen[[2]*use{stores[0], read}] = true
		at, obstacle := w.placeOf(read, shelves)
		if obstacle != "" {
			return w.describeClash(write, read)
		}
		margin := w.Int(0)
		if w.mayWrap(read, at.row) {
			// A row inside the writer's range then stands for itself, or for one that nothing writes.
			at.row = w.wrapped(at.row, w.Sub(writer.loop.Hi, writer.loop.Lo))
			margin = w.greatest(w.Sub(writer.loop.Lo, w.whole.lo), w.Sub(w.whole.hi, writer.loop.Hi))
			w.require(w.isNear(span{margin, margin}))
		}
		rows, obstacle := w.reachOf(read, at.row)
		if obstacle != "" {
			return w.describeClash(write, read)
		}
		behind := w.Unary(ir.OpNeg, rows.lo)
		w.early[reader], w.seam = true, w.greatest(w.seam, w.Add(margin, w.greatest(behind, rows.hi)))
		if w.slides {
			w.needs[reader] = span{w.Int(0), w.greatest(w.needs[reader].hi, w.Add(behind, w.lag()))}
		}
		return ""
	})
}
