package language

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/cmplx"
	"sort"

	"github.com/sinter-go/sinter/par"
)

type shape interface{ area() float64 }

type square struct{ side float64 }

func (s square) area() float64 { return s.side * s.side }

type strip struct{ length float64 }

func (s *strip) area() float64 { s.length++; return s.length }

func doubleArea(s shape) float64 {
	if sq, ok := s.(square); ok {
		return 2 * sq.area()
	}
	return s.area() + s.area()
}

func epsilon[T float32 | float64 | int]() T {
	switch zero := any(T(0)).(type) {
	case float32:
		return T(zero + 0x1p-23)
	case nil, float64:
		return T(math.Ldexp(1, -52))
	default:
		return zero.(T) + 1
	}
}

//sinter:compile
func knownInterfaces(out [][4]float64, x []float64) {
	for i := range par.N(len(x)) {
		measure := square.area
		out[i] = [4]float64{
			doubleArea(square{x[i]}), doubleArea(&strip{x[i]}), measure(square{x[i] + 1}) + shape.area(square{2}),
			float64(epsilon[float32]()) + epsilon[float64]() + float64(epsilon[int]()),
		}
	}
}

type word struct {
	text  string
	_     int
	marks [2]string
}

//sinter:compile
func text(out [][3]int, words []string) {
	for i := range par.N(len(words)) {
		a, b := words[i], words[len(words)-1-i]
		for at, r := range a {
			if r == 'z' {
				break
			}
			out[i][0] += at*7 + int(r)
		}
		if a < b || a >= "é" {
			out[i][1] = 1
		}
		if (word{text: a, marks: [2]string{"a", b}}) == (word{text: b, marks: [2]string{"a", a}}) {
			out[i][2] = 1
		}
	}
}

//sinter:compile
func standardLibrary(out [][4]uint64, u []uint64, table []float64) {
	for i := range par.N(len(u)) {
		var bytes [8]byte
		binary.BigEndian.PutUint64(bytes[:], u[i])
		quotient, remainder := bits.Div64(u[i]>>1, uint64(i), u[i]|1)
		at := sort.Search(len(table), func(k int) bool { return table[k] >= table[i] })
		out[i] = [4]uint64{quotient, remainder, uint64(binary.LittleEndian.Uint32(bytes[2:])) + uint64(at), math.Float64bits(math.Pow10(int(u[i]%700) - 350))}
	}
}

//sinter:compile
func wideDivision(u []uint64, hi uint64) {
	for i := range par.N(len(u)) {
		u[i], _ = bits.Div64(hi, 1, u[i])
	}
}

//sinter:compile
func complexProducts(z []complex128, w []complex64, rows [][]complex128) (p complex128, q complex64, count int) {
	p, q = 2i, 1
	for i := range par.N(len(z)) {
		p *= z[i]
		if real(z[i]) > 0 {
			q = w[i] * q * 1i
			count++
		}
	}
	for i := range par.N(len(rows)) {
		product := z[i]
		for j := range par.N(len(rows[i])) {
			product *= cmplx.Conj(rows[i][j])
		}
		z[i] = product
	}
	return p, q, count
}

//sinter:compile
func complexAccumulations(h, z []complex128, k []int) {
	for i := range par.N(len(z)) {
		h[k[i]] *= z[i]
	}
}

//sinter:compile
func absorbingAssignments(k []int) (mask, product int, all, some bool) {
	mask, product, all = -1, 1, true
	for i := range par.N(len(k)) {
		mask &= k[i] | 8
		product *= k[i] | 1
		all, some = all && k[i] != 19, some || k[i] == 19
		if k[i] == 20 {
			mask &= 0
			product, all, some = 0, false, true
		}
	}
	return mask, product, all, some
}

//sinter:compile
func reusedSum(out []int, a [][]int) {
	for t := range par.N(len(a)) {
		sum := 0
		for j := range par.N(len(a[t])) {
			sum += a[t][j]
		}
		first := sum
		sum = 0
		for j := range par.N(len(a[t])) {
			sum += a[t][j] ^ first
		}
		out[t] = sum
	}
}

//sinter:compile fma
func roundedProducts(out, x, y, z []float64) {
	for i := range par.N(len(x)) {
		out[i] = float64(x[i]*y[i]) - float64(x[i]*z[i])
	}
}

//sinter:compile
func readsOnlyItsOwn(x, k []int) {
	for i := range par.N(len(x)) {
		sum := 0
		for j := range k {
			if i == 0 {
				sum += x[0] * k[j]
			}
		}
		x[i] = sum
	}
}

func midpoint(f func(float64) float64, width float64) (sum float64) {
	for k := range 2 {
		sum += f((float64(k)+0.5)*width/2) * width / 2
	}
	return sum
}

type number[T any] interface{ times(T) T }

type scalar float64

func (a scalar) times(b scalar) scalar { return a * b }

type pair[T number[T]] struct{ first, second T }

func (a pair[T]) times(b pair[T]) pair[T] {
	return pair[T]{a.first.times(b.second), a.second.times(b.first)}
}

//sinter:compile
func functionsInsideThemselves(x []float64, pairs []pair[pair[scalar]]) {
	for i := range par.N(len(x)) {
		x[i] = midpoint(func(u float64) float64 { return midpoint(func(v float64) float64 { return u*v + x[i] }, u) }, 4)
		pairs[i] = pairs[i].times(pairs[i])
	}
}
