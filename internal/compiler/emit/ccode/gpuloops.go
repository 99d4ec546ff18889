package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A crew is some threads, or some groups, that share a loop.
type crew struct {
	// member is which of them this is, of size.
	member, size string
	// level is GRID or TEAM. The prelude deals out each in its own way.
	level string
}

// trips returns the iterations from lo up to hi, as a u64.
func (p *gpuPrinter) trips(lo, hi string) string {
	return p.define("u64", fmt.Sprintf("%[1]s < %[2]s ? (u64)%[2]s - (u64)%[1]s : 0", lo, hi))
}

// deal shares trips among a crew. Neighbours get the same iteration if there are loops below to share
// in turn, so that the innermost index runs along the threads and their accesses coalesce.
// body gets the iteration, counted from 0, and those who have it.
func (p *gpuPrinter) deal(c crew, trips string, below []string, body func(k string, together crew)) {
	together := crew{"0", "1", c.level}
	way, ways := c.member, c.size
	if len(below) > 0 {
		work := "1"
		for _, length := range below {
			work = call("times", work, length)
		}
		together.size = p.define("u32", call(c.level+"_TOGETHER", c.size, trips, work))
		together.member = p.define("u32", c.member+" % "+together.size)
		way, ways = c.member+" / "+together.size, c.size+" / "+together.size
	}
	share, k := p.define("share", call(c.level+"_SHARE", way, ways, trips)), p.NewName()
	p.Braces(fmt.Sprintf("for (u64 %[1]s = %[2]s.first; %[1]s < %[2]s.end; %[1]s += %[2]s.step)", k, share), func() { body(k, together) })
}

// takesNext reports whether the points are whole simulations, which may differ widely in length. Totals need a fixed share for each group.
func (p *gpuPrinter) takesNext() bool {
	return p.team != nil && p.end == nil && len(p.axes) == 1 && p.kernel.Words == 0 && !p.kernel.Loop.Strands && !p.kernel.Launch.Direct &&
		ir.Any((*ir.Loop).IsTimeLoop, p.point().Body...)
}

// dealOnDemand is deal for teams that each take the next iteration when they have finished one.
func (p *gpuPrinter) dealOnDemand(c crew, trips string, _ []string, body func(k string, together crew)) {
	k := p.variable("u64", c.member)
	p.Braces(fmt.Sprintf("while (%s < %s)", k, trips), func() {
		p.Braces("", func() { body(k, crew{"0", "1", c.level}) })
		p.Line("if (THREAD == 0) %[1]s = NEXT_POINT(%[1]s, %[2]s);", k, trips)
		p.broadcast(sharedValue{k, ir.Uint64})
	})
}

// grid runs the box: a point for each thread, or for each group if there is a team.
func (p *gpuPrinter) grid(box [][2]string) {
	everyone := crew{"GROUP * THREADS + THREAD", "GROUPS * THREADS", "GRID"}
	if p.team != nil {
		everyone = crew{"GROUP", "GROUPS", "GRID"}
	}
	everyone.member, everyone.size = p.define("u32", everyone.member), p.define("u32", everyone.size)
	var lengths []string
	for _, bounds := range box {
		lengths = append(lengths, p.trips(bounds[0], bounds[1]))
	}
	last, wide := len(box)-1, p.planWide()
	if wide != nil {
		lengths[last] = p.wideTrips(wide, box[last])
	}
	step, parents := "1", lengths[last]
	if p.end != nil {
		// A group of one warp takes fewer parents.
		step = p.define("u64", fmt.Sprintf("THREADS < %[1]d ? THREADS : %[1]d", p.form.Step))
		lengths[last] = p.define("u64", fmt.Sprintf("(%[1]s + %[2]s - 1) / %[2]s", parents, step))
	}
	var axis func(n int, c crew, before string)
	axis = func(n int, c crew, before string) {
		loop := p.axes[n]
		if n == last && wide != nil {
			p.wideLoop(wide, c, box[n], lengths[n])
			return
		}
		deal := p.deal
		if p.takesNext() {
			deal = p.dealOnDemand
		}
		deal(c, lengths[n], lengths[n+1:], func(k string, together crew) {
			p.Bind(loop.Index, emit.Scalar, p.define("i64", fmt.Sprintf("(i64)((u64)%s + %s * %s)", box[n][0], k, step)))
			if p.end != nil {
				p.Bind(p.end, emit.Scalar, p.define("i64", fmt.Sprintf("%[1]s - %[2]s * %[3]s > %[3]s ? %[4]s + (i64)%[3]s : %[5]s", parents, k, step, p.value(loop.Index), box[n][1])))
			}
			point := p.define("u64", fmt.Sprintf("%s * %s + %s", before, lengths[n], k))
			p.position = point + " + 1"
			// The runtime does not cut a box up, so even a loop that only counts must look for cancellation.
			if p.team == nil && (!emit.Walks(p.Builder, loop) || ir.Has[*ir.Loop](loop.Body...)) {
				p.tick()
			}
			switch {
			case n < last:
				p.aroundAxis(loop.Body, together, func() { axis(n+1, together, point) })
			case p.team != nil:
				p.teamTick()
				p.teamBlock(loop.Body)
			default:
				p.block(loop.Body)
			}
		})
	}
	axis(0, everyone, "0")
}

// aroundAxis writes the statements that lead to an inner axis. If that has a guard which fails,
// one thread takes the checked loop, to find the fault.
func (p *gpuPrinter) aroundAxis(block ir.Block, c crew, inner func()) {
	last := len(block) - 1
	p.block(block[:last])
	guard, ok := block[last].(*ir.If)
	if !ok {
		inner()
		return
	}
	alone := c.member + " == 0"
	if p.team != nil {
		alone += " && THREAD == 0"
	}
	position := p.position
	p.Braces("if ("+p.value(guard.Cond)+")", inner)
	p.position = position
	p.Else(func() {
		p.Braces("if ("+alone+")", func() { p.escapable(func() { p.block(guard.Else) }) })
	})
}

// tick now and then looks for cancellation, or a fault elsewhere.
func (p *gpuPrinter) tick() { p.Line("TICK(%s);", p.escape) }

func (p *gpuPrinter) serialLoop(s *ir.Loop, body func(ir.Block), tick func()) {
	polls, lo, hi := emit.Polls(p.Builder, s), p.value(s.Lo), ""
	if s.Axis > 0 {
		// The checked copy of an axis keeps to the box too, since the device may hold nothing else.
		lo, hi = p.box[s.Axis-1][0], p.box[s.Axis-1][1]
	} else if s.Hi != nil {
		hi = p.value(s.Hi)
	}
	if !polls && s.Step == 1 {
		p.Line("ticks += %s;", p.trips(lo, hi))
		// A thread that starts after a cancellation must not begin a long walk.
		tick()
	}
	index := p.variable("i64", lo)
	p.keepOrder(s)
	p.Braces(loopHead(s, index, hi), func() {
		if p.Bind(s.Index, emit.Scalar, index); polls {
			tick()
		}
		body(s.Body)
	})
}
