package analysis

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Independent returns a condition under which a and b, made by different iterations of loop, never
// touch the same scalar. The condition does not vary in the nest, and is false if nothing is known.
// Different bases, and different rows of one base, count as apart: the launch compares those.
func (n *Nest) Independent(a, b *Access, loop *ir.Loop) *ir.Value {
	switch {
	case loop.Lo.Is(0) && loop.Hi != nil && loop.Hi.Is(1) && !loop.Inclusive, !MayAlias(a.Cell, b.Cell), n.PrivateTo(a, loop), n.PrivateTo(b, loop):
		return n.b.Bool(true)
	case a.Base == nil || b.Base == nil:
		return n.b.Bool(false)
	case a.Base != b.Base:
		return n.b.Bool(true)
	}
	best := n.b.Bool(false)
	if p, q := a.Addr, b.Addr; (a.Blurred || b.Blurred) && p.Op == ir.OpIndex && q.Op == ir.OpIndex && p.Args[0] == q.Args[0] && !n.ScopeOf(loop).Varies(p.Args[0]) {
		// Whichever array a variable holds, it is one array throughout the loop.
		own := func(addr *ir.Value) Step { return Step{Index: PolyOf(n.b, addr.Args[1])} }
		if cond := n.indicesIndependent(own(p), own(q), a.from(loop), b.from(loop), asTiles); cond.IsTrue() {
			return cond
		}
	}
	for k := range min(len(a.Steps), len(b.Steps)) {
		p, q := a.Steps[k], b.Steps[k]
		if p.Kind != q.Kind || p.Of != q.Of {
			break
		}
		if p.Field != q.Field {
			return n.b.Bool(true)
		}
		if p.Kind == Element && !a.Blurred && !b.Blurred {
			for _, reading := range readings {
				if cond := n.indicesIndependent(p, q, a.from(loop), b.from(loop), reading); !n.Varies(cond) && !cond.IsFalse() {
					best = n.b.Or(best, cond)
					break
				}
			}
		}
	}
	return best
}

// Owned returns a condition under which no other iteration of loops writes what a does.
func (n *Nest) Owned(a *Access, loops func(*ir.Loop) bool) *ir.Value {
	cond := n.b.Bool(true)
	for _, r := range n.writeRuns() {
		for _, loop := range a.Common(r.members[0]) {
			if loops(loop) && !cond.IsFalse() {
				cond = n.b.All(cond, n.independentOfRun(a, r, loop))
			}
		}
	}
	return cond
}

// Common returns the loops that enclose both a and b.
func (a *Access) Common(b *Access) []*ir.Loop {
	depth := 0
	for depth < min(len(a.Loops), len(b.Loops)) && a.Loops[depth] == b.Loops[depth] {
		depth++
	}
	return a.Loops[:depth]
}

// from returns the loops around a, from loop inwards.
func (a *Access) from(loop *ir.Loop) []*ir.Loop { return a.Loops[slices.Index(a.Loops, loop):] }

func (n *Nest) indicesIndependent(p, q Step, aroundP, aroundQ []*ir.Loop, r reading) *ir.Value {
	f, okP := n.read(p, aroundP, r)
	g, okQ := n.read(q, aroundQ, r)
	if !okP || !okQ {
		return n.b.Bool(false)
	}
	if len(f.own) > 0 && f.own.Equal(g.own) {
		if cond := n.digitsDiffer(f, g, aroundP[0]); !cond.IsFalse() {
			return cond
		}
	}
	// Otherwise they may lie in different parts of the array, as planes stored one after another do.
	x, okP := n.bounds(p.Index, aroundP)
	y, okQ := n.bounds(q.Index, aroundQ)
	for _, gap := range []Poly{y.lo.Minus(x.hi), x.lo.Minus(y.hi)} {
		if _, negative := gap.signs(); okP && okQ && !negative {
			if cond := n.positive(gap); !cond.IsFalse() {
				return cond
			}
		}
	}
	return n.b.Bool(false)
}

// digitsDiffer reads two indices as mixed-radix numbers, such as i*n + j. If the loop's stride, and
// each larger one, exceeds all that the smaller ones can add up to, different iterations differ.
func (n *Nest) digitsDiffer(f, g affine, loop *ir.Loop) *ir.Value {
	// The interval of a digit holds how much it can differ between the two accesses.
	var digits []stride
	add := func(s stride) {
		s = s.upward()
		at := slices.IndexFunc(digits, func(d stride) bool { return d.coef.Equal(s.coef) })
		if at < 0 {
			digits = append(digits, s)
			return
		}
		digits[at].interval = interval{digits[at].lo.Plus(s.lo), digits[at].hi.Plus(s.hi)}
	}
	for _, s := range f.inner {
		add(s)
	}
	for _, s := range g.inner {
		add(stride{Poly{}.Minus(s.coef), s.interval})
	}
	span, bounded := n.indexInterval([]*ir.Loop{loop}, nil)
	own := stride{f.own, interval{span.lo.Minus(span.hi), span.hi.Minus(span.lo)}}.upward()
	digits = append(digits, own)
	slices.SortStableFunc(digits, func(a, b stride) int {
		return cmp.Or(a.coef.degree()-b.coef.degree(), cmp.Compare(a.coef.leading().coef, b.coef.leading().coef))
	})

	cond, reached := n.b.Bool(true), false
	gap := f.offset.Minus(g.offset)
	below := interval{gap, gap}
	for _, d := range digits {
		if reached && !bounded {
			return n.b.Bool(false)
		}
		reached = reached || d.coef.Equal(own.coef)
		cond = n.b.All(cond, n.positive(d.coef))
		if reached {
			cond = n.b.All(cond, n.positive(d.coef.Minus(below.hi)), n.positive(d.coef.Plus(below.lo)))
		}
		below = interval{below.lo.Plus(d.coef.Times(d.lo)), below.hi.Plus(d.coef.Times(d.hi))}
	}
	return cond
}

// upward returns the same stride with a coefficient that is likely to be positive.
func (s stride) upward() stride {
	if s.coef.leading().coef >= 0 {
		return s
	}
	return stride{Poly{}.Minus(s.coef), interval{Poly{}.Minus(s.hi), Poly{}.Minus(s.lo)}}
}

// positive returns p > 0, or false where that could hold only for negative or trivial sizes.
func (n *Nest) positive(p Poly) *ir.Value {
	p = n.least(p)
	if grows, shrinks := p.signs(); shrinks && !grows || p.sinks() {
		return n.b.Bool(false)
	}
	if c, ok := p.Const(); ok {
		return n.b.Bool(c > 0)
	}
	return n.b.Binary(ir.OpLt, n.b.Int(0), p.Value(n.b))
}

// Collide reports whether a and b are certain to touch one scalar from different iterations of
// loop, if it runs more than a few.
func (n *Nest) Collide(a, b *Access, loop *ir.Loop) bool {
	if a.Base == nil || a.Base != b.Base || !a.Always || !b.Always || a.Blurred || b.Blurred ||
		len(a.Steps) != len(b.Steps) || n.PrivateTo(a, loop) {
		return false
	}
	scope := n.ScopeOf(loop)
	moves, shifted := false, false
	for k, p := range a.Steps {
		q := b.Steps[k]
		if p.Kind != q.Kind || p.Of != q.Of || p.Field != q.Field {
			return false
		}
		coef, rest, ok := p.Index.Split(loop.Index)
		gap := p.Index.Minus(q.Index)
		if !ok || rest.Any(func(v *ir.Value) bool { return scope.Varies(v) && !isIndexWithin(v, a.from(loop), scope) }) {
			return false
		}
		if len(gap) > 0 && (moves || !withinReach(gap, coef, n.b, loop)) || len(coef) > 0 && shifted {
			return false
		}
		moves, shifted = moves || len(coef) > 0, shifted || len(gap) > 0
	}
	return shifted || !moves
}

// isIndexWithin reports whether v is the index of one of loops, with the same range each time.
func isIndexWithin(v *ir.Value, loops []*ir.Loop, scope *ir.Scope) bool {
	return slices.ContainsFunc(loops, func(l *ir.Loop) bool {
		return l.Index == v && l.Hi != nil && !scope.Varies(l.Lo) && !scope.Varies(l.Hi)
	})
}

// withinReach reports whether gap is a few whole iterations of a loop with stride coef.
func withinReach(gap, coef Poly, b *ir.Builder, loop *ir.Loop) bool {
	const nearby = 8
	if len(coef) == 0 || gap.leading().coef%coef.leading().coef != 0 {
		return false
	}
	distance := gap.leading().coef / coef.leading().coef
	trips, fixed := PolyOf(b, loop.Hi).Minus(PolyOf(b, loop.Lo)).Const()
	reach := max(distance, -distance)
	return gap.Equal(coef.Times(Constant(distance))) && (fixed && reach < trips || !fixed && reach <= nearby)
}

// Sweeps handles a write that moves along an array one element at a time, and a read of a fixed
// element of it, as in x[i] /= x[k]. It returns which iteration, counted from 0, writes that element.
func (n *Nest) Sweeps(write, read *Access, loop *ir.Loop) (iteration Poly, ok bool) {
	if !write.Write || read.Write || write.Base == nil || write.Base != read.Base || !write.Always || !read.Always ||
		write.Blurred || len(write.Steps) != len(read.Steps) || n.ScopeOf(loop).Varies(read.Addr) {
		return nil, false
	}
	for k, p := range write.Steps {
		q := read.Steps[k]
		coef, rest, affine := p.Index.Split(loop.Index)
		switch {
		case p.Kind != q.Kind || p.Of != q.Of || p.Field != q.Field:
			return nil, false
		case p.Index.Equal(q.Index):
		case ok || !affine || !coef.Equal(Constant(1)) || rest.Any(n.ScopeOf(loop).Varies):
			return nil, false
		default:
			iteration, ok = q.Index.Minus(rest).Minus(PolyOf(n.b, loop.Lo)), true
		}
	}
	return iteration, ok
}
