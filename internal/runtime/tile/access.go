package tile

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// An access is the bytes that each point of a box may read or write.
type access struct {
	piece
	write bool
	array *array
	// extent holds all of them that are inside the array.
	extent span
	region *region
}

// accessesOf returns those of l, given the array behind each of its views.
func accessesOf(l *launch.Launch, box launch.Box, arrays []*array) []access {
	var all []access
	values := evaluate(l, box, nil)
	for _, touch := range l.Kernel.Reach.Touches {
		a := arrays[touch.View]
		where, ok := possibly(values[touch.When])
		if !ok || a.Base == nil {
			continue
		}
		// Addresses count from the array's origin until they are complete.
		pieces, whole := []piece{{where, form{hi: int64(touch.Size) - 1}}}, form{}
		for level, term := range touch.Subscripts {
			valid := form{lo: a.valid[level].lo, hi: a.valid[level].hi - 1}
			whole = whole.plus(valid.times(a.pitch[level]))
			var next []piece
			eachPair(pieces, values[term], func(box launch.Box, at, subscript form) {
				if subscript.magnitude(&box)*float64(max(a.pitch[level], -a.pitch[level], 1)) >= limit {
					subscript = valid
				} else if subscript.isFixed() {
					subscript.lo, subscript.hi = max(subscript.lo, valid.lo), min(subscript.hi, valid.hi)
				}
				if subscript.lo <= subscript.hi && valid.lo <= valid.hi {
					next = append(next, piece{box, at.plus(subscript.times(a.pitch[level]))})
				}
			})
			pieces = next
		}
		for _, p := range pieces {
			reached := p.over(&p.box)
			extent := span{reached.lo, reached.hi + 1}.within(span{whole.lo, whole.hi + 1})
			if p.form = p.plus(exactly(a.origin)); !extent.isEmpty() {
				all = append(all, access{piece: p, write: touch.Write, array: a, extent: span{a.origin + extent.lo, a.origin + extent.hi}})
			}
		}
	}
	return all
}

// SameIndices reports whether two launches of one kernel have the same box, and compute the same subscripts.
func SameIndices(a, b *launch.Launch) bool {
	if reach := a.Kernel.Reach; reach != nil && slices.ContainsFunc(reach.Terms, func(t launch.Term) bool {
		return (t.Op == 's' || t.Op == 'p') && a.Scalars[t.X] != b.Scalars[t.X]
	}) {
		return false
	}
	rank := a.Kernel.Rank
	return slices.Equal(a.Box.Lo[:rank], b.Box.Lo[:rank]) && slices.Equal(a.Box.Hi[:rank], b.Box.Hi[:rank])
}
