package ccode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// sumsInFlight is how many float accumulators hide the latency of an addition.
const sumsInFlight = 4

// vectorLoop runs whole vectors of iterations, and leaves index at the first that is left over.
func (p *printer) vectorLoop(s *ir.Loop, index, hi string) {
	v := &vectoriser{
		printer: p, lanes: analysis.LanesOf(p.Builder, s), width: int(p.set.Bytes / p.laneSize),
		byLane: map[*ir.Value]bool{}, vectorVars: map[*ir.Var]string{}, sums: map[*ir.Var]string{},
	}
	p.Braces(fmt.Sprintf("if (%[1]s < %[2]s && (u64)%[2]s - (u64)%[1]s >= %[3]d)", index, hi, v.width), func() {
		reductions := slices.DeleteFunc(analysis.Reductions(s), func(r analysis.Reduction) bool { return r.Op == ir.OpAssign })
		rings := make([][]string, len(reductions))
		for i, r := range reductions {
			copies := 1
			if r.Type.IsFloat() && !ir.Has[*ir.Loop](s.Body...) {
				copies = max(1, sumsInFlight/len(reductions))
			}
			for range copies {
				rings[i] = append(rings[i], v.variable(v.vectorType(r.Type), v.vector(r.Start(v.Builder))))
			}
			v.sums[r.Var] = rings[i][0]
		}
		last := p.define("i64", fmt.Sprintf("%s - %d", hi, v.width))
		p.Braces(fmt.Sprintf("for (; %[1]s <= %[2]s; %[1]s += %[3]d)", index, last, v.width), func() {
			v.bindIndex(s.Index, index)
			v.poll(s)
			v.Braces("", func() { v.block(s.Body) })
			for i, r := range reductions {
				v.rotate(r.Type, rings[i])
			}
		})
		for i, r := range reductions {
			v.foldInto(r, rings[i])
		}
	})
}

func (v *vectoriser) bindIndex(leaf *ir.Value, first string) {
	v.bindLanes(leaf, func(l int) string { return fmt.Sprintf("%s + %d", first, l) })
	offsets := make([]string, v.width)
	for l := range offsets {
		offsets[l] = fmt.Sprint(l)
	}
	t := v.vectorType(ir.Int)
	v.Bind(leaf, vector, v.define(t, fmt.Sprintf("%s + (%s){%s}", first, t, strings.Join(offsets, ", "))))
}

// rotate brings the next accumulator to the front, so that consecutive iterations do not wait for each other.
func (v *vectoriser) rotate(t *ir.Type, ring []string) {
	if len(ring) == 1 {
		return
	}
	front := v.define(v.vectorType(t), ring[0])
	for i, next := range append(slices.Clone(ring[1:]), front) {
		v.Line("%s = %s;", ring[i], next)
	}
}

// foldInto adds a reduction's accumulators to its scalar variable, always in the same order.
func (v *vectoriser) foldInto(r analysis.Reduction, ring []string) {
	total := v.holding(r.Type, ring[0])
	for _, sum := range ring[1:] {
		total = v.Binary(r.Op, total, v.holding(r.Type, sum))
	}
	whole := v.vector(total)
	parts := make([]*ir.Value, v.width)
	for l := range parts {
		parts[l] = v.Result(r.Type)
		v.Bind(parts[l], emit.Scalar, v.element(r.Type, whole, fmt.Sprint(l)))
	}
	for half := v.width / 2; half > 0; half /= 2 {
		for l := range half {
			parts[l] = v.Binary(r.Op, parts[l], parts[l+half])
		}
	}
	v.printer.update(&ir.Update{Op: r.Op, Place: r.Place, Value: parts[0]})
}

// innerLoop runs a plain loop for all lanes together.
func (v *vectoriser) innerLoop(s *ir.Loop) {
	ragged := v.lanes.Ragged(s)
	switch {
	case !ragged && !v.varying(s.Lo):
		index, hi := v.loopRange(s)
		v.iterate(s, index, hi, func(body ir.Block) { v.untilAllLeave(s, body, "") })
	case ragged && v.mask == "" && s.Step == 1 && !s.Inclusive && len(ir.Exits(s)) == 0 && ir.Has[*ir.Load](s):
		v.lockstep(s)
	default:
		v.maskedLoop(s)
	}
}

// untilAllLeave writes one iteration for the lanes that are inRange and have not broken out, and ends the loop if none are.
func (v *vectoriser) untilAllLeave(s *ir.Loop, body ir.Block, inRange string) {
	outer := v.mask
	if inRange != "" {
		v.mask = v.within(inRange)
	}
	if v.divergesFrom(s) {
		v.mask = v.within(v.stillIn())
	}
	if v.mask != outer {
		v.Line("if (!%s) break;", v.bits(v.mask))
	}
	v.block(body)
	v.mask = outer
}

func (v *vectoriser) maskedLoop(s *ir.Loop) {
	t := v.vectorType(ir.Int)
	lo, inRange := v.vector(s.Lo), ""
	if s.Hi != nil {
		v.vector(s.Hi)
		inRange = v.variable(v.vectorType(ir.Bool), v.maskOrAll())
	}
	v.stepTogether(s, "", func(offset string) {
		index := v.Bind(s.Index, vector, v.define(t, fmt.Sprintf("(%s)((%s)%s + %s)", t, v.vectorType(ir.Uint64), lo, offset)))
		if s.Hi != nil {
			v.Line("%s &= %s;", inRange, v.compare(ir.Int, index, emit.Continues(s), v.vector(s.Hi)))
		}
		v.untilAllLeave(s, s.Body, inRange)
	})
}

// stepTogether writes a loop in which each lane's index is its own start plus a shared offset, below limit if there is one.
func (v *vectoriser) stepTogether(s *ir.Loop, limit string, body func(offset string)) {
	starts := make([]string, v.width)
	for l := range starts {
		starts[l] = v.lane(s.Lo, l)
	}
	offset, test := v.variable("u64", "0"), ""
	if limit != "" {
		test = offset + " < " + limit
	}
	v.Braces(fmt.Sprintf("for (; %s; %s += (u64)%d)", test, offset, s.Step), func() {
		index := func(l int) string { return fmt.Sprintf("(i64)((u64)%s + %s)", starts[l], offset) }
		if v.varying(s.Lo) {
			v.bindLanes(s.Index, index)
		} else {
			v.Bind(s.Index, emit.Scalar, v.define("i64", index(0)))
		}
		v.poll(s)
		body(offset)
	})
}

// lockstep runs the lanes together, with no mask, for as long as the shortest of them lasts, and then
// finishes each on its own. Masked gathers would cost more than they save on rows of a sparse matrix.
func (v *vectoriser) lockstep(s *ir.Loop) {
	shortest, uneven := v.variable("u64", "~(u64)0"), []string{}
	for l := range v.width {
		trips := v.define("u64", fmt.Sprintf("%[1]s < %[2]s ? (u64)%[2]s - (u64)%[1]s : 0", v.lane(s.Lo, l), v.lane(s.Hi, l)))
		v.Line("if (%[1]s < %[2]s) %[2]s = %[1]s;", trips, shortest)
		uneven = append(uneven, trips)
	}
	v.stepTogether(s, shortest, func(string) { v.block(s.Body) })
	v.Braces(fmt.Sprintf("if ((%s) != %s)", strings.Join(uneven, " | "), shortest), func() {
		done := v.Result(ir.Int)
		v.Bind(done, emit.Scalar, v.define("i64", shortest))
		rest := *s
		rest.Lo = v.Add(s.Lo, done)
		v.eachLane(ir.Block{&rest})
	})
}
