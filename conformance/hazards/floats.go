package hazards

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// floatIdentities has the expressions that algebra would simplify, and IEEE arithmetic does not.
func floatIdentities[T float32 | float64](r *[14]T, a, b T) {
	r[0], r[1], r[2], r[3] = a+0, 0-a, a*0, -(a - b)
	r[4], r[5] = a-a, a/a //nolint:staticcheck // Neither is constant.
	r[6], r[7], r[8] = a/3, a/4*4, a+b-b
	r[9], r[10] = min(a, b, 0), max(-a, b)
	if r[11] = b; a < b {
		r[11] = a
	}
	if r[12] = a; a < 0 {
		r[12] = -a
	}
	//nolint:staticcheck // With NaN, none of these has a simpler form.
	r[13] = T(bit(a == a) | bit(!(a >= b))<<1 | bit(a < b || a >= b)<<2 | bit(a != b)<<3 | bit(a > 0)<<4 | bit(a == 0)<<5)
}

type floatResults struct {
	doubles [14]float64
	singles [14]float32
	rounded [4]float64
	once    [6]float32
}

//sinter:compile
func floatEdges(out []floatResults, x, y []float64, k []int64) {
	for i := range par.N(len(out)) {
		r, a, b := &out[i], x[i], y[i]
		s, t := float32(a), float32(b)
		floatIdentities(&r.doubles, a, b)
		floatIdentities(&r.singles, s, t)
		r.rounded = [4]float64{math.Round(a), math.RoundToEven(a), float64(float32(math.Round(float64(s)))), math.Min(a, b)}
		r.once = [6]float32{
			float32(k[i]), float32(uint64(k[i])), float32(float64(k[i])),
			float32(float64(s) * 0.1), s * 1.00000005960464477539062500001, float32(float64(s) + float64(t) + b),
		}
	}
}
