package conformance

import (
	"math"
	"math/bits"
	"math/cmplx"

	"github.com/sinter-go/sinter/par"
)

// results has a slot for each of an element's answers.
type results[T any] [16]T

func integerOperations[T par.Integer](out []results[T], x, y []T) {
	for i := range par.N(len(x)) {
		a, b, r := x[i], y[i], &out[i]
		r[0], r[1], r[2], r[3] = a+b, a-b, a*b, -a
		r[4], r[5], r[6] = a&b|a^b<<1, a&^b, ^a
		if b != 0 {
			r[7], r[8] = a/b, a%b
		}
		if b >= 0 {
			r[9], r[10] = a<<b, a>>b
		}
		r[11], r[12], r[13] = a/7+a%7, a/4+a%4, min(a, b)+max(a, b, 3)>>2
		r[14] = (a + b) / 2
		r[15] = a<<(uint(len(x))%70) + a>>(uint(len(x))%70)
	}
}

//sinter:compile
func int8s(out []results[int8], x, y []int8) { integerOperations(out, x, y) }

//sinter:compile
func uint16s(out []results[uint16], x, y []uint16) { integerOperations(out, x, y) }

//sinter:compile
func int32s(out []results[int32], x, y []int32) { integerOperations(out, x, y) }

//sinter:compile
func ints(out []results[int], x, y []int) { integerOperations(out, x, y) }

//sinter:compile
func uint64s(out []results[uint64], x, y []uint64) { integerOperations(out, x, y) }

func floatOperations[T ~float32 | ~float64](out []results[T], x, y []T) {
	for i := range par.N(len(x)) {
		a, b, r := x[i], y[i], &out[i]
		r[0], r[1], r[2], r[3] = T(a*b)-T(b*a), a/b, -a, T(a*0.1)+b
		r[4], r[5], r[6], r[7] = min(a, b), max(a, b), max(a, 1), min(a, 0)
		r[8], r[9] = T(math.Sqrt(float64(a))), T(math.Abs(float64(a)))
		r[10], r[11] = T(math.Floor(float64(a))), T(math.Ceil(float64(a)))
		r[12], r[13] = T(math.Trunc(float64(a))), T(math.RoundToEven(float64(a)))
		if !(a < b) { //nolint:staticcheck // With NaN this is not a >= b.
			r[14] = a / 8
		}
		if a != b || a >= 0 {
			r[15] = 0 - b
		}
	}
}

type celsius float32

//sinter:compile
func float32s(out []results[celsius], x, y []celsius) { floatOperations(out, x, y) }

//sinter:compile
func float64s(out []results[float64], x, y []float64) { floatOperations(out, x, y) }

// singles has no 8-byte value, so it runs at twice the lanes.
//
//sinter:compile
func singles(out, x, y []float32, keep []bool, small []int16) (n int32) {
	for i := range par.N(len(x)) {
		if keep[i] && x[i] > y[i] {
			out[i] = float32(math.Sqrt(float64(x[i]))) + float32(small[i])
			small[i] >>= 1
			n++
		}
		keep[i] = x[i] < 0 != keep[i]
	}
	return n
}

//sinter:compile
func exactMath(out []results[float64], x, y []float64) {
	for i := range par.N(len(x)) {
		a, b, r := x[i], y[i], &out[i]
		r[0], r[1], r[2], r[3] = math.Round(a), math.Copysign(a, b), math.Max(a, b), math.Min(a, b)
		r[4], r[5], r[6] = math.FMA(a, b, -a*b), math.Dim(a, b), math.Nextafter(a, b)
		fraction, exponent := math.Frexp(a)
		r[7], r[8] = fraction, math.Ldexp(b, exponent)
		r[9], r[10] = math.Modf(a)
		if math.IsNaN(a) || math.IsInf(b, 0) || !math.IsNaN(b) && math.Signbit(b) {
			r[11] = math.Inf(-1)
		}
		if math.Abs(a) < 1e9 && math.Abs(b) > 1e-9 {
			r[12] = math.Mod(a, b)
		}
	}
}

//sinter:compile
func transcendental(out []results[float64], x []float64) {
	for i := range par.N(len(x)) {
		a, r := x[i], &out[i]
		r[0], r[1], r[2], r[3] = math.Exp(a), math.Log(a), math.Sin(a), math.Cos(a)
		r[4], r[5], r[6], r[7] = math.Pow(a, 2), math.Pow(1.5, a), math.Atan2(a, 0.3), math.Hypot(a, 2) //nolint:staticcheck // Users write Pow(a, 2).
		r[8], r[9], r[10], r[11] = math.Tanh(a), math.Erf(a), math.Log2(a), math.Log10(a)
		r[12], r[13] = math.Sincos(a / 3)
		r[14], r[15] = cmplx.Abs(cmplx.Exp(complex(a, 1))), real(cmplx.Sqrt(complex(a, 2)))
	}
}

//sinter:compile
func conversions(out []results[float64], k []int64, u []uint64, x []float64) {
	for i := range par.N(len(x)) {
		r := &out[i]
		r[0], r[1], r[2], r[3] = float64(k[i]), float64(float32(k[i])), float64(u[i]), float64(float32(u[i]))
		r[4], r[5], r[6] = float64(int8(k[i])), float64(uint32(k[i])), float64(uint64(int16(u[i])))
		r[7] = float64(float32(x[i]))
		if math.Abs(x[i]) < 1e9 {
			r[8], r[9], r[10] = float64(int(x[i])), float64(int32(float32(x[i]))), float64(uint32(math.Abs(x[i])))
		}
	}
}

//sinter:compile
func bitTricks(out []results[int], u []uint64) {
	for i := range par.N(len(u)) {
		a, r := u[i], &out[i]
		r[0], r[1], r[2] = bits.OnesCount64(a), bits.LeadingZeros64(a), bits.TrailingZeros64(a)
		r[3], r[4], r[5] = bits.Len32(uint32(a)), bits.TrailingZeros16(uint16(a)), bits.OnesCount8(uint8(a))
		hi, lo := bits.Mul64(a, a>>3)
		r[6], r[7], r[8] = int(hi), int(lo), int(bits.RotateLeft64(a, i))
		r[9], r[10] = int(bits.Reverse32(uint32(a))), bits.TrailingZeros32(uint32(a))
	}
}

func complexOperations[T complex64 | complex128](sum, product, quotient, x, y []T) (equal int) {
	for i := range par.N(len(x)) {
		sum[i], product[i], quotient[i] = x[i]-y[i]+2i, x[i]*y[i], x[i]/y[i]
		if x[i] == -y[i] {
			equal++
		}
	}
	return equal
}

//sinter:compile
func complex64s(sum, product, quotient, x, y []complex64) int {
	return complexOperations(sum, product, quotient, x, y)
}

//sinter:compile
func complex128s(sum, product, quotient, x, y []complex128) int {
	return complexOperations(sum, product, quotient, x, y)
}

//sinter:compile
func random(out []results[float64]) {
	for i := range par.N(len(out)) {
		r := par.NewRand(42, uint64(i))
		out[i][0], out[i][1], out[i][2] = r.Float64(), r.NormFloat64(), float64(r.IntN(i+1))
		out[i][3] = float64(r.Uint64() >> 12)
	}
}

//sinter:compile
func uncontracted(out, x, y []float64) {
	for i := range par.N(len(x)) {
		out[i] = float64(x[i]*y[i]) - float64(x[i]*(y[i]+0))
	}
}

//sinter:compile fma
func contracted(out, x, y []float64, a float64) (s float64) {
	for i := range par.N(len(x)) {
		out[i] = a*a + x[i]*y[i] - a*x[i]
		s += x[i] * y[i]
	}
	return s
}
