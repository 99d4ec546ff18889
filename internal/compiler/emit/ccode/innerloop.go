package ccode

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// maxLockstepNest, in statements, bounds the nests that are written both without masks and with them.
const maxLockstepNest = 100

// innerLoop runs a plain loop for all lanes together.
func (v *vectoriser) innerLoop(s *ir.Loop) {
	v.hoist(s)
	outer := v.work
	v.work = v.newWork(outer.depth + 1)
	clear(v.latest)
	ragged := v.lanes.Ragged(s)
	switch {
	case !ragged && !v.varying(s.Lo):
		index, hi := v.loopRange(s)
		v.iterate(s, index, hi, func(body ir.Block) {
			v.Braces("", func() { v.untilAllLeave(s, body, pack{}) })
			v.iterateUntested(s, index, hi)
		})
	case ragged && !v.isMasked() && s.Step == 1 && !s.Inclusive && len(ir.Exits(s)) == 0 && ir.Has[*ir.Load](s) &&
		(!ir.Has[*ir.Loop](s.Body...) || ir.Size(s) <= maxLockstepNest):
		v.lockstep(s)
	default:
		v.maskedLoop(s)
	}
	clear(v.latest)
	v.work = outer
}

// untilAllLeave writes one iteration for the lanes that are inRange and have not broken out, and ends the loop if none are.
func (v *vectoriser) untilAllLeave(s *ir.Loop, body ir.Block, inRange pack) {
	outer, leaves := v.activeLanes, v.divergesFrom(s)
	if inRange.t != nil {
		v.activeLanes = activeLanes{mask: v.copyOf(inRange)}
	}
	if leaves {
		v.activeLanes = v.remaining()
	}
	if leaves || inRange.t != nil {
		v.Line("if (!%s) break;", v.anyOf(v.mask))
	}
	v.block(body)
	v.activeLanes = outer
}

// iterateUntested writes a second iteration of a short loop, without asking whether any lane is left. It may, if the body only computes.
func (v *vectoriser) iterateUntested(s *ir.Loop, index, hi string) {
	if !v.divergesFrom(s) || ir.Any(needsActiveLane, s.Body...) || (costs{set: v.set}).instructions(v.work, 1) > smallBody || v.kernel.Off.Has(technique.InFlight) {
		return
	}
	test, step := loopControl(s, index, hi)
	if v.Line("%s;", step); test != "" {
		v.Line("if (!(%s)) break;", test)
	}
	outer := v.activeLanes
	clear(v.latest)
	v.Braces("", func() {
		v.uncounted(func() {
			v.activeLanes = v.remaining()
			v.block(s.Body)
		})
	})
	v.activeLanes = outer
}

func (v *vectoriser) maskedLoop(s *ir.Loop) {
	lo, inRange := v.as(ir.Uint64, v.vector(s.Lo)), pack{}
	if s.Hi != nil {
		v.vector(s.Hi)
		inRange = v.declare(v.resize(v.maskOrAll(), v.laneType(ir.Bool)))
	}
	v.stepTogether(s, "", func(offset string) {
		index := v.bind(s.Index, v.as(ir.Int, v.apply(lo, "+", v.splat(ir.Uint64, offset))))
		if s.Hi != nil {
			v.switchOff(inRange, v.not(v.compare(index, emit.Continues(s), v.vector(s.Hi))))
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
// finishes each on its own, because masked gathers would cost more than they save. A nest has enough work to finish masked.
func (v *vectoriser) lockstep(s *ir.Loop) {
	v.work.byLane++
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
		if clear(v.latest); ir.Has[*ir.Loop](s.Body...) {
			v.uncounted(func() { v.maskedLoop(&rest) })
		} else {
			v.uncounted(func() { v.eachLane(ir.Block{&rest}) })
		}
	})
}

// goesLaneByLane reports whether s is a light walk whose range differs between lanes, perhaps with its guard.
func (v *vectoriser) goesLaneByLane(s ir.Stmt) bool {
	if guard, ok := s.(*ir.If); ok && guard.Guard && len(guard.Then) == 1 {
		s = guard.Then[0]
	}
	loop, ok := s.(*ir.Loop)
	return ok && v.lanes.Ragged(loop) && analysis.IsLightWalk(loop) && !emit.Polls(v.Builder, loop)
}
