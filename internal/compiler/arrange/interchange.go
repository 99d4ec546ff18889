package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A row of leastRow elements fills some vectors and cache lines.
const leastRow = 64

// interchange makes the axis along which memory lies the innermost, and so gives it the lanes.
//
//	par j { par i { store b[i][j], a[i][j] } }    =>    par i { par j { store b[i][j], a[i][j] } }
func (t *arranger) interchange(body ir.Block) ir.Block {
	nest := t.axisLoops(body)
	innermost := len(nest) - 1
	if innermost < 1 || !isLaneLoop(nest[innermost]) || !canReorder(body) {
		return body
	}
	point := pointOf(nest)
	best, least := innermost, t.scatter(nest[innermost], point)
	for axis, loop := range nest[:innermost] {
		if cost := t.scatter(loop, point); cost < least {
			best, least = axis, cost
		}
	}
	if best == innermost {
		return body
	}
	t.Together[best] = leastRow
	t.note(nest[best].Pos(), "the loop at %s has been moved innermost, because its elements are adjacent")
	return t.renest(body, slices.Concat(nest[:best], nest[best+1:], nest[best:best+1]), point)
}

// pointOf returns all that a nest does for one point. What comes before an axis can be repeated for each of its points.
func pointOf(nest []*ir.Loop) (point ir.Block) {
	for _, loop := range nest[:len(nest)-1] {
		point = append(point, loop.Body[:len(loop.Body)-1]...)
	}
	return append(point, nest[len(nest)-1].Body...)
}

// renest puts the axes that body ends in around their point, in another order.
func (t *arranger) renest(body ir.Block, order []*ir.Loop, point ir.Block) ir.Block {
	for place, loop := range slices.Backward(order) {
		t.require(t.notEmpty(loop))
		t.Order[place], loop.Body, point = t.axes[loop.Index]+1, point, ir.Block{loop}
	}
	return append(body[:len(body)-1], point...)
}

// axisLoops returns the loops that span the box, while each still ends the one before.
func (t *arranger) axisLoops(body ir.Block) (nest []*ir.Loop) {
	for loop := lastLoop(body); loop != nil; loop = lastLoop(loop.Body) {
		if _, ok := t.axes[loop.Index]; !ok {
			break
		}
		nest = append(nest, loop)
	}
	return nest
}

// scatter weighs the accesses of point that would go one lane at a time, if the lanes ran along axis.
func (t *arranger) scatter(axis *ir.Loop, point ir.Block) (cost float64) {
	const innerTrips = 8
	along := *axis
	along.Body = point
	lanes := analysis.LanesOf(t.Builder, &along)
	for _, a := range analysis.NestOf(t.Builder, &along).Accesses {
		weight := 1.0
		if a.Write {
			weight = 1.5
		}
		for range a.Loops[1:] {
			weight *= innerTrips
		}
		// Fields of neighbouring structs are as good as adjacent.
		if stride, ok := lanes.Stride(a.Addr); !analysis.InHeader(a.Addr) && (!ok || max(stride, -stride) > 4*a.Type.Size) {
			cost += weight
		}
	}
	return cost
}
