package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// No thread of a team may miss a barrier. One that fails inside a spread loop, or as the leader,
// therefore only leaves that piece of work. The team goes on, still checked, until it next looks for faults.

// leastTeam is the fewest threads that the runtime gives a team.
const leastTeam = 32

// A shared value is a variable of the kernel that travels between threads.
type sharedValue struct {
	name string
	t    *ir.Type
}

func (p *gpuPrinter) teamBlock(block ir.Block) {
	for _, s := range block {
		if p.team.Barriers[s] {
			p.Line("BARRIER();")
		}
		switch p.team.Roles[s] {
		case analysis.Leader:
			p.lead(s)
		case analysis.Spread:
			p.spreadAndMerge(s.(*ir.Loop))
		default:
			p.together(s)
		}
	}
}

func (p *gpuPrinter) together(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Alloc:
		p.alloc(s, "THREAD", "THREADS")
	case *ir.Loop:
		p.serialLoop(s, p.teamBlock, p.teamTick)
	case *ir.If:
		p.Braces("if ("+p.value(s.Cond)+")", func() { p.teamBlock(s.Then) })
		if len(s.Else) > 0 {
			p.Else(func() {
				if p.teamBlock(s.Else); s.Guard {
					p.Line("BARRIER();")
				}
			})
		}
	default:
		p.stmt(s, p.teamBlock)
	}
}

// teamTick is tick for code that all threads run: they must leave together.
func (p *gpuPrinter) teamTick() {
	p.Braces("if (RARELY(++rounds % TEAM_ROUNDS == 0))", func() {
		stopped := p.variable("u32", "THREAD == 0 && STOPPED()")
		p.broadcast(sharedValue{stopped, ir.Uint32})
		p.Line("if (%s) goto %s;", stopped, p.escape)
	})
}

// lead has one thread run s and tell the others what it found.
func (p *gpuPrinter) lead(s ir.Stmt) {
	var found []sharedValue
	var result *ir.Value
	if _, loop := s.(*ir.Loop); !loop && len(s.Results()) > 0 {
		result = *s.Results()[0]
		found = append(found, sharedValue{p.variable(scalarType(result.Type), "0"), result.Type})
	}
	own := ir.ScopeOf(s)
	for inner := range ir.Walk(s) {
		place, _ := ir.Writes(inner)
		update, _ := inner.(*ir.Update)
		v := place.Var
		if v == nil || own.Declares[v] || update != nil && p.team.IsPartial(v, update.Op) || slices.Contains(found, sharedValue{p.vars[v], v.Type}) {
			continue
		}
		if found = append(found, sharedValue{p.vars[v], v.Type}); p.hits[v] != "" {
			found = append(found, sharedValue{p.hits[v], ir.Uint64})
		}
	}
	p.Braces("if (THREAD == 0)", func() {
		p.escapable(func() {
			if p.stmt(s, p.block); result != nil {
				p.Line("%s = %s;", found[0].name, p.value(result))
			}
		})
	})
	if p.broadcast(found...); result != nil {
		p.Bind(result, emit.Scalar, found[0].name)
	}
}

// broadcast gives every thread the first one's values.
func (p *gpuPrinter) broadcast(values ...sharedValue) {
	if len(values) == 0 {
		return
	}
	p.form.Exchange = max(p.form.Exchange, (len(values)+leastTeam-1)/leastTeam)
	p.Line("BARRIER();")
	p.Braces("if (THREAD == 0)", func() {
		for i, v := range values {
			p.Line("EXCHANGE(%d) = %s;", i, toBits(v.t, v.name))
		}
	})
	p.Line("BARRIER();")
	for i, v := range values {
		p.Line("%s = %s;", v.name, fromBits(v.t, fmt.Sprintf("EXCHANGE(%d)", i)))
	}
}

func (p *gpuPrinter) spreadAndMerge(loop *ir.Loop) {
	reductions, position := p.team.Merged(loop), p.position
	outer := p.holders(reductions)
	for _, r := range reductions {
		p.start(r)
	}
	p.spreading = true
	p.escapable(func() { p.spread(loop, crew{"THREAD", "THREADS", "TEAM"}) })
	p.spreading, p.position = false, position
	if len(reductions) == 0 {
		return
	}
	p.mergeGroup(reductions)
	total := p.holders(reductions)
	for _, r := range reductions {
		p.vars[r.Var], p.hits[r.Var] = outer[r.Var].value, outer[r.Var].hit
	}
	p.apply(reductions, total)
}

func (p *gpuPrinter) spread(loop *ir.Loop, c crew) {
	var below []string
	for _, length := range p.team.Below(loop) {
		below = append(below, p.trips("0", p.value(length)))
	}
	lo := p.value(loop.Lo)
	p.deal(c, p.trips(lo, p.value(loop.Hi)), below, func(k string, together crew) {
		p.Bind(loop.Index, emit.Scalar, p.define("i64", fmt.Sprintf("(i64)((u64)%s + %s)", lo, k)))
		if c.member == "THREAD" {
			p.position = k + " + 1"
		}
		if emit.Polls(p.Builder, loop) {
			p.tick()
		}
		if len(below) == 0 {
			p.block(loop.Body)
		} else {
			p.subdivide(loop.Body, together)
		}
	})
}

// subdivide runs an iteration that several threads have.
func (p *gpuPrinter) subdivide(block ir.Block, c crew) {
	if p.team.Inner(block) == nil {
		p.Braces("if ("+c.member+" == 0)", func() { p.block(block) })
		return
	}
	last := len(block) - 1
	p.block(block[:last])
	if loop, ok := block[last].(*ir.Loop); ok {
		p.spread(loop, c)
	} else {
		p.stmt(block[last], func(side ir.Block) { p.subdivide(side, c) })
	}
}
