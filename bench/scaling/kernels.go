package main

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// heat makes its own grids. Its result is the same in any order, and the peer's too.
//
//sinter:compile
func heat(n, steps int) (sum uint64) {
	u, v := make([]float64, n*n), make([]float64, n*n)
	for i := range par.N(n) {
		for j := range par.N(n) {
			u[i*n+j] = float64((i*7 + j*13) & 1023)
		}
	}
	for range steps {
		for i := range par.Range(1, n-1) {
			for j := range par.Range(1, n-1) {
				at := i*n + j
				v[at] = (u[at-n] + u[at+n] + u[at-1] + u[at+1]) * 0.25
			}
		}
		u, v = v, u
	}
	for i := range par.N(n) {
		for j := range par.N(n) {
			sum += math.Float64bits(u[i*n+j])
		}
	}
	return sum
}

// orbits is bound by arithmetic, and returns an array to every rank.
//
//sinter:compile
func orbits(ends []float64, turns int) {
	for i := range par.N(len(ends)) {
		x, y := float64(i)/float64(len(ends)), 0.0
		for range turns {
			x, y = 1-1.4*x*x/(1+x*x)+y, 0.3*x
		}
		ends[i] = x
	}
}
