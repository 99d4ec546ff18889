package conformance

import (
	"github.com/sinter-go/sinter"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func jacobi(u, next [][]float64) (change float64) {
	for range 3 {
		for i := range par.Range(1, len(u)-1) {
			for j := range par.Range(1, len(u[0])-1) {
				next[i][j] = (u[i-1][j] + u[i+1][j] + u[i][j-1] + u[i][j+1]) / 4
			}
		}
		for i := range par.Range(1, len(u)-1) {
			for j := range par.Range(1, len(u[0])-1) {
				change = max(change, next[i][j]-u[i][j])
			}
		}
		u, next = next, u
	}
	return change
}

//sinter:compile
func flatGrid(a, b []float64, n int) float64 {
	rows, columns := n/13, 13
	t := make([]float64, rows*columns)
	for i := range par.N(rows) {
		for j := range par.N(columns) {
			t[i*columns+j] = 2 * a[j*rows+i]
		}
	}
	s := 0.0
	for i := range par.N(rows) {
		for j := range par.N(columns) {
			b[i*columns+j] += t[i*columns+j]
			s += t[i*columns+j]
		}
	}
	return s
}

//sinter:compile
func fiveDimensions(n int) ([][][][][]int32, int32) {
	a, total := sinter.Make5[int32](n%3, 2, n%4+1, 3, n%23), int32(0)
	for i := range par.N(n % 3) {
		for j := range par.N(len(a[0])) {
			for k := range par.N(n%4 + 1) {
				for l := range par.N(len(a[0][0][0])) {
					for m := range par.N(n % 23) {
						a[i][j][k][l][m] = int32(i + 2*j + 3*k + 5*l + 7*m)
						total += a[i][j][k][l][m]
					}
				}
			}
		}
	}
	return a, total
}

//sinter:compile
func raggedRows(a, b [][]float64) {
	for i := range par.N(len(a)) {
		row := a[i]
		for j := range par.N(len(row)) {
			row[j] += b[i][j] + float64(j)
		}
	}
}

//sinter:compile
func plainInnerLoops(c, a, b [][]float64) {
	for i := range par.N(len(c)) {
		for k := range min(len(b), len(a[i])) {
			for j := 0; j < len(c[i]); j++ {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
		for j := 1; j < len(c[i]); j++ {
			c[i][j] += c[i][j-1]
		}
	}
}

//sinter:compile
func teams(a [][]float64, norms []float64) {
	for i := range par.N(len(a)) {
		m := len(a[i])
		scratch := make([]float64, m)
		sum, most := 0.0, 0.0
		for j := range par.N(m) {
			scratch[j] = 2 * a[i][j]
			sum += scratch[j]
		}
		for j := range par.N(m) {
			most = max(most, scratch[j])
		}
		for j := range par.N(m) {
			a[i][j] = scratch[m-1-j] - sum
		}
		norms[i] = most
	}
}

//sinter:compile
func tiles(y, x []float64) {
	const tile = 24
	for t := range par.N((len(x) + tile - 1) / tile) {
		for i := t * tile; i < min((t+1)*tile, len(x)); i++ {
			y[i] += x[i]
		}
	}
}

//sinter:compile
func eliminate(a [][]float64) {
	for k := range min(len(a), 3) {
		pivot := a[k]
		for i := range par.N(len(a)) {
			if i == k {
				continue
			}
			f := a[i][0]
			for j := range pivot {
				a[i][j] -= f * pivot[j]
			}
		}
	}
}

//sinter:compile
func redBlack(u []float64, n int) {
	for colour := range 2 {
		for i := range par.Range(1, n-1) {
			if i%2 == colour {
				u[i] = (u[i-1] + u[i+1]) / 2
			}
		}
	}
}

type cell struct{ fields [2][]float64 }

//sinter:compile
func slicesInStructs(cells []cell) {
	for i := range par.N(len(cells)) {
		c := &cells[i]
		for j := range par.Range(1, len(c.fields[0])) {
			c.fields[i%2][j] = c.fields[1-i%2][j-1]
		}
	}
}

// rearranged makes two rows one between launches, in each way that it can.
//
//sinter:compile
func rearranged(a [][]float64, way int) {
	for step := range 3 {
		for i := range par.Range(1, len(a)) {
			for j := range par.Range(1, len(a[i])) {
				a[i][j] = a[i][j]/2 + a[i][0] + float64(i)
			}
		}
		switch last := len(a) - 1; {
		case step != 1 || last < 2:
		case way == 0:
			a[last] = a[1]
		case way == 1:
			copy(a[last:], a[1:2])
		default:
			for i := range par.Range(2, len(a)) {
				a[i] = a[1]
			}
		}
	}
}

// scaledByFirst reads an element before the inner loop overwrites it, so its rows must not be cut.
//
//sinter:compile
func scaledByFirst(a [][]float64, m int) {
	for i := range par.N(len(a)) {
		first := a[i][0]
		for j := range par.N(m) {
			a[i][j] -= first
		}
	}
}

// gridsThatOutlive makes grids of which some part is still in use when the next is made, each in its own way.
//
//sinter:compile
func gridsThatOutlive(n int, kept [][]int) (last []int, swapped [][]int, sum int) {
	previous := sinter.Make2[int](2, n)
	swapped = sinter.Make2[int](2, n)
	for step := range 3 {
		returned, stored, carried, dead := sinter.Make2[int](2, n), sinter.Make3[int](1, 2, n), sinter.Make2[int](2, n), sinter.Make2[int](2, n)
		for j := range par.N(n) {
			dead[1][j] += j + step
			returned[1][j], stored[0][1][j], carried[0][j] = dead[1][j], 2*j+step, j+previous[0][n-1-j]
		}
		dead[0], swapped[step%2] = swapped[step%2], dead[1]
		if step == 0 {
			last = returned[1]
		}
		kept[step], previous = stored[0][1], carried
	}
	for j := range par.N(n) {
		sum += previous[0][j]
	}
	return last, swapped, sum
}
