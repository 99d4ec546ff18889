package pass

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// extentClasses guesses which lengths are equal at run time: those of arrays that some loop indexes
// alike. Fusing on a wrong guess would send every call to the fallback.
type extentClasses struct {
	*ir.Builder
	parent map[*ir.Value]*ir.Value
}

func relateExtents(u *unit) *extentClasses {
	c := &extentClasses{u.Builder, map[*ir.Value]*ir.Value{}}
	for loop := range ir.Find[*ir.Loop](u.fn.Body...) {
		if !loop.Parallel {
			continue
		}
		// A loop over an interior relates its arrays to the length that it was cut from.
		whole := loop.Hi
		if !loop.Lo.Is(0) && whole.Op == ir.OpAdd && whole.Args[1].IsConst() {
			whole = whole.Args[0]
		}
		seen := map[*ir.Value]bool{}
		for s := range ir.Walk(loop) {
			if addr := addressSlot(s); addr != nil && *addr != nil {
				(*addr).Visit(seen, func(v *ir.Value) bool {
					if v.Op == ir.OpIndex && v.Args[1] == loop.Index {
						c.join(whole, v.Args[2])
					}
					return v.Op.IsAddress()
				})
			}
		}
	}
	return c
}

func (c *extentClasses) find(v *ir.Value) *ir.Value {
	for c.parent[v] != nil {
		v = c.parent[v]
	}
	return v
}

func (c *extentClasses) join(a, b *ir.Value) {
	// An array of offsets is indexed alike too, but is one longer.
	_, offset := analysis.PolyOf(c.Builder, a).Minus(analysis.PolyOf(c.Builder, b)).Const()
	if a, b = c.find(a), c.find(b); a != b && !offset {
		c.parent[a] = b
	}
}

// sameRange returns the condition for two loops to cover the same indices, or why that is unlikely.
func (c *extentClasses) sameRange(a, b *ir.Loop) (*ir.Value, string) {
	poly := func(v *ir.Value) analysis.Poly { return analysis.PolyOf(c.Builder, v) }
	representative := func(v *ir.Value) analysis.Poly { return poly(c.find(v)) }
	gap := poly(a.Hi).Minus(poly(b.Hi))
	_, fixed := gap.Const()
	switch {
	case !poly(a.Lo).Equal(poly(b.Lo)) || fixed && len(gap) > 0:
		return nil, "their ranges differ"
	case fixed:
		return c.Bool(true), ""
	case c.find(a.Hi) != c.find(b.Hi) && len(gap.Map(representative)) > 0:
		return nil, "nothing suggests that their extents are equal"
	}
	return c.Binary(ir.OpEq, a.Hi, b.Hi), ""
}
