package spread

import (
	"slices"
	"sort"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file cuts a part into an interior, which need not wait for halos, and its edges.

// A margin lies on each side of a block that has a neighbour, or with around set on all that are cut.
type margin struct {
	width  int
	around bool
}

// peel returns a block less a margin, and then the pieces of that. It returns nil if they would take over half of it.
func (c cut) peel(whole, block launch.Box, m margin) []launch.Box {
	boxes := []launch.Box{block}
	for _, along := range c.axes {
		axis, inner := along.axis, boxes[0]
		if inner.Extent(axis)/4 < uint(m.width) {
			return nil
		}
		if edge := inner; m.width > 0 && (m.around || inner.Lo[axis] > whole.Lo[axis]) {
			inner.Lo[axis] += m.width
			edge.Hi[axis] = inner.Lo[axis]
			boxes = append(boxes, edge)
		}
		if edge := inner; m.width > 0 && (m.around || inner.Hi[axis] < whole.Hi[axis]) {
			inner.Hi[axis] -= m.width
			edge.Lo[axis] = inner.Hi[axis]
			boxes = append(boxes, edge)
		}
		boxes[0] = inner
	}
	return boxes
}

// peeled returns the interior of a part and then its edges, or nil if there is none or they would overwrite the same places.
func (s *step) peeled(whole *part, m margin) []part {
	pieces, known := whole.peeled[m]
	if known {
		return pieces
	}
	for _, box := range s.plan.cut.peel(s.Box, whole.box, m) {
		pieces = append(pieces, part{box: box, uses: s.footprint(box, s.plan.inspector(s.job))})
	}
	for a, overwrites := range s.plan.overwrites {
		var written []span
		for _, piece := range pieces {
			u := &piece.uses[a]
			if written = append(written, u.written...); !overwrites {
				u.needed = union(u.needed, u.written)
			}
		}
		if total := spans(written).size(); overwrites && total > normal(written).size() {
			pieces = nil
		}
	}
	if whole.peeled == nil || len(whole.peeled) > maxPeeled {
		whole.peeled = map[margin][]part{}
	}
	whole.peeled[m] = pieces
	return pieces
}

const (
	// edgeWork is the least work in a part for which further launches at its edges cost less than waiting for halos.
	edgeWork  = 1 << 22
	maxPeeled = 1 << 10
)

// piecesOf returns an interior of a part that needs nothing of the incoming memory, and then the rest; or else nil.
func (c *Call) piecesOf(s *step, whole *part, incoming spans) []part {
	if len(incoming) == 0 || !s.plan.isSplit() || len(s.plan.zones)+len(s.distant) > 0 || s.Kernel.Rounds || s.Work()*s.plan.share < edgeWork && !c.varied {
		return nil
	}
	for ; ; whole.tooNarrow++ {
		pieces := s.peeled(whole, margin{1 << (whole.tooNarrow / 2), whole.tooNarrow%2 == 1})
		if pieces == nil || !slices.ContainsFunc(s.memoryOf(pieces[0].uses, false), incoming.meets) {
			return pieces
		}
	}
}

// A backlog is the memory that the messages and edges which have been put off will use, and write.
type backlog struct{ used, written spans }

func (b *backlog) add(read, written []span) {
	changed := normal(slices.Clone(written))
	b.used, b.written = union(union(b.used, normal(read)), changed), union(b.written, changed)
}

// allows reports whether a piece may run before them.
func (b *backlog) allows(s *step, piece *part) bool {
	return !slices.ContainsFunc(s.memoryOf(piece.uses, false), b.written.meets) && !slices.ContainsFunc(s.memoryOf(piece.uses, true), b.used.meets)
}

// widest returns the pieces with the largest interior that may, from a margin on. It returns nil if none may.
func (b *backlog) widest(s *step, whole *part, from margin) ([]part, margin) {
	isEnough := func(m margin) bool {
		pieces := s.peeled(whole, m)
		return pieces == nil || b.allows(s, &pieces[0])
	}
	if pieces := s.peeled(whole, margin{}); b.allows(s, &pieces[0]) {
		return pieces, from
	}
	for _, around := range []bool{from.around, true} {
		reach := 1
		for s.plan.isSplit() && !isEnough(margin{from.width + reach, around}) {
			reach *= 2
		}
		m := margin{from.width + sort.Search(reach, func(more int) bool { return isEnough(margin{from.width + more, around}) }), around}
		if pieces := s.peeled(whole, m); pieces != nil && b.allows(s, &pieces[0]) {
			return pieces, m
		}
	}
	return nil, from
}

// runInteriors takes a processor through several steps at once, so that they share one trip through memory. Their interiors shrink by a halo
// in each, as a trapezoid does. It returns what is left of each step that it has begun, or nil if it has begun none.
func (c *Call) runInteriors(steps []step) (edges [][]launch.Box) {
	isTiled := func(s step) bool { return s.Kernel.Skewed && len(s.plan.zones) == 0 }
	if c.processor == nil || len(steps) < 2 || !isTiled(steps[0]) || !isTiled(steps[1]) || !c.mayRun(steps[0].job) ||
		!c.cpu.Outgrows(uint64(float64(steps[0].Bytes)*steps[0].plan.share)) && (!c.varied || steps[0].number%2 != 0) {
		return nil
	}
	defer c.processor.drain()
	var later backlog
	var m margin
	for i := 0; i < len(steps) && isTiled(steps[i]) && c.trouble.fault == nil; i++ {
		s, rest := &steps[i], []launch.Box{}
		later.add(s.outgoing(c.first), s.intakes[0].relayed)
		if at := slices.IndexFunc(s.plan.parts, func(p part) bool { return p.member == c.first }); at >= 0 {
			var pieces []part
			whole := &s.plan.parts[at]
			if pieces, m = later.widest(s, whole, m); !c.isMinor(s.job) && (pieces == nil || !c.varied && isDeepEnough(s, &pieces[0], whole, i)) {
				break
			}
			if s.rearranged {
				c.processor.rearranged()
			}
			for _, z := range s.intakes[0].zero {
				clear(z.bytes())
			}
			if pieces == nil {
				pieces = s.plan.parts[at:][:1]
			} else {
				c.processor.postpone(s.over(pieces[0].box), position{s.number, pieces[0].box.Lo})
				pieces = pieces[1:]
			}
			for _, piece := range pieces {
				later.add(s.memoryOf(piece.uses, false), s.memoryOf(piece.uses, true))
				rest = append(rest, piece.box)
			}
		}
		edges = append(edges, rest)
	}
	return edges
}

// isDeepEnough weighs the edges, which go through memory in every step, against starting another trapezoid.
func isDeepEnough(s *step, interior, whole *part, depth int) bool {
	const tripsPerStart = 4
	edges := 1 - interior.box.Points(s.Kernel.Rank)/whole.box.Points(s.Kernel.Rank)
	return edges*float64(depth) > tripsPerStart
}

// outgoing returns the memory that a member sends.
func (s *step) outgoing(member int) (list []span) {
	for _, m := range s.moves {
		if int(m.home) == member {
			list = append(list, m.span)
		}
	}
	return list
}
