package tile

import (
	"math"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file evaluates a Reach's terms over a whole box. A wrapped or clamped index comes out as a piece for
// the interior and one for each edge.

// maxPieces is enough for the faces, edges and corners of a cube.
const maxPieces = 64

// boxOf returns l's box with every axis filled in. It fails if some axis is empty or lies very far out.
func boxOf(l *launch.Launch) (box launch.Box, ok bool) {
	for axis := range box.Lo {
		if box.Hi[axis] = 1; axis < l.Kernel.Rank {
			box.Lo[axis], box.Hi[axis] = l.Box.Lo[axis], l.Box.Hi[axis]
		}
		if box.Hi[axis] <= box.Lo[axis] || box.Lo[axis] <= -limit || box.Hi[axis] >= limit {
			return box, false
		}
	}
	return box, true
}

// evaluate returns the pieces of each of l's terms. Unless nil, known may give a term's own, from those before it.
func evaluate(l *launch.Launch, box launch.Box, known func(term int, earlier [][]piece) (form, bool)) [][]piece {
	values := make([][]piece, len(l.Kernel.Reach.Terms))
	for i, t := range l.Kernel.Reach.Terms {
		var e evaluation
		if known != nil {
			if f, ok := known(i, values[:i]); ok {
				e.add(box, f)
				values[i] = e.pieces
				continue
			}
		}
		switch t.Op {
		case 'k':
			e.add(box, exactly(int64(t.X)))
		case 's':
			e.add(box, exactly(int64(l.Scalars[t.X])))
		case 'i':
			var index form
			index.coef[t.X] = 1
			e.add(box, index)
		case 'p':
			e.add(box, exactly(1<<min(l.Scalars[t.X], 62)))
		case 'u', 'v', 'V':
			e.add(box, anything)
		case 'f':
			e.fit(values[t.X], form{lo: values[t.Y][0].lo, hi: values[t.Z][0].hi})
		case '?':
			e.choose(values[t.X], values[t.Y], values[t.Z])
		default:
			eachPair(values[t.X], values[t.Y], func(box launch.Box, x, y form) { e.apply(t.Op, box, x, y) })
		}
		if values[i] = e.pieces; len(e.pieces) > maxPieces {
			all := e.pieces[0].over(&e.pieces[0].box)
			for _, p := range e.pieces {
				all = either(all, p.over(&p.box), &box)
			}
			values[i] = []piece{{box, all}}
		}
	}
	return values
}

func eachPair(xs, ys []piece, visit func(box launch.Box, x, y form)) {
	for i := range xs {
		for j := range ys {
			if box, ok := common(&xs[i].box, &ys[j].box); ok {
				visit(box, xs[i].form, ys[j].form)
			}
		}
	}
}

type evaluation struct{ pieces []piece }

func (e *evaluation) add(box launch.Box, f form) {
	if f.magnitude(&box) >= limit {
		f = anything
	}
	e.pieces = append(e.pieces, piece{box, f})
}

var truths = [...]form{never: exactly(0), always: exactly(1), sometimes: {lo: 0, hi: 1}}

func (e *evaluation) apply(op byte, box launch.Box, x, y form) {
	if _, first := x.constant(); first && (op == '&' || op == '|' || op == '^') {
		x, y = y, x
	}
	n, constant := y.constant()
	switch unknown := x == anything || y == anything; {
	case op == '%' && constant && n > 0:
		e.remainder(box, x, n, false)
	case op == '&' && constant && n >= 0 && n&(n+1) == 0:
		e.remainder(box, x, n+1, true)
	case op == '&' && constant && n >= 0:
		e.add(box, form{hi: n})
	case op == 'm' || op == 'M':
		e.extreme(box, x, y, op == 'M')
	case unknown && (op == '<' || op == '='):
		e.add(box, truths[sometimes])
	case unknown:
		e.add(box, anything)
	case op == '<':
		whereNegative(x.plus(y.times(-1)), box, func(part launch.Box, v verdict) { e.add(part, truths[v]) })
	case op == '=':
		e.equal(box, x.plus(y.times(-1)))
	case (op == '/' || op == '>') && constant && n > 0:
		e.quotient(box, x, n, op == '>')
	case op == '|' && constant && n >= 0:
		e.add(box, x.plus(form{hi: n}))
	case op == '^' && constant && n >= 0:
		e.add(box, x.plus(form{lo: -n, hi: n}))
	default:
		e.add(box, arithmetic(op, &box, x, y))
	}
}

func arithmetic(op byte, box *launch.Box, x, y form) form {
	switch op {
	case '+':
		return x.plus(y)
	case '-':
		return x.plus(y.times(-1))
	case 'r', 'j':
		x, y = alike(x, y, box)
		x.hi = max(x.lo, y.hi)
		return x
	case '*':
		if x.magnitude(box)*y.magnitude(box) >= limit {
			break
		} else if k, ok := x.constant(); ok {
			return y.times(k)
		} else if k, ok := y.constant(); ok {
			return x.times(k)
		}
		x, y = x.over(box), y.over(box)
		return either(x.times(y.lo), x.times(y.hi), box)
	}
	return anything
}

func (e *evaluation) equal(box launch.Box, gap form) {
	whereNegative(gap, box, func(part launch.Box, less verdict) {
		if less == always {
			e.add(part, truths[never])
			return
		}
		whereNegative(gap.times(-1), part, func(part launch.Box, greater verdict) {
			switch {
			case greater == always:
				e.add(part, truths[never])
			case greater == never && less == never:
				e.add(part, truths[always])
			default:
				e.add(part, truths[sometimes])
			}
		})
	})
}

func (e *evaluation) extreme(box launch.Box, x, y form, greatest bool) {
	if greatest {
		x, y = x.times(-1), y.times(-1)
	}
	whereNegative(x.plus(y.times(-1)), box, func(part launch.Box, less verdict) {
		least := x
		switch {
		case x == anything || y == anything:
			least = anything
		case less == never:
			least = y
		case less == sometimes:
			p, q := alike(x, y, &part)
			least = form{p.coef, min(p.lo, q.lo), min(p.hi, q.hi)}
		}
		if greatest {
			least = least.times(-1)
		}
		e.add(part, least)
	})
}

// maxPeriods is how many a quotient or a remainder may have pieces for.
const maxPeriods = 4

// quotient has a piece for each of a few values. Unless floored, it rounds towards zero.
func (e *evaluation) quotient(box launch.Box, x form, n int64, floored bool) {
	all := x.over(&box)
	values := form{lo: all.lo / n, hi: all.hi / n}
	if floored {
		values = form{lo: floorDiv(all.lo, n), hi: floorDiv(all.hi, n)}
	}
	switch {
	case n == 1:
		e.add(box, x)
	case all.lo < 0 || values.hi == values.lo || values.hi-values.lo >= maxPeriods:
		e.add(box, values)
	default:
		whereNegative(x.plus(exactly(-(values.lo+1)*n)), box, func(part launch.Box, below verdict) {
			if below == sometimes {
				e.add(part, values)
			} else {
				e.quotient(part, x, n, floored)
			}
		})
	}
}

// remainder takes off one period at a time. Unless floored, a negative x keeps its sign.
func (e *evaluation) remainder(box launch.Box, x form, n int64, floored bool) {
	all, period := x.over(&box), form{lo: 0, hi: n - 1}
	if all.lo < 0 && !floored {
		period.lo = 1 - n
	}
	if x == anything || (all.hi-all.lo)/n >= maxPeriods || all.lo <= -n && !floored {
		e.add(box, period)
		return
	}
	turns := all.lo / n
	if floored {
		turns = floorDiv(all.lo, n)
	}
	x = x.plus(exactly(-turns * n))
	whereNegative(x.plus(exactly(-n)), box, func(part launch.Box, below verdict) {
		switch below {
		case always:
			e.add(part, x)
		case never:
			e.remainder(part, x, n, floored)
		default:
			e.add(part, period)
		}
	})
}

func (e *evaluation) fit(xs []piece, room form) {
	for _, x := range xs {
		if all := x.over(&x.box); x.form == anything || all.lo < room.lo || all.hi > room.hi {
			x.form = room
		}
		e.add(x.box, x.form)
	}
}

func (e *evaluation) choose(conds, ifTrue, ifFalse []piece) {
	for _, cond := range conds {
		side := func(xs []piece) (part []piece) {
			eachPair([]piece{cond}, xs, func(box launch.Box, _, x form) { part = append(part, piece{box, x}) })
			return part
		}
		switch cond.form {
		case truths[always]:
			e.pieces = append(e.pieces, side(ifTrue)...)
		case truths[never]:
			e.pieces = append(e.pieces, side(ifFalse)...)
		default:
			eachPair(side(ifTrue), ifFalse, func(box launch.Box, x, y form) { e.add(box, either(x, y, &box)) })
		}
	}
}

// possibly returns the least box that holds every point where a condition may hold, and whether there is one.
func possibly(conds []piece) (box launch.Box, ok bool) {
	for axis := range box.Lo {
		box.Lo[axis], box.Hi[axis] = math.MaxInt, math.MinInt
	}
	for _, cond := range conds {
		if cond.form == truths[never] {
			continue
		}
		for axis := range box.Lo {
			box.Lo[axis], box.Hi[axis], ok = min(box.Lo[axis], cond.box.Lo[axis]), max(box.Hi[axis], cond.box.Hi[axis]), true
		}
	}
	return box, ok
}
