package hazards

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// signedEdges has the expressions that C may simplify because it takes overflow to be impossible.
func signedEdges[T int8 | int32 | int64](r *[12]int64, a, b, minusOne T) {
	r[0] = bit(a+1 > a) | bit(a-b < 0)<<1 | bit(-a == a)<<2 | bit(a*a >= 0)<<3 | bit(a+b < a)<<4
	r[1], r[2] = int64(a*2/2), int64(max(a, -a))
	r[3], r[4] = int64(a/-1), int64(a/minusOne+a%minusOne)
	r[5] = int64(a/(b|1)) ^ int64(a%(b|1))
	r[6], r[7] = int64(a*b>>1), int64((a+b)/3)
	r[8] = int64(a/-128) + int64(a%-128)
	r[9], r[10] = int64(a<<7>>7), int64(uint64(a)>>1)
	r[11] = int64(-a / 2)
}

type integerResults struct {
	wide, middle, narrow [12]int64
	shifts, promoted     [8]uint64
	precedence           [6]int64
}

//sinter:compile
func integerEdges(out []integerResults, x, y []int64, minusOne int64, count uint64) {
	for i := range par.N(len(out)) {
		r, a, b := &out[i], x[i], y[i]
		signedEdges(&r.wide, a, b, minusOne)
		signedEdges(&r.middle, int32(a>>32), int32(b), int32(minusOne))
		signedEdges(&r.narrow, int8(a>>56), int8(b), int8(minusOne))

		// A count must not be cut to the width of what it shifts.
		by := uint64(b) & (1<<32 | 1<<8 | 127)
		r.shifts = [8]uint64{
			uint64(a << by), uint64(a >> by), uint64(int32(a) >> by), uint64(uint32(a) << by),
			uint64(uint8(a) >> by), uint64(int16(a) >> count), uint64(a) << count, uint64(int32(1) << uint8(b)),
		}
		u, v, w := uint8(a), uint8(b), uint16(a)
		r.promoted = [8]uint64{
			uint64(^u >> 1), uint64((u - v) / 3), uint64(u << 4 >> 4), uint64(w * w >> 3),
			uint64(-u % 7), uint64(bit(u+v < u)), uint64(float32(u * v)), uint64(bit(uint32(a) > math.MaxInt32)),
		}
		r.precedence = [6]int64{a + b<<2, a&b + 1, a | b - 1 ^ a, a - b&^3*5, bit(a&1 == b&1), a - (b - a) - -b>>1*3}
	}
}

//sinter:compile
func shiftsBy(x []int32, counts []int8, count int) {
	for i := range par.N(len(x)) {
		x[i] >>= counts[i]
		x[i] <<= count
	}
}
