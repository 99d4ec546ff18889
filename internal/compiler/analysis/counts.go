package analysis

import "github.com/sinter-go/sinter/internal/compiler/ir"

// Counts returns, for a profile, what one run of block does as it is written. A branch counts as its dearer side.
func (n *Nest) Counts(block ir.Block) ir.Counts {
	c := counter{Nest: n, seen: map[*ir.Value]bool{}}
	counts := c.block(block)
	counts.Single = c.single > c.double
	return counts
}

type counter struct {
	*Nest
	seen map[*ir.Value]bool
	// single and double count the operations on each type, whatever their loops.
	single, double int
}

func (c *counter) block(block ir.Block) ir.Counts {
	b := c.b
	flops, bytes := 0, int64(0)
	total := ir.Counts{Flops: b.Float(ir.Float64, 0), Bytes: b.Float(ir.Float64, 0)}
	for _, s := range block {
		flops, bytes = flops+c.flops(s), bytes+accessedBytes(s)
		for i, nested := range s.Blocks() {
			inner := c.block(*nested)
			if loop, ok := s.(*ir.Loop); ok {
				inner = inner.Times(b, c.exactTrips(loop))
			} else if branch, ok := s.(*ir.If); ok && i == 0 && len(branch.Else) > 0 {
				total = total.Plus(b, inner.Join(b, ir.OpMax, c.block(branch.Else)))
				break
			}
			total = total.Plus(b, inner)
		}
	}
	return total.Plus(b, ir.Counts{Flops: b.Float(ir.Float64, float64(flops)), Bytes: b.Float(ir.Float64, float64(bytes))})
}

// exactTrips returns nil if the data decides.
func (c *counter) exactTrips(loop *ir.Loop) *ir.Value {
	if len(ir.Exits(loop)) > 0 {
		return nil
	}
	return c.trips(loop)
}

// flops counts those that s is the first to need.
func (c *counter) flops(s ir.Stmt) (flops int) {
	add := func(t *ir.Type, n int) {
		if flops += n; t == ir.Float32 {
			c.single += n
		} else {
			c.double += n
		}
	}
	if update, ok := s.(*ir.Update); ok && update.Value.Type.IsFloat() {
		add(update.Value.Type, 1)
	}
	for _, operand := range s.Operands() {
		(*operand).Visit(c.seen, func(v *ir.Value) bool {
			switch {
			case len(v.Args) == 0 || !c.Varies(v):
				return false
			case !v.Type.IsFloat():
			case v.IsElementary() || v.IsLibraryCall():
				add(v.Type, elementaryOperations)
			case v.Name == "FMA":
				add(v.Type, 2)
			case v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpMul || v.Op == ir.OpDiv || v.Name == "Sqrt":
				add(v.Type, 1)
			}
			return true
		})
	}
	return flops
}

func accessedBytes(s ir.Stmt) int64 {
	if load, ok := s.(*ir.Load); ok && !InHeader(load.Addr) {
		return load.Result.Type.Size
	}
	written, value := ir.Writes(s)
	if _, reads := ir.Reads(s); written.Addr == nil || value == nil {
		return 0
	} else if reads {
		return 2 * value.Type.Size
	}
	return value.Type.Size
}
