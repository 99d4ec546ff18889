package residency

import (
	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func Fill(x []float64, value float64) {
	for i := range par.N(len(x)) {
		x[i] = value
	}
}

//sinter:compile
func fillGrid(grid [][]float64, columns int) {
	for i := range par.N(len(grid)) {
		for j := range par.N(columns) {
			grid[i][j] = float64(i - j)
		}
	}
}

//sinter:compile
func fillRows(rows [][]float64, lo, hi int) {
	for i := range par.Range(lo, hi) {
		for j := range par.N(len(rows[i])) {
			rows[i][j] = float64(i - j)
		}
	}
}

//sinter:compile
func addTo(y, x []float64, lo, hi int) {
	for i := range par.Range(lo, hi) {
		y[i] += x[i]
	}
}

//sinter:compile
func increment(x []float64) {
	for i := range par.N(len(x)) {
		x[i]++
	}
}

//sinter:compile
func total(x []float64) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i]
	}
	return s
}

//sinter:compile
func addRowNumbers(rows [][]float64) {
	for i := range par.N(len(rows)) {
		for j := range par.N(len(rows[i])) {
			rows[i][j] += float64(i)
		}
	}
}

// onlyTemporaries has plain loops, so that its array cannot be fused away.
//
//sinter:compile
func onlyTemporaries(n, steps int) (s float64) {
	for range steps {
		t := make([]float64, n)
		for range steps {
			increment(t)
		}
		s += total(t)
	}
	return s
}

func step(u []float64) []float64 {
	next := make([]float64, len(u))
	for i := range par.N(len(u)) {
		next[i] = u[i] + 1
	}
	return next
}

//sinter:compile
func Evolve(u []float64, steps int) []float64 {
	for range steps {
		u = step(u)
	}
	return u
}

// smoothedTwice swaps its argument with a temporary grid.
//
//sinter:compile
func smoothedTwice(u [][]float64, columns int) {
	next := sinter.Make2[float64](len(u), columns)
	for range 2 {
		for i := range par.N(len(u)) {
			for j := range par.N(columns) {
				next[i][j] += u[len(u)-1-i][j]
			}
		}
		u, next = next, u
	}
}
