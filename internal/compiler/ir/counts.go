package ir

// Counts are the floating-point operations in some code, and the bytes that it loads and stores.
// Each is a float64, or nil if the data decides.
type Counts struct {
	Flops, Bytes *Value
	// Single is set if most of the operations are on float32.
	Single bool
}

// Join combines each of c's counts with d's.
func (c Counts) Join(b *Builder, op Op, d Counts) Counts {
	join := func(x, y *Value) *Value {
		if x == nil || y == nil {
			return nil
		}
		return b.Binary(op, x, y)
	}
	return Counts{join(c.Flops, d.Flops), join(c.Bytes, d.Bytes), c.Single || d.Single}
}

// Plus returns the counts of both.
func (c Counts) Plus(b *Builder, d Counts) Counts { return c.Join(b, OpAdd, d) }

// Times returns the counts of n runs, where n may be nil. A count of zero stays known.
func (c Counts) Times(b *Builder, n *Value) Counts {
	product, zero := c.Join(b, OpMul, Counts{Flops: n, Bytes: n}), b.Float(Float64, 0)
	if c.Flops == zero {
		product.Flops = zero
	}
	if c.Bytes == zero {
		product.Bytes = zero
	}
	return product
}
