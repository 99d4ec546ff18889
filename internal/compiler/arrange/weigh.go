package arrange

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A weight is an estimate of the time that some vector code takes, in loads.
type weight struct {
	cost float64
	// scatters is set if some access takes a cache line for each lane.
	scatters bool
	// rows is the most that one loop walks along.
	rows int
}

func (t *arranger) weigh(loop *ir.Loop) (total weight) {
	for lanes := range ir.Find[*ir.Loop](loop) {
		if isLaneLoop(lanes) {
			w := weigher{arranger: t, lanes: analysis.LanesOf(t.Builder, lanes), seen: map[*ir.Value]bool{}, lines: map[string]bool{}}
			total.cost += w.block(lanes.Body, ir.ScopeOf(lanes))
			total.scatters, total.rows = total.scatters || w.scatters, max(total.rows, w.rows)
		}
	}
	return total
}

type weigher struct {
	*arranger
	lanes    *analysis.Lanes
	seen     map[*ir.Value]bool
	lines    map[string]bool
	scatters bool
	rows     int
}

func (w *weigher) block(block ir.Block, scope *ir.Scope) (cost float64) {
	const innerTrips = 16
	for _, s := range block {
		place, _ := ir.Reads(s)
		if written, value := ir.Writes(s); value != nil {
			place = written
		}
		if place.Addr != nil {
			cost += w.access(place.Addr)
		}
		for _, operand := range s.Operands() {
			(*operand).Visit(w.seen, func(v *ir.Value) bool {
				switch {
				case len(v.Args) == 0 || !v.Type.IsFloat() || !scope.Varies(v):
				case v.IsLibraryCall():
					cost += 20
				case v.Op == ir.OpDiv || v.Op == ir.OpCall:
					cost += 6
				default:
					cost += 0.5
				}
				return true
			})
		}
		for _, nested := range s.Blocks() {
			if _, repeats := s.(*ir.Loop); repeats {
				cost += innerTrips * w.block(*nested, scope)
			} else {
				cost += w.block(*nested, scope)
			}
		}
	}
	return cost
}

// access charges more for the first access to a cache line than for its neighbours, and most if each lane has a line of its own.
func (w *weigher) access(addr *ir.Value) float64 {
	element := elementOf(addr)
	line := fmt.Sprint(element.ID)
	if element.Op == ir.OpIndex {
		index := analysis.PolyOf(w.Builder, element.Args[1]).Value(w.Builder)
		if index.Op == ir.OpAdd && index.Args[1].IsConst() {
			index = index.Args[0]
		}
		line = fmt.Sprint(element.Args[0].ID, index.ID)
	}
	first := !w.lines[line]
	w.lines[line] = true
	switch _, even := w.lanes.Stride(addr); {
	case !first || !w.lanes.Varying(addr):
		return 1
	case even:
		w.rows++
		return 3.5
	}
	w.scatters = true
	return 16
}
