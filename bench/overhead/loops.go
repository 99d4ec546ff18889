// Package overhead measures what recording a profile costs.
package overhead

import "github.com/sinter-go/sinter/par"

//sinter:compile
func iterate(x []float64, steps int) {
	for range steps {
		for i := range par.N(len(x)) {
			x[i] = 1 / (1 + x[i])
		}
	}
}

//sinter:compile
func smooth(u, v [][]float64, steps int) {
	for range steps {
		for i := range par.Range(1, len(u)-1) {
			for j := range par.Range(1, len(u[0])-1) {
				v[i][j] = 0.25 * (u[i-1][j] + u[i+1][j] + u[i][j-1] + u[i][j+1])
			}
		}
		u, v = v, u
	}
}
