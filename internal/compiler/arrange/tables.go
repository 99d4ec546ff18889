package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// tableBytes leaves some of the first-level cache for the rows that pass through. Strips are from shortestStrip to longestStrip.
	tableBytes, shortestStrip, longestStrip = 32 << 10, 128, 2048
	// tableLine, in elements, aligns each column like the arrays, and keeps it from the cache sets of the last.
	tableLine = 16
	// tableUses is how many indices of the axis a task should have, to pay for the table.
	tableUses = 64
	// leastTableSaving is a fraction of the time in the lanes.
	leastTableSaving = 0.25
)

// tabulate computes once for a strip of a row the coefficients that do not depend on one of the outer axes.
// That axis moves next to the lanes, and its iterations read them from a table.
//
//	par k { par j { par i { use (a[j][i]+a[j+1][i])/h[i], f[k][j][i] } } }
//	    =>    par j { for each strip { par i { w[i] = (a[j][i]+a[j+1][i])/h[i] }; par k { par i { use w[i], f[k][j][i] } } } }
func (t *arranger) tabulate(body ir.Block) ir.Block {
	nest := t.axisLoops(body)
	last := len(nest) - 1
	if last < 1 || !isLaneLoop(nest[last]) || !canReorder(body) || ir.Has[*ir.Alloc](body...) {
		return body
	}
	var best *table
	most := leastTableSaving
	for _, axis := range nest[:last] {
		if c := t.tableFor(axis, nest); len(c.columns) > 0 && c.strip() >= shortestStrip && c.saving() > most {
			best, most = c, c.saving()
		}
	}
	if best == nil {
		return body
	}
	t.note(best.axis.Pos(), "what does not depend on the loop at %s is computed once for a row, and kept in a table")
	t.Together[t.axes[best.axis.Index]] = max(t.Together[t.axes[best.axis.Index]], tableUses)
	t.require(t.small(best.lanes.Lo, best.lanes.Hi))
	order := append(slices.DeleteFunc(slices.Clone(nest[:last]), func(loop *ir.Loop) bool { return loop == best.axis }), best.axis, best.lanes)
	body = t.renest(body, order, best.point)
	return replace(body, best.axis, best.loops())
}

// A table holds the columns that the iterations of an axis share.
type table struct {
	*arranger
	axis, lanes *ir.Loop
	// point is all that one point of the box does, and shared the loads and checks of it that do not depend on the axis.
	point, shared ir.Block
	// The first header statements of the point come before the lanes.
	header  int
	columns []*ir.Value
}

func (t *arranger) tableFor(axis *ir.Loop, nest []*ir.Loop) *table {
	c := &table{arranger: t, axis: axis, lanes: nest[len(nest)-1], point: pointOf(nest)}
	c.header = len(c.point) - len(c.lanes.Body)
	own, reading := ir.Block{&ir.Loop{Index: axis.Index}}, true
	for _, s := range c.point {
		_, loads := s.(*ir.Load)
		_, checks := s.(*ir.Check)
		// A load may not pass a store, which could be to the same element if the axis has one index.
		if reading = reading && (loads || checks); reading && !dependsOn(s, ir.ScopeOf(own...)) {
			c.shared = append(c.shared, s)
		} else {
			own = append(own, s)
		}
	}
	varying, lanes := ir.ScopeOf(own...), analysis.LanesOf(t.Builder, c.over(c.point))
	ir.VisitOperands(own[1:], map[*ir.Value]bool{}, func(v *ir.Value) bool {
		// A widened float must stay in sight of the operations that can do without the widening.
		if !v.Type.IsFloat() || len(v.Args) == 0 || varying.Varies(v) || v.Op == ir.OpConvert && v.Args[0].Type.IsFloat() {
			return true
		} else if lanes.Varying(v) {
			c.columns = append(c.columns, v)
		}
		return false
	})
	return c
}

func dependsOn(s ir.Stmt, scope *ir.Scope) bool {
	return slices.ContainsFunc(s.Operands(), func(v **ir.Value) bool { return scope.Varies(*v) })
}

func (c *table) over(body ir.Block) *ir.Loop {
	lanes := *c.lanes
	lanes.Body = body
	return &lanes
}

func (c *table) strip() int64 {
	var bytes int64
	for _, column := range c.columns {
		bytes += column.Type.Size
	}
	return min(tableBytes/bytes, longestStrip) / shortestStrip * shortestStrip
}

func (c *table) saving() float64 {
	read := ir.Substitution{}
	for _, column := range c.columns {
		read[column] = c.Result(column.Type)
	}
	rest := c.over(withoutUnusedLoads(c.Clone(c.point, read)))
	return 1 - (c.weigh(rest).cost+float64(len(c.columns)))/c.weigh(c.over(c.point)).cost
}

// loops returns what stands for the axis, once that is next to the lanes.
func (c *table) loops() (out ir.Block) {
	lo, hi, strip := c.lanes.Lo, c.lanes.Hi, c.strip()
	counts, buffers := map[*ir.Type]int64{}, map[*ir.Type]*ir.Alloc{}
	strips := c.scaffold(lo, hi, strip, c.lanes, func(start *ir.Value) ir.Block {
		c.lanes.Lo, c.lanes.Hi = start, c.Binary(ir.OpMin, c.Add(start, c.Int(strip)), hi)
		at := c.Sub(c.lanes.Index, c.Binary(ir.OpAnd, start, c.Int(-tableLine)))
		filling, using, read := slices.Clone(c.shared), ir.Block{}, ir.Substitution{}
		for _, column := range c.columns {
			t := column.Type
			if buffers[t] == nil {
				buffers[t] = &ir.Alloc{Result: c.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: t, Confined: true, Overwritten: c.Bool(true), Pos: c.lanes.Pos()}
				out = append(out, buffers[t])
			}
			first := counts[t] * (strip + tableLine)
			counts[t], buffers[t].Count = counts[t]+1, c.Int(first+strip+tableLine)
			load := &ir.Load{Result: c.Result(t), Addr: c.Index(t, buffers[t].Result, c.Add(at, c.Int(first)), buffers[t].Count)}
			filling, using, read[column] = append(filling, &ir.Store{Addr: load.Addr, Value: column}), append(using, load), load.Result
		}
		// What the source has before the lanes stays there, or it would be moved back with conditions.
		header := slices.IndexFunc(filling, func(s ir.Stmt) bool { return !slices.Contains(c.point[:c.header], s) })
		filler, point := c.Clone(append(filling[:header:header], c.over(filling[header:])), ir.Substitution{}), c.Clone(c.point, read)
		c.whole[lastLoop(filler).Index] = c.rangeOf(c.lanes)
		c.axis.Body, c.lanes.Body = append(point[:c.header:c.header], c.lanes), append(using, point[c.header:]...)
		return append(filler, c.axis)
	})
	return append(out, strips)
}
