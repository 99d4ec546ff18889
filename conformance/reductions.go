package conformance

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func longhand(x []float64, k []int) (a, b, c float64, count, product int) {
	a, product = 3, 2
	for i := range par.N(len(x)) {
		a = a - x[i]
		b = x[i] + b
		c = c + x[i] + 1
		c -= 2 * x[i]
		if x[i] > 1 {
			count++
		}
		product *= k[i] | 1
	}
	return
}

//sinter:compile
func bitwise(x []uint32, y []int8) (and, or, xor uint32, narrow, clear int8) {
	and, clear = math.MaxUint32, -1
	for i := range par.N(len(x)) {
		and &= x[i] | 0xfff
		or |= x[i] & 0xf0f
		xor ^= x[i]
		narrow += y[i]
		clear &^= y[i] & 5
	}
	return
}

//sinter:compile
func extremes(x []float64, y []float32, k []int16) (lo, hi, viaMath, viaIf float64, single float32, least int16) {
	lo, hi, viaMath, viaIf, least = math.Inf(1), math.Inf(-1), -1, 0.125, 100
	for i := range par.N(len(x)) {
		lo, hi = min(lo, x[i]), max(x[i], hi)
		viaMath = math.Max(viaMath, x[i])
		if d := math.Abs(x[i]); d > viaIf {
			viaIf = d
		}
		single = min(single, y[i])
		least = smaller(least, k[i])
	}
	return
}

func smaller[T int16 | int](a, b T) T {
	if a < b {
		return a
	}
	return b
}

//sinter:compile
func negativeZeros(n int) float64 {
	s := math.Copysign(0, -1)
	z := s
	for range par.N(n) {
		s += z
	}
	return s
}

//sinter:compile
func logical(x []float64) (all, some, both, flag, guarded bool) {
	all, both = true, true
	for i := range par.N(len(x)) {
		all = all && x[i] < 4
		some = some || x[i] == 4
		both = both && x[i] > -4 && x[i] != 3.75
		if x[i] == -4 {
			flag = true
		}
		if !guarded && x[i] == 3.5 {
			guarded = true
		}
	}
	return
}

//sinter:compile
func positions(x []float64, skip []bool) (first, last, found int, least, most float64) {
	first, last, found, least, most = -1, -1, -1, math.Inf(1), math.Inf(-1)
	for i := range par.N(len(x)) {
		if !skip[i] && x[i] < least {
			least, first = x[i], i
		}
		if v := x[i]; most <= v {
			last = i
			most = v
		}
		if x[i] == 2 {
			found = i
		}
	}
	return
}

//sinter:compile
func positionInGrid(a [][]int32) (best int32, row, column int) {
	best = math.MinInt32
	for i := range par.N(len(a)) {
		for j := range par.N(len(a[0])) {
			if a[i][j] > best {
				best, row, column = a[i][j], i, j
			}
		}
	}
	return
}

//sinter:compile
func positionFromPlainLoop(a [][]float64) (best float64, row, column int) {
	for i := range par.N(len(a)) {
		for j, v := range a[i] {
			if v > best {
				best, row, column = v, i, j
			}
		}
	}
	return
}

type summary struct {
	sum, least float64
	at, count  int
	moment     [3]float64
	z          complex128
}

func (s *summary) add(i int, v float64) {
	s.sum += v
	s.count++
	s.z += complex(v, -v)
	if v < s.least {
		s.least, s.at = v, i
	}
	for d := range s.moment {
		s.moment[d] += v * float64(d)
	}
}

//sinter:compile
func intoLocalStruct(x []float64) (s summary) {
	for i := range par.N(len(x)) {
		s.add(i, x[i])
	}
	return s
}

//sinter:compile
func intoPointer(s *summary, x []float64) {
	for i := range par.N(len(x)) {
		s.add(i, x[i])
	}
}

//sinter:compile
func intoElement(total, x []float64) {
	for i := range par.N(len(x)) {
		total[0] += x[i]
	}
}

//sinter:compile
func histogram(bins []uint8, x []float64) ([16]int, [16]uint8, [16]int16, [16]float32, [16]float64) {
	var counts [16]int
	var bytes [16]uint8
	var most [16]int16
	var singles [16]float32
	var doubles [16]float64
	for i := range par.N(len(bins)) {
		k := bins[i] & 15
		counts[k]++
		bytes[k] += 3
		if v := int16(4 * x[i]); v > most[k] {
			most[k] = v
		}
		singles[k] = singles[k] + float32(x[i])
		doubles[k] -= x[i]
	}
	return counts, bytes, most, singles, doubles
}

//sinter:compile
func assemble(force, x []float64) {
	for e := range par.N(len(x) - 1) {
		f := x[e+1] - x[e]
		force[e] += f
		force[e+1] -= f
	}
}

//sinter:compile
func bestPerBin(best []float64, at []int, bins []uint8, x []float64) {
	for i := range par.N(len(x)) {
		if k := int(bins[i]) % len(best); x[i] > best[k] {
			best[k], at[k] = x[i], i
		}
	}
}

//sinter:compile
func stridedUpdate(y, x []float64, stride, width int) {
	for i := range par.N(len(x) / 8) {
		for k := range width {
			y[i*stride+k] += x[i+k]
		}
	}
}

//sinter:compile
func rowAndColumnSums(rows, columns []float64, a [][]float64) {
	for i := range par.N(len(a)) {
		for j := range par.N(len(a[i])) {
			rows[i] += a[i][j]
			columns[j] += a[i][j]
		}
	}
}

//sinter:compile
func longRange(lo, hi int64) (count int64, xor int64) {
	for i := range par.Range(lo, hi) {
		count++
		xor ^= i
	}
	return count, xor
}

//sinter:compile
func narrowRanges(a, b int8, c, d uint64, e uint32) (s int, t uint64) {
	for i := range par.Range(a, b) {
		s += int(i * 3)
	}
	for i := range par.Range(c, c+d%50) {
		t += i
	}
	for i := range par.N(e % 100) {
		t ^= uint64(i - 7)
	}
	return s, t
}

//sinter:compile
func sumOf(x []float64) float64 { return dot(x, x) }
