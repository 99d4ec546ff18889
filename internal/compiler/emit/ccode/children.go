package ccode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file writes a scalar child loop a second time, for the usual case in a large launch. Such a loop runs as many
// iterations ahead as fit the processor's window, so every instruction that is left out of it counts.
//
//	for e { if e+48 < n { fetch }; d = load x[v]; if exclusive { update } else { atomic update } }
//	    =>    if hi+48 <= n && exclusive { d = load x[v]; for e { fetch; update } } else { as before }

// maxLeanSize is the most statements in a loop that is worth it.
const maxLeanSize = 16

// children writes a child loop with no loop inside it, whose rows follow one another.
func (p *printer) children(s *ir.Loop, index, hi string) {
	p.fetchStreams(s, index)
	gathers := p.gathersAhead(s)
	write := func(body ir.Block, isLean bool) {
		p.keepOrder(s)
		p.Braces(loopHead(s, index, hi), func() {
			p.Bind(s.Index, emit.Scalar, index)
			p.poll(s)
			p.fetchGathers(gathers, !isLean)
			p.block(body)
		})
	}
	// A copy that still checks its own index runs only on the way to an error.
	isChecked := slices.ContainsFunc(s.Body, func(stmt ir.Stmt) bool { check, ok := stmt.(*ir.Check); return ok && check.Cond.Uses(s.Index) })
	ahead := p.Add(s.Index, p.Int(gatherDistance))
	if len(gathers) == 0 || isChecked || s.Hi == nil || s.Step != 1 || s.Inclusive || ir.Size(s) > maxLeanSize ||
		slices.ContainsFunc(gathers, func(g *gather) bool { return g.index != ahead }) {
		write(s.Body, false)
		return
	}
	conds, exclusive := []string{fmt.Sprintf("(u64)%[1]s < (u64)%[2]s && %[2]s > 0", index, hi)}, uint64(0)
	for _, g := range gathers {
		conds = append(conds, fmt.Sprintf("(u64)%s + %d <= %s", hi, gatherDistance, g.limit))
	}
	for update := range ir.Find[*ir.Update](s) {
		if update.Atomic {
			exclusive |= p.kernel.ExclusiveBits(update)
		}
	}
	p.Braces(fmt.Sprintf("if (!RARELY(!(%s && (exclusive & %#[2]xu) == %#[2]xu)))", strings.Join(conds, " && "), exclusive), func() {
		fixed, rest := p.fixedLoads(s)
		p.block(fixed)
		p.isExclusive = true
		write(rest, true)
		p.isExclusive = false
	})
	p.Else(func() { write(s.Body, false) })
}

// fixedLoads takes out those that every iteration starts with, from one place in an array that the kernel does not write.
func (p *printer) fixedLoads(s *ir.Loop) (fixed, rest ir.Block) {
	scope := ir.ScopeOf(s)
	for i, stmt := range s.Body {
		load, ok := stmt.(*ir.Load)
		if !ok {
			return fixed, append(rest, s.Body[i:]...)
		} else if load.When == nil && !scope.Varies(load.Addr) && p.kernel.IsReadOnly(load.Addr) {
			fixed = append(fixed, load)
		} else {
			rest = append(rest, load)
		}
	}
	return fixed, rest
}
