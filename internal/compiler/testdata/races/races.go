package races

import (
	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func recurrence(x []float64) {
	for i := range par.Range(1, len(x)) {
		x[i] = x[i-1] // refused: writes the element that another uses at races.go:10
	}
}

//sinter:compile
func rowRecurrence(a [][]float64, m int) {
	for i := range par.Range(1, len(a)) {
		for j := range m {
			a[i][j] = a[i-1][j] // refused: writes the element that another uses
		}
	}
}

//sinter:compile
func overwritten(x []float64) (last float64) {
	for i := range par.N(len(x)) {
		last = x[i] // refused: every iteration overwrites last
	}
	return last
}

//sinter:compile
func runningTotal(x []float64) {
	s := 0.0
	for i := range par.N(len(x)) {
		s += x[i]
		x[i] = s // refused: s is read while it is being reduced | par.Scan
	}
}

//sinter:compile
func sharedScratch(x []float64) {
	var t float64
	for i := range par.N(len(x)) {
		t = 2 * x[i] // refused: t is declared outside the loop
		x[i] = t
	}
}

//sinter:compile
func notAReduction(x []float64) (s float64) {
	for i := range par.N(len(x)) {
		s = s/2 + x[i] // refused: both assigned and read
	}
	return s
}

//sinter:compile
func twoOperators(x []float64) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i]
		s *= x[i] // refused: two different ways
	}
	return s
}

//sinter:compile
func oneElement(out, x []float64) {
	for i := range par.N(len(x)) {
		out[0] = x[i] // refused: every iteration writes this element
	}
}

//sinter:compile
func sharedRow(row []float64, a [][]float64) {
	for i := range par.N(len(a)) {
		for j := range row {
			row[j] = a[i][j] // refused: every iteration writes this element
		}
	}
}

//sinter:compile
func sharedGenerator(x []float64) {
	r := par.NewRand(1, 2)
	for i := range par.N(len(x)) {
		x[i] = r.Float64() // refused: r is read while it is being reduced
	}
}

//sinter:compile
func innerRecurrence(a [][]float64) {
	for i := range par.N(len(a)) {
		for j := range par.Range(1, len(a[i])) {
			a[i][j] += a[i][j-1] // refused: writes the element that another uses
		}
	}
}

//sinter:compile
func divideByFirst(x []float64) {
	for i := range par.N(len(x)) {
		x[i] /= x[0] // refused: the first iteration writes the element that all read
	}
}

//sinter:compile
func records(x []float64) (best float64, broken int) {
	r := par.NewRand(1, 2)
	for i := range par.N(len(x)) {
		if x[i] > best {
			best = x[i]
			broken++ // refused: each time that a better value is found
		}
		x[i] = r.Float64() // refused: par.NewRand(seed, uint64(i))
	}
	return best, broken
}
