package analysis

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file puts a barrier before each statement of a team that may meet an access which another
// thread has made since the last barrier, and nowhere else.

// A use is an access with who makes it, or the clearing of a new array, which has no Stmt.
type use struct {
	*Access
	role Role
	// chain is the spread loop and those that share out its iterations, down to the last,
	// if the access is inside all of them.
	chain []*ir.Loop
}

// unfenced is the uses made since the last barrier.
type unfenced map[*use]bool

type barrierPlacer struct {
	*Team
	uses map[ir.Stmt][]*use
	// leaving holds what is unfenced at the breaks to each label.
	leaving map[*ir.Label]unfenced
	// repeated is what the loops in the team's body define.
	repeated *ir.Scope
}

func (t *Team) placeBarriers() {
	p := barrierPlacer{Team: t, uses: map[ir.Stmt][]*use{}, leaving: map[*ir.Label]unfenced{}}
	var loops ir.Block
	for loop := range ir.Find[*ir.Loop](t.point.Body...) {
		loops = append(loops, loop)
	}
	p.repeated = ir.ScopeOf(loops...)
	// The team's next point shares only its scratchpad with this one.
	left := p.block(t.point.Body, unfenced{})
	maps.DeleteFunc(left, func(u *use, _ bool) bool { return !t.nest.PrivateTo(u.Access, t.point) })
	p.block(t.point.Body, left)
}

func (p *barrierPlacer) block(block ir.Block, open unfenced) unfenced {
	for _, s := range block {
		if p.Roles[s] == Everyone && len(s.Blocks()) > 0 {
			open = p.compound(s, open)
			continue
		}
		uses := p.usesOf(s)
		for earlier := range open {
			if p.Barriers[s] || slices.ContainsFunc(uses, func(u *use) bool { return p.conflict(earlier, u) }) {
				p.Barriers[s] = true
				clear(open)
			}
		}
		for _, u := range uses {
			open[u] = true
		}
		switch s := s.(type) {
		case *ir.Loop:
			if s.Parallel && len(p.Merged(s)) > 0 {
				// Merging has barriers of its own.
				clear(open)
			}
		case *ir.Break:
			maps.Copy(p.leaving[s.Label], open)
			clear(open)
		}
	}
	return open
}

func (p *barrierPlacer) compound(s ir.Stmt, before unfenced) unfenced {
	after := maps.Clone(before)
	switch s := s.(type) {
	case *ir.If:
		after = p.block(s.Then, after)
		if left := p.block(s.Else, before); !s.Guard {
			maps.Copy(after, left)
		}
	case *ir.Labeled:
		p.leaving[s.Label] = unfenced{}
		after = p.block(s.Body, before)
		maps.Copy(after, p.leaving[s.Label])
	default:
		// The body runs any number of times. A second look sees what one iteration leaves for the next.
		for range 2 {
			maps.Copy(after, p.block(*s.Blocks()[0], maps.Clone(after)))
		}
	}
	return after
}

func (p *barrierPlacer) usesOf(s ir.Stmt) []*use {
	if known, ok := p.uses[s]; ok {
		return known
	}
	var uses []*use
	if alloc, ok := s.(*ir.Alloc); ok {
		uses = append(uses, &use{Access: &Access{Write: true, Path: Path{Base: alloc.Result}}, role: Spread})
	}
	var chain []*ir.Loop
	for loop, _ := s.(*ir.Loop); loop != nil && loop.Parallel; loop = p.Inner(loop.Body) {
		chain = append(chain, loop)
	}
	own := ir.ScopeOf(s)
	for _, a := range p.nest.Within(s) {
		if a.Base != nil && own.Varies(a.Base) && p.Roles[s] == Spread {
			continue
		}
		u := &use{Access: a, role: p.Roles[s]}
		if len(chain) > 0 && slices.Contains(a.Loops, chain[len(chain)-1]) {
			u.chain = chain
		}
		uses = append(uses, u)
	}
	p.uses[s] = uses
	return uses
}

func (p *barrierPlacer) conflict(a, b *use) bool {
	switch {
	case !a.Write && !b.Write || a.role == Leader && b.role == Leader:
		return false
	case a.Stmt == nil || b.Stmt == nil:
		// Clearing twice is done by the same threads.
		return a.Base == b.Base && a.Stmt != b.Stmt
	}
	return p.nest.MayMeet(a.Access, b.Access, p.views) && !p.sameThread(a, b)
}

// sameThread reports whether two loops deal out their iterations alike, and each iteration has one element of its own in both.
func (p *barrierPlacer) sameThread(a, b *use) bool {
	if len(a.chain) == 0 || len(a.chain) != len(b.chain) {
		return false
	}
	builder, alike, fixed := p.nest.b, ir.Substitution{}, ir.Substitution{}
	for i, loop := range a.chain {
		alike[loop.Index], fixed[loop.Index] = b.chain[i].Index, builder.Result(ir.Int)
	}
	same := func(x, y *ir.Value) bool {
		return builder.Substitute(x, alike) == y && !p.repeated.Varies(builder.Substitute(x, fixed))
	}
	for i, loop := range a.chain {
		if !same(loop.Lo, b.chain[i].Lo) || !same(loop.Hi, b.chain[i].Hi) || !p.nest.Independent(a.Access, a.Access, loop).IsTrue() {
			return false
		}
	}
	return same(a.Addr, b.Addr)
}
