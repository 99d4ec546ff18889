package ir

import "math"

// constantPower returns math.Pow(x, y) without the call, or nil. It has Go's bits, except that Go
// rounds a subnormal result twice.
func (b *Builder) constantPower(x *Value, y float64) *Value {
	const maxExponent = 32
	one := b.Float(Float64, 1)
	switch n := int(math.Abs(y)); {
	case y == 0.5:
		// Unlike Sqrt, Pow gives +Inf for -Inf and +0 for -0.
		root := b.Call("Abs", Float64, b.Call("Sqrt", Float64, x))
		return b.Select(b.Binary(OpEq, x, b.Float(Float64, math.Inf(-1))), b.Float(Float64, math.Inf(1)), root)
	case y == -0.5:
		return b.Binary(OpDiv, one, b.constantPower(x, 0.5))
	case y != math.Trunc(y) || math.Abs(y) > maxExponent:
		return nil
	case y == 0:
		return one
	case y > 0:
		return b.repeatedProduct(x, n)
	case y == -1:
		return b.Binary(OpDiv, one, x)
	default:
		// The product may leave the normal range where its reciprocal does not, so x is scaled towards 1.
		large, shift := b.Binary(OpLt, one, b.Call("Abs", Float64, x)), 64/n+1
		scale := func(bits int) *Value {
			return b.Select(large, b.Float(Float64, math.Ldexp(1, -bits)), b.Float(Float64, math.Ldexp(1, bits)))
		}
		return b.Mul(b.Binary(OpDiv, one, b.repeatedProduct(b.Mul(x, scale(shift)), n)), scale(shift*n))
	}
}

// repeatedProduct multiplies the squares of x from the lowest up, which is the order that rounds as Go's does.
func (b *Builder) repeatedProduct(x *Value, n int) *Value {
	for ; n%2 == 0; n /= 2 {
		x = b.Mul(x, x)
	}
	product := x
	for n /= 2; n > 0; n /= 2 {
		if x = b.Mul(x, x); n%2 == 1 {
			product = b.Mul(product, x)
		}
	}
	return product
}
