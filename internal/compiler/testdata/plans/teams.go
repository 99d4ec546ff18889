package plans

import (
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

// One barrier follows the clearing of the scratchpad, one its filling, and one frees it for the team's next row.
//
//sinter:compile
func mirrorRows(a [][]float64) { // want: 1 | 1 array in scratchpad and 3 barriers
	for t := range par.N(len(a)) {
		var s [64]float64
		for j := range par.N(64) {
			s[j] = a[t][j]
		}
		for j := range par.N(64) {
			a[t][j] = s[63-j]
		}
	}
}

// The sum keeps the loops apart, and its own barriers order them.
//
//sinter:compile
func normaliseRows(a [][]float64, m int) { // want: 1 | 0 arrays in scratchpad and 0 barriers
	for t := range par.N(len(a)) {
		sum := 0.0
		for j := range par.N(m) {
			a[t][j] *= 2
			sum += a[t][j]
		}
		for j := range par.N(m) {
			a[t][j] /= sum
		}
	}
}

// Each thread meets only its own elements, however often the loop comes round.
//
//sinter:compile
func repeatInPlace(a []float64, rows, steps int) { // want: 1 | a team shares | 0 barriers
	for t := range par.N(rows) {
		for step := range steps {
			for j := range par.N(100) {
				a[100*t+j] += float64(step)
			}
		}
	}
}

//sinter:compile
func repeatShifted(a [][]float64, steps int) { // want: 1 | a team shares | 1 barrier
	for t := range par.N(len(a)) {
		for step := range steps {
			for j := range par.N(50) {
				a[t][j+step] += 1
			}
		}
	}
}

//sinter:compile
func fusedInTeam(a, b [][]float64, m int) { // want: 1 | (2 loops fused) | 1 array in scratchpad
	for t := range par.N(len(a)) {
		s := sinter.Make2[float64](2, m)
		for j := range par.N(m) {
			s[0][j] = a[t][j]
		}
		for j := range par.N(m) {
			b[t][j] = s[0][j] + s[1][m-1-j]
		}
	}
}

//sinter:compile
func countBins(h []int32, k []int) { // want: 1 | is atomic | private copies
	for i := range par.N(len(k)) {
		h[k[i]]++
	}
}

//sinter:compile
func butterfly(x []float64, h int) { // want: 1 | !atomic | !in order | !on the host
	for t := range par.N(len(x) / 2) {
		i := t/h*2*h + t%h
		a, b := x[i], x[i+h]
		x[i], x[i+h] = a+b, a-b
	}
}

//sinter:compile
func bessel(x []float64) { // want: 1 | !on the host
	for i := range par.N(len(x)) {
		x[i] = math.J0(x[i])
	}
}
