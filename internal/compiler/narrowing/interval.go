package narrowing

import (
	"math"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// An interval holds every value that an integer can take. An end is infinite unless it is exact.
type interval struct{ lo, hi float64 }

// exactBelow is the size up to which a float64 holds every integer.
const exactBelow = 1 << 53

func intervalOfType(t *ir.Type) interval {
	count := math.Ldexp(1, int(8*t.Size))
	if t.Size == 8 {
		count = math.Inf(1)
	}
	if t.Kind == ir.KindSigned {
		return interval{-count / 2, count/2 - 1}
	}
	return interval{0, count - 1}
}

// fits is false if an end is NaN.
func (r interval) fits(t *ir.Type) bool {
	all := intervalOfType(t)
	return max(all.lo, 1-exactBelow) <= r.lo && r.hi <= min(all.hi, exactBelow-1)
}

func (r interval) union(s interval) interval { return interval{min(r.lo, s.lo), max(r.hi, s.hi)} }

func (r interval) magnitude() float64 { return max(-r.lo, r.hi) }

// corners bounds a function that is monotonic in each operand.
func (r interval) corners(s interval, f func(x, y float64) float64) interval {
	a, b, c, d := f(r.lo, s.lo), f(r.lo, s.hi), f(r.hi, s.lo), f(r.hi, s.hi)
	return interval{min(a, b, c, d), max(a, b, c, d)}
}

// Fits reports whether t holds every value that the integer v can take.
func Fits(v *ir.Value, t *ir.Type) bool {
	return intervals{func(*ir.Value) *ir.Value { return nil }, map[*ir.Value]interval{}}.of(v).fits(t)
}

// intervals knows nothing of a leaf but its type, or its origin.
type intervals struct {
	origins ir.Origins
	found   map[*ir.Value]interval
}

func (known intervals) of(v *ir.Value) interval {
	r, ok := known.found[v]
	if !ok {
		r = known.find(v)
		known.found[v] = r
	}
	return r
}

func (known intervals) find(v *ir.Value) interval {
	switch v.Op {
	case ir.OpResult:
		if origin := known.origins(v); origin != nil && origin != v && origin.Depth <= maxDepth {
			return known.of(origin)
		}
	case ir.OpSelect:
		return known.of(v.Args[1]).union(known.of(v.Args[2]))
	case ir.OpMin:
		return known.of(v.Args[0]).corners(known.of(v.Args[1]), math.Min)
	case ir.OpMax:
		return known.of(v.Args[0]).corners(known.of(v.Args[1]), math.Max)
	}
	if r, ok := known.unwrapped(v); ok && r.fits(v.Type) {
		return r
	}
	return intervalOfType(v.Type)
}

// unwrapped bounds the result that v would have in a type without limits.
func (known intervals) unwrapped(v *ir.Value) (r interval, ok bool) {
	switch {
	case v.IsConst() && v.Type.Kind == ir.KindSigned:
		return interval{float64(v.Int()), float64(v.Int())}, true
	case v.IsConst():
		return interval{float64(v.Bits), float64(v.Bits)}, true
	case len(v.Args) == 0 || !v.Args[0].Type.IsInteger() || v.Op == ir.OpCall:
		return r, false
	}
	x, y := known.of(v.Args[0]), known.of(v.Args[len(v.Args)-1])
	switch v.Op {
	case ir.OpConvert:
		return x, true
	case ir.OpNeg:
		return interval{-x.hi, -x.lo}, true
	case ir.OpNot:
		return interval{-x.hi - 1, -x.lo - 1}, true
	case ir.OpAdd:
		return interval{x.lo + y.lo, x.hi + y.hi}, true
	case ir.OpSub:
		return interval{x.lo - y.hi, x.hi - y.lo}, true
	case ir.OpMul:
		return x.corners(y, func(x, y float64) float64 { return x * y }), true
	case ir.OpShl:
		return x.corners(y, func(x, count float64) float64 { return math.Ldexp(x, int(min(count, 64))) }), true
	case ir.OpShr:
		return x.corners(y, func(x, count float64) float64 {
			return math.Floor(math.Ldexp(min(max(x, -0x1p63), 0x1p64), -int(min(count, 65))))
		}), true
	case ir.OpDiv:
		return quotient(x, y), true
	case ir.OpRem:
		most := max(y.magnitude()-1, 0)
		return interval{max(min(x.lo, 0), -most), min(max(x.hi, 0), most)}, true
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return bitwise(v.Op, x, y), true
	}
	return r, false
}

func quotient(x, y interval) interval {
	switch {
	case y.lo > 0 && x.fits(ir.Int64):
		return x.corners(y, func(x, y float64) float64 { return float64(int64(x) / int64(min(y, exactBelow))) })
	case y.lo >= 0:
		return x.union(interval{})
	}
	return interval{-x.magnitude(), x.magnitude()}
}

func bitwise(op ir.Op, x, y interval) interval {
	if op == ir.OpAnd && (x.lo >= 0 || y.lo >= 0) {
		// The result has no bit that a positive operand lacks.
		r := interval{0, math.Inf(1)}
		for _, operand := range []interval{x, y} {
			if operand.lo >= 0 {
				r.hi = min(r.hi, operand.hi)
			}
		}
		return r
	}
	both := x.union(y)
	_, bits := math.Frexp(min(both.magnitude(), 0x1p64))
	if both.lo >= 0 {
		return interval{0, math.Ldexp(1, bits) - 1}
	}
	return interval{-math.Ldexp(1, bits), math.Ldexp(1, bits) - 1}
}
