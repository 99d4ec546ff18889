package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

const (
	// prefetchDistance, in bytes, covers the latency of memory.
	prefetchDistance = 2048
	cacheLine        = 64
	// A body of up to smallBody instructions is worth a further copy, for what is left of a short row.
	smallBody = 32
)

// A laneLoop is what is known of a loop whose iterations are lanes, whatever their number.
type laneLoop struct {
	*printer
	loop *ir.Loop
	// first and count stand for the first of the iterations that run together, and their number.
	first, count *ir.Value
	// carries is set if an inner loop keeps a stored value in a register.
	carries bool
	// convertsIndex is set once a float has been made of the index.
	convertsIndex bool
	// isLight is set if its time goes into whole vectors of memory.
	isLight    bool
	lanes      *analysis.Lanes
	scope      *ir.Scope
	effects    *analysis.Effects
	reductions []analysis.Reduction
	// maskSize is the size in bytes of a lane of the masks that variables hold.
	maskSize int64
	accesses map[ir.Stmt]*access
	// sources gives the kernel's statement that each of the loop's stands for.
	sources map[ir.Stmt]ir.Stmt
	// leftovers holds the inner loops that only finish what an unrolled one leaves.
	leftovers map[*ir.Loop]bool
	// arranged gives the steps of each block, by its first statement.
	arranged map[ir.Stmt][]step
}

func (l *laneLoop) vectoriser(width int) *vectoriser {
	v := &vectoriser{
		laneLoop: l, width: width, report: &LaneReport{}, packs: map[string]pack{}, maskLeaves: map[string]*ir.Value{},
		byLane: map[*ir.Value]bool{}, unread: map[*ir.Value]lazyLoad{}, rereadable: map[*ir.Value]bool{},
		vectorVars: map[*ir.Var]pack{}, sums: map[*ir.Var]pack{}, latest: map[*ir.Var]*ir.Value{},
	}
	v.work = v.newWork(0)
	return v
}

// vectorLoop runs whole vectors of iterations, in ever narrower steps, and leaves index at the first that is left over.
func (p *printer) vectorLoop(s *ir.Loop, index, hi string) {
	l := &laneLoop{
		printer: p, loop: s, first: p.Result(ir.Int), count: p.Result(ir.Int), maskSize: 8,
		arranged: map[ir.Stmt][]step{}, sources: map[ir.Stmt]ir.Stmt{}, leftovers: map[*ir.Loop]bool{},
		reductions: slices.DeleteFunc(analysis.Reductions(s), func(r analysis.Reduction) bool { return r.Op == ir.OpAssign }),
	}
	l.prepare()
	costs := l.measure()
	lanes, inFlight := l.plan(costs)
	l.maskSize, p.interleaved = costs.maskSize(), p.interleaved || inFlight > 1
	l.isLight = !costs.isHeavy() && costs.total.byLane == 0 && !costs.total.pieces
	overlap := l.overlap()
	widths := slices.Compact([]int{lanes * inFlight, lanes})
	if overlap == overlapsMasked {
		widths = widths[:1]
	} else if (lanes >= 16 || lanes >= 8 && overlap == neverOverlaps) && costs.hot.depth == 0 && costs.instructions(costs.total, lanes) <= smallBody && p.set != baseline {
		widths = append(widths, max(4, lanes/4))
	}
	suits := fmt.Sprintf("%s < %s && %s", index, hi, p.value(l.arraysFit()))
	if l.convertsIndex {
		suits += " && " + indicesAreSmall(index, hi)
	}
	p.Braces("if ("+suits+")", func() {
		left := fmt.Sprintf("(u64)%s - (u64)%s", hi, index)
		trips := p.define("u64", left)
		for i, width := range widths {
			v, finishes := l.vectoriser(width), overlap != neverOverlaps && i == len(widths)-1
			if i == 0 {
				v.leadRow(costs, lanes, inFlight)
				p.reports[s] = v.report
			}
			enough := fmt.Sprintf("%s >= %d", left, width)
			if overlap == overlapsMasked {
				enough = fmt.Sprintf("%s >= %d", trips, lanes)
			} else if finishes {
				enough = fmt.Sprintf("%s != %s && %s >= %d", index, hi, trips, width)
			}
			p.Braces("if ("+enough+")", func() {
				v.hoist(v.loop)
				v.startSums()
				if i == 0 {
					v.decideStreaming(index, hi)
					v.aimLeaders(index, hi)
				}
				if overlap == overlapsMasked {
					v.betweenEnds(index, hi, lanes)
				} else {
					v.overlapping(index, hi, overlap == overlapsFreely && i == 0, finishes)
				}
				for _, r := range v.reductions {
					v.foldInto(r)
				}
			})
		}
	})
}

// leadRow makes v the form that does most of a long row.
func (v *vectoriser) leadRow(costs costs, lanes, inFlight int) {
	v.prefetchesGathers = !v.kernel.Off.Has(technique.Prefetch)
	v.prefetches = v.prefetchesGathers && (costs.isHeavy() && inFlight > 1 || v.loop.Prefetch)
	v.report.Lanes, v.report.InFlight, v.report.Carried = lanes, inFlight, v.carries
}

// wholeSteps writes the loop over the vectors before end, in a row that goes on to hi.
func (v *vectoriser) wholeSteps(index, end, hi string) {
	// With an index of its own, the C compiler sees a simple loop however the row's index jumps.
	at, last := v.NewName(), v.define("i64", fmt.Sprintf("(u64)%[2]s - ((u64)%[2]s - (u64)%[1]s) %% %[3]d", index, end, v.width))
	v.Braces(fmt.Sprintf("for (i64 %[1]s = %[2]s; %[1]s != %[3]s; %[1]s += %[4]d)", at, index, last, v.width), func() {
		v.poll(v.loop)
		if v.prefetchesGathers {
			v.prefetchGathers(at, hi)
		}
		v.body(at)
	})
	v.Line("%s = %s;", index, last)
}

func (v *vectoriser) startSums() {
	for _, r := range v.reductions {
		v.sums[r.Var] = v.declare(v.vector(r.Start(v.Builder)))
	}
}

// body writes the iterations from first.
func (v *vectoriser) body(first string) {
	v.bindLanes(v.loop.Index, func(l int) string { return fmt.Sprintf("%s + %d", first, l) })
	v.unread[v.loop.Index] = lazyLoad{vector: func() pack { return v.ramp(ir.Int, v.lane(v.loop.Index, 0), 1) }}
	v.Bind(v.first, emit.Scalar, v.lane(v.loop.Index, 0))
	v.Bind(v.count, emit.Scalar, constant(v.Int(int64(v.width))))
	v.block(v.loop.Body)
	v.prefetchLeaders()
}

// foldInto adds a reduction's lanes to its scalar variable, always in the same order.
func (v *vectoriser) foldInto(r analysis.Reduction) {
	sum := v.sums[r.Var]
	one := v.vectoriser(v.perPart(sum.t))
	fold := func(terms []*ir.Value) *ir.Value {
		for len(terms) > 1 {
			half := (len(terms) + 1) / 2
			for i, other := range terms[half:] {
				terms[i] = v.Binary(r.Op, terms[i], other)
			}
			terms = terms[:half]
		}
		return terms[0]
	}
	var parts, lanes []*ir.Value
	for _, part := range sum.parts {
		parts = append(parts, one.holding(r.Type, pack{sum.t, []string{part}}))
	}
	whole := one.vector(fold(parts))
	for l := range one.width {
		lanes = append(lanes, v.Result(r.Type))
		v.Bind(lanes[l], emit.Scalar, one.element(r.Type, whole, l))
	}
	v.printer.update(&ir.Update{Op: r.Op, Place: r.Place, Value: fold(lanes)})
}
