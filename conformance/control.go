package conformance

import (
	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func mandelbrot(counts []int32, re, im []float64) {
	for i := range par.N(len(counts)) {
		x, y := 0.0, 0.0
		var n int32
		for ; n < 40 && float64(x*x)+float64(y*y) <= 4; n++ {
			x, y = float64(x*x)-float64(y*y)+re[i]/4, float64(2*x*y)+im[i]/4
		}
		counts[i] = n
	}
}

func classify(k int) (int, bool) {
	switch r := k % 7; {
	case r < -3:
		return -1, false
	case r == 0, r == 1:
		k += 100
		fallthrough
	case r == 2:
		if k > 105 {
			break
		}
		k *= 2
	default:
		return k, true
	}
	return k + 1, k%2 == 0
}

//sinter:compile
func switches(out, k []int) {
	for i := range par.N(len(k)) {
		v, ok := classify(k[i])
		if !ok && v < 0 {
			continue
		}
		switch v & 3 {
		default:
			out[i] = v
		case 1:
			continue
		case 2:
			out[i]--
		}
		out[i] *= 3
	}
}

//sinter:compile
func labels(out, k []int, limit int) {
rows:
	for i := range par.N(len(k)) {
		total := 0
	search:
		for a := 0; a < 6+k[i]%4; a++ {
			for b := k[i]; b >= -5; b -= 2 {
				switch {
				case a*b == 12:
					continue rows
				case a+b == 9:
					continue search
				case total > 60:
					break search
				case a == limit%5:
					continue
				}
				total += a + b
			}
			total++
		}
		out[i] = total
	}
}

//sinter:compile
func uniformExits(out, x []float64, limit int) {
	for i := range par.N(len(x)) {
		s := 0.0
		for j := range x[:min(len(x), 40)] {
			if x[j] > 3.5 || j > limit/2 {
				break
			}
			if x[i] > x[j] {
				s += x[j]
			}
		}
		out[i] = s
	}
}

//sinter:compile
func triangle(out, x []float64) {
	for i := range par.N(min(len(x), 200)) {
		s := 0.0
		for j := i + 1; j <= min(len(x), 200)-1; j++ {
			d := x[j] - x[i]
			s += d / (1 + float64(d*d))
		}
		for j := 0; j < i; j++ {
			s -= x[j]
		}
		out[i] = s
	}
}

type sparse struct {
	start, column []int32
	value         []float64
}

//sinter:compile
func (a sparse) multiply(y, x []float64) float64 {
	for i := range par.N(len(y)) {
		s := 0.0
		for k := a.start[i]; k < a.start[i+1]; k++ {
			s += a.value[k] * x[a.column[k]]
		}
		y[i] = s
	}
	return dot(x, y)
}

//sinter:compile
func (a sparse) scaleRows(by []float64) {
	for i := range par.N(len(by)) {
		if by[i] == 0 {
			continue
		}
		for k, v := range a.value[a.start[i]:a.start[i+1]] {
			a.value[int(a.start[i])+k] = v * by[i]
		}
	}
}

//sinter:compile
func binarySearch(out []int, keys []float64) {
	for i := range par.N(len(keys)) {
		lo, hi := 0, len(keys)
		for lo < hi {
			if mid := int(uint(lo+hi) >> 1); keys[mid] < keys[i] {
				lo = mid + 1
			} else {
				hi = mid
			}
		}
		out[i] = lo
	}
}

//sinter:compile
func idleLanes(out, k, short []int, never *int) {
	for i := range par.N(len(k)) {
		if k[i] != 0 && 100/k[i] > 7 {
			out[i] = 1
		}
		if j := k[i]; j >= 0 && j < len(short) {
			out[i] += short[j]
		}
		if i < len(short) {
			out[i] += short[i]
		}
		if i > 0 {
			out[i] += k[i-1]
		}
		if k[i] > 1000 {
			out[i] = *never + short[1<<30]
			panic("unreachable")
		}
		for range k[i] - 1000 {
			out[i] /= len(short) - len(short[:])
		}
	}
}

//sinter:compile
func wrappingCounter(out []int, start []int8) {
	for i := range par.N(len(out)) {
		for c := start[i] + 100; c != 7; c += 3 {
			out[i] += int(c)
		}
	}
}

//sinter:compile
func scatter(out, x []float64, order []int) {
	for i := range par.N(len(x)) {
		out[order[i]] = x[i] + x[len(x)-1-i]
	}
}

// iterate has its column indices checked ahead of the loop, unless it rewrites them.
//
//sinter:compile
func (a sparse) iterate(y, x []float64, steps int) (s float64) {
	for range steps {
		s += a.multiply(y, x)
	}
	for range steps {
		s += a.multiply(y, x)
		for k := range par.N(len(a.column)) {
			a.column[k] = max(2*a.column[k]-int32(len(x)), 0)
		}
	}
	return s
}
