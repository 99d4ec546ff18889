package plans

import (
	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func timeSteps(u, next [][][]float64, n, steps int) { // want: 1 | are tiled in time | checked once | run together | cut into blocks where | !stay in the loop
	for range steps {
		for i := range par.Range(1, n-1) {
			for j := range par.Range(1, n-1) {
				for k := range par.N(n) {
					next[i][j][k] = u[i-1][j][k] + u[i][j][k] + u[i+1][j][k] + u[i][j+1][k]
				}
			}
		}
		u, next = next, u
	}
}

//sinter:compile
func stepsUntilSmall(u, next []float64) { // want: 1 | not tiled in time: the loop at | it has a reduction
	for change := 1.0; change > 1e-6; u, next = next, u {
		change = 0
		for i := range par.Range(1, len(u)-1) {
			next[i] = (u[i-1] + u[i+1]) / 2
			change = max(change, next[i]-u[i])
		}
	}
}

//sinter:compile
func wallsAndWrapAround(out, u [][]float64, n, m int) { // want: 1 | peeled off | !one lane at a time | !in the loop
	for i := range par.N(n) {
		for j := range par.N(m) {
			if i == 0 || i == n-1 || j == 0 {
				out[i][j] = 0
			} else {
				out[i][j] = u[i-1][j-1] + u[i+1][(j+1)%m]
			}
		}
	}
}

//sinter:compile
func aDiagonalIsNoBoundary(a []float64, n int) { // want: 1 | !peeled | !run together | !moved
	for i := range par.N(n) {
		for j := range par.N(n) {
			if i != j {
				a[i*n+j] *= 2
			}
		}
	}
}

//sinter:compile
func columnsOutermost(a [][]float32, n, m int) { // want: 1 | moved innermost | !one lane at a time
	for j := range par.N(m) {
		for i := range par.N(n) {
			a[i][j]++
		}
	}
}

//sinter:compile
func runningSumsDown(a [][]float64, n, m int) { // want: 1 | moved outside the lanes
	for j := range par.N(m) {
		for i := 1; i < n; i++ {
			a[i][j] += a[i-1][j]
		}
	}
}

//sinter:compile
func cellsByDivision(a []int, n, m int) { // want: 1 | row by row
	for p := range par.N(n * m) {
		a[p] = p/m - p%m
	}
}

//sinter:compile
func productByRows(c, a, b [][]float64, n int) { // want: 1 | stays in a register | dense panels | 6 iterations
	for i := range par.N(n) {
		for k := range n {
			for j := range n {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

//sinter:compile
func divergentRows(counts [][]int32, n int) { // want: 1 | !run together
	for i := range par.N(n) {
		for j := range par.N(n) {
			x, steps := float64(j)*0.01-2, 0
			for c := x; steps < 100 && x*x <= 4; steps++ {
				x = x*x + c
			}
			counts[i][j] = int32(steps)
		}
	}
}

//sinter:compile
func symmetricWeights(out, w [][]float64, n, m int) { // want: 1 | mirrored iterations
	for k := range par.N(n) {
		for j := range par.N(m) {
			out[k][j] /= w[min(k, n-1-k)][j]
		}
	}
}

//sinter:compile
func reversedRowsShareNothing(out, u [][]float64, n, m int) { // want: 1 | !mirrored
	for k := range par.N(n) {
		for j := range par.N(m) {
			out[k][j] = u[n-1-k][j]
		}
	}
}

//sinter:compile
func interpolation(out, table, v []float64) { // want: 1 | finds and checks the positions
	for i := range par.N(len(out)) {
		x := float64(i) - v[i]*(1+0.5*(v[i]*v[i]-1)/(2+v[i]*v[i]))
		out[i] = table[int(x)] * (x - float64(int(x)))
	}
}

//sinter:compile
func rowsOfATeam(out, u [][][]float64, n, m int) { // want: 1 | keeps only the rows that it still needs
	for p := range par.N(len(u)) {
		flux := sinter.Make2[float64](n, m)
		for i := range par.N(n) {
			for j := range par.N(m) {
				flux[i][j] = u[p][i][j] * u[p][i][j]
			}
		}
		for i := range par.N(n - 1) {
			for j := range par.N(m) {
				out[p][i][j] = flux[i+1][j] - flux[i][j]
			}
		}
	}
}

//sinter:compile
func steadyCoefficients(out, u [][][]float64, density [][]float64, n, m, depth int) { // want: 1 | kept in a table
	for k := range par.N(n) {
		for j := range par.N(m) {
			for i := range par.N(depth - 1) {
				out[k][j][i] = 2 / (density[j][i] + density[j][i+1]) * u[k][j][i]
			}
		}
	}
}

//sinter:compile
func nothingToTabulate(out, u [][][]float64, weight [][]float64, n, m, depth int) { // want: 1 | !kept in a table
	for k := range par.N(n) {
		for j := range par.N(m) {
			for i := range par.N(depth) {
				out[k][j][i] = weight[j][i] * u[k][j][i]
			}
		}
	}
}
