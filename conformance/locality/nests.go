package locality

import (
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func walls(out, u [][]float64) {
	n, m := len(u), len(u[0])
	for i := range par.N(n) {
		for j := range par.N(m) {
			if i == 0 || i == n-1 || j == 0 || j == m-1 {
				out[i][j] = u[i][j]
			} else {
				out[i][j] = u[i-1][j] - u[i+1][j] + u[i][j-1]*u[i][j+1]
			}
		}
	}
}

//sinter:compile
func convolve(out, x, weights []float32, shift, mask int) (first int) {
	n, r, least := len(x), len(weights)/2, float32(0)
	for i := range par.N(n) {
		sum := x[(i+shift)&mask]
		for d := -r; d <= r; d++ {
			sum += weights[d+r] * x[min(max(i+d, 0), n-1)]
		}
		if out[i] = sum; sum < least {
			least, first = sum, i
		}
	}
	return first
}

//sinter:compile
func columnsFirst(out, u [][]int16, n, m int) {
	for j := range par.N(m) {
		for i := range par.N(n) {
			out[i][j] = u[i][j] + int16(i-2*j)
		}
	}
}

//sinter:compile
func transpose(t, a []float64, n, m int) {
	for i := range par.N(n) {
		for j := range par.N(m) {
			t[j*n+i] = a[i*m+j]
		}
	}
}

//sinter:compile
func productBySums(c, a, b [][]float64) {
	for i := range par.N(len(c)) {
		for j := range par.N(len(b)) {
			sum := 0.0
			for k := range len(b[0]) {
				sum += a[i][k] * b[j][k]
			}
			c[i][j] = sum
		}
	}
}

//sinter:compile
func productByRows(c, a, b []float32, n int) {
	for i := range par.N(n) {
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

//sinter:compile
func productInPlace(c, a, b [][]int, n int) {
	for i := range par.N(n) {
		for j := range par.N(n) {
			for k := range n {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

// solve runs a recurrence down each column and then along each row, forwards and back.
//
//sinter:compile
func solve(c [][]float64, pivots []float64) {
	n, m := len(c), len(c[0])
	for j := range par.N(m) {
		c[0][j] *= 0.5
		for i := 1; i < n; i++ {
			c[i][j] = (c[i][j] - c[i-1][j]) * pivots[i]
		}
		for i := n - 2; i >= 0; i-- {
			c[i][j] -= pivots[i] * c[i+1][j]
		}
	}
	for i := range par.N(n) {
		row := c[i]
		for j := 1; j < m; j++ {
			row[j] = row[j] - 0.25*row[j-1]
		}
		for j := m - 3; j >= 0; j-- {
			row[j] += row[j+1] - 0.5*row[j+2]
		}
	}
}

//sinter:compile
func rowSums(y, a []float32, m int) {
	for i := range par.N(len(y)) {
		var sum float32
		for j := 1; j <= m-1; j++ {
			sum += a[i*m+j] * a[i*m+j-1]
		}
		y[i] = sum
	}
}

//sinter:compile
func cells(out, u []int32, n, m, depth int) (total int32) {
	for p := range par.N(n * m * depth) {
		i, rest := p/(m*depth), p%(m*depth)
		j := rest / depth
		k := rest - j*depth
		if out[p] = int32(100*i + j); k > 0 && j < m-1 {
			out[p] += u[p-1] - u[p+depth]
		}
		total += out[p] * int32(k)
	}
	return total
}

//sinter:compile
func resample(out, table, speed []float64, dt float64) {
	last := float64(len(table) - 2)
	for i := range par.N(len(out)) {
		v := speed[i]
		x := min(max(float64(i)-dt*v*(1+0.5*dt*(v*v-1)/(2+v*v)), 0), last+dt)
		cell := int(math.Floor(x))
		out[i] = table[cell] + (x-float64(cell))*(table[cell+1]-table[cell])
	}
}

//sinter:compile
func triangle(out, rows [][]int32) {
	for i := range par.N(len(rows)) {
		for j := range par.N(i) {
			out[i][j] = rows[i][j] + rows[i-1][j/2]
		}
	}
}

// Positions beyond 32 bits are in range here.
//
//sinter:compile
func lookUp(out []float32, table [][]float32, at []float32, scale float32) {
	n, m := len(table), len(table[0])
	for p := range par.N(len(out)) {
		v := at[p]
		x, y := scale*v*(1+v*v)/(2+v*v*v*v), max(v/(1+v*v)*7+float32(p), 0)
		i, j := (int(x)%n+n)%n, min(int(y), m-1)
		out[p] = (x-float32(int(x)))*table[i][j] + (y-float32(j))*table[(i+1)%n][j]
	}
}

//sinter:compile
func symmetric(out, weights [][]float64, ghosts int) {
	n, m := len(out), len(out[0])
	for k := range par.Range(ghosts, n-ghosts) {
		for j := range par.N(m) {
			out[k][j] += float64(k) / weights[min(k, n-1-k)][j]
		}
	}
}

//sinter:compile
func symmetricOnARing(out, weights [][]float64) {
	n, m := len(out), len(out[0])
	for k := range par.N(n) {
		near := k
		if k > n/2 {
			near = n - k
		}
		for j := range par.N(m) {
			out[k][j] += float64(k) / weights[near][j]
		}
	}
}

// The first row and column of each team's array stay zero.
//
//sinter:compile
func slopes(out, u [][][]int32, n, m int) {
	for p := range par.N(len(u)) {
		squares := sinter.Make2[int32](n, m)
		for i := range par.Range(1, n) {
			for j := range par.Range(1, m) {
				squares[i][j] = u[p][i][j] * u[p][i][j]
			}
		}
		for i := range par.Range(2, n-1) {
			for j := range par.N(m) {
				out[p][i][j] = squares[i+1][j] - squares[i-2][(j+1)%m]
			}
		}
	}
}

// The ends of these rows overlap their neighbours, but must not be updated twice.
//
//sinter:compile
func inPlace(u [][]float32, count [][]uint8, from int) (largest float32) {
	for i := range par.N(len(u)) {
		for j := range par.Range(from, len(u[0])) {
			u[i][j] = 2*u[i][j] + max(float32(j)-3, 0)
			count[i][j]++
		}
	}
	for j := range par.N(len(u[0])) {
		largest = max(largest, u[0][j])
	}
	return largest
}

//sinter:compile
func farIndices(out []float64, narrow []float32, first int) {
	for i := range par.Range(first, first+len(out)) {
		out[i-first], narrow[i-first] = float64(i+1), float32(i)
	}
}

// The factors of a row go in a table, a strip at a time.
//
//sinter:compile
func steadyMedium(out [][]float64, density []float64, speed []float32, from int) {
	for k := range par.N(len(out)) {
		for i := range par.Range(from, len(out[0])-1) {
			out[k][i] = 2/(density[i]+density[i+1])*out[k][i] + float64(float32(k)*(1/speed[i]))
		}
	}
}

// The remainder differs from lane to lane, though not in the loops inside them.
//
//sinter:compile
func remainderPerLane(out, in []int32, rounds int) {
	for i := range par.N(len(out)) {
		for range rounds {
			for k := range rounds {
				out[i] += in[i] * int32(i%3+k)
			}
		}
	}
}
