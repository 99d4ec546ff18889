package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// This file writes loops that have no lanes.

func (p *printer) loop(s *ir.Loop) {
	index, hi := p.loopRange(s)
	if s.Parallel && !ir.HasParallel(s.Body...) && WhyScalar(p.Builder, p.kernel, s) == "" {
		// The scalar loop below then finishes what does not fill a vector.
		p.vectorLoop(s, index, hi)
	}
	if p.unrolling {
		p.unrolled(s, index, hi)
		return
	} else if s.Ragged && s.Parallel && !p.scattered && !ir.Has[*ir.Loop](s.Body...) && !p.kernel.Off.Has(technique.Prefetch) {
		p.children(s, index, hi)
		return
	}
	p.hoistDivisions(s)
	p.iterate(s, index, hi, p.block)
}

// unrolled runs four iterations at a time, and then two and one.
func (p *printer) unrolled(s *ir.Loop, index, hi string) {
	p.fetchStreams(s, index)
	p.Braces(fmt.Sprintf("if (!RARELY(%s >= %s))", index, hi), func() {
		at := p.variable("u64", index)
		left := p.define("u64", fmt.Sprintf("(u64)%s - %s", hi, at))
		fours := p.define("u64", fmt.Sprintf("%s + (%s & ~(u64)3)", at, left))
		for _, n := range []int{4, 2, 1} {
			head := fmt.Sprintf("if (%s & %d)", left, n)
			if n == 4 {
				head = fmt.Sprintf("while (%s != %s)", at, fours)
				p.keepOrder(s)
			}
			p.Braces(head, func() {
				for i := range n {
					p.Braces("", func() {
						p.Bind(s.Index, emit.Scalar, p.define("i64", fmt.Sprintf("%s + %d", at, i)))
						p.block(s.Body)
					})
				}
				p.Line("%s += %d;", at, n)
			})
		}
	})
}

// loopRange declares the index, and returns it with the bound if there is one.
func (p *printer) loopRange(s *ir.Loop) (index, hi string) {
	if s.Axis > 0 {
		return p.variable("i64", fmt.Sprintf("t->lo[%d]", s.Axis-1)), p.define("i64", fmt.Sprintf("t->hi[%d]", s.Axis-1))
	}
	if s.Hi != nil {
		hi = p.value(s.Hi)
	}
	return p.variable("i64", p.value(s.Lo)), hi
}

func loopHead(s *ir.Loop, index, hi string) string {
	test, step := loopControl(s, index, hi)
	return fmt.Sprintf("for (; %s; %s)", test, step)
}

// loopControl spells the test before each iteration, if there is one, and the step after it.
func loopControl(s *ir.Loop, index, hi string) (test, step string) {
	step = index + "++"
	if hi != "" {
		test = index + " " + emit.Continues(s) + " " + hi
	}
	if s.Step != 1 || s.Inclusive || hi == "" {
		step = fmt.Sprintf("%[1]s = (i64)((u64)%[1]s + (u64)%[2]d)", index, s.Step)
	}
	return test, step
}

// hoistDivisions computes ahead of a nest the integers that divide and do not change in it. The C compiler
// leaves those where they are, because it sees a branch that may trap.
func (p *printer) hoistDivisions(s *ir.Loop) {
	if !ir.Has[*ir.Loop](s.Body...) {
		return
	}
	for _, input := range ir.ScopeOf(&ir.Loop{Index: s.Index, Body: s.Body}).Inputs(nil) {
		if !input.Type.IsFloat() && input.Contains(func(x *ir.Value) bool { return x.Op == ir.OpRem || x.Op == ir.OpDiv && x.Type.IsInteger() }) {
			p.value(input)
		}
	}
}

func (p *printer) iterate(s *ir.Loop, index, hi string, body func(ir.Block)) {
	fetch := p.lookAhead(s)
	p.keepOrder(s)
	p.Braces(loopHead(s, index, hi), func() {
		p.Bind(s.Index, emit.Scalar, index)
		p.poll(s)
		fetch()
		body(s.Body)
	})
}

func (p *printer) poll(s *ir.Loop) {
	if emit.Polls(p.Builder, s) {
		p.Line("POLL();")
	}
}
