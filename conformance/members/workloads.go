package members

import (
	"math"
	"math/bits"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

func noise(i int) float64 { return float64(i*2654435761>>7&1023) / 64 }

// fill leaves each member with a block of x, as any loop over all of it does.
//
//sinter:compile
func fill(x []float64, seed int) {
	for i := range par.N(len(x)) {
		x[i] = noise(i + seed)
	}
}

//sinter:compile
func fillRows(a [][]float64, seed int) {
	for i := range par.N(len(a)) {
		for j := range par.N(len(a[0])) {
			a[i][j] = noise(i*len(a[0]) + j + seed)
		}
	}
}

//sinter:compile
func saxpy(y, x []float64, a float64) {
	for i := range par.N(len(y)) {
		y[i] += a * x[i]
	}
}

//sinter:compile
func dot(x, y []float64) (sum float64) {
	for i := range par.N(len(x)) {
		sum += x[i] * y[i]
	}
	return sum
}

// convolve has as many weights in each direction, and leaves the border alone.
//
//sinter:compile
func convolve(out, in, weights [][]float64) {
	r := len(weights) / 2
	for i := range par.Range(r, len(in)-r) {
		for j := range par.Range(r, len(in[0])-r) {
			sum := 0.0
			for p := range 2*r + 1 {
				for q := range 2*r + 1 {
					sum += weights[p][q] * in[i+p-r][j+q-r]
				}
			}
			out[i][j] = sum
		}
	}
}

//sinter:compile
func multiply(c, a, b []float64, n int) {
	for i := range par.N(n) {
		for j := range par.N(n) {
			sum := 0.0
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

//sinter:compile
func apply(y []float64, a [][]float64, x []float64) {
	for i := range par.N(len(y)) {
		sum := 0.0
		for j := range x {
			sum += a[i][j] * x[j]
		}
		y[i] = sum
	}
}

// transposeAndScale goes on by rows, so that the result must end up that way.
//
//sinter:compile
func transposeAndScale(out, in [][]float64) {
	for i := range par.N(len(out)) {
		for j := range par.N(len(in)) {
			out[i][j] = in[j][i]
		}
	}
	for i := range par.N(len(out)) {
		for j := 1; j < len(in); j++ {
			out[i][j] += out[i][j-1]
		}
	}
}

// fft takes a power of two of points to their transform, in the order of reversed bits.
//
//sinter:compile
func fft(re, im []float64) {
	for shift := bits.Len(uint(len(re))) - 2; shift >= 0; shift-- {
		half := 1 << shift
		for pair := range par.N(len(re) / 2) {
			j := pair & (half - 1)
			p := pair>>shift<<(shift+1) + j
			q := p + half
			sin, cos := math.Sincos(-math.Pi * float64(j) / float64(half))
			x, y := re[p]-re[q], im[p]-im[q]
			re[p], im[p], re[q], im[q] = re[p]+re[q], im[p]+im[q], x*cos-y*sin, x*sin+y*cos
		}
	}
}

//sinter:compile
func sortKeys(keys []float64) { par.Sort(keys) }

type csr struct {
	starts, columns []int32
	values          []float64
}

// banded has entries up to width from the diagonal.
func banded(n, width int) (a csr) {
	for i := range n {
		a.starts = append(a.starts, int32(len(a.columns)))
		for _, j := range []int{i - width, i - 1, i, i + 1, i + width} {
			if j >= 0 && j < n {
				a.columns, a.values = append(a.columns, int32(j)), append(a.values, noise(i+j)/64)
			}
		}
	}
	a.starts = append(a.starts, int32(len(a.columns)))
	return a
}

// powers multiplies x by a matrix, steps times over. The result is in y if they are odd.
//
//sinter:compile
func powers(a csr, y, x []float64, steps int) {
	for range steps {
		for i := range par.N(len(y)) {
			sum := 0.0
			for k := a.starts[i]; k < a.starts[i+1]; k++ {
				sum += a.values[k] * x[a.columns[k]]
			}
			y[i] = sum
		}
		x, y = y, x
	}
}

// checksum does not depend on the order of its terms.
func checksum(sum *uint64, x float64, place int) { *sum += math.Float64bits(x) * uint64(2*place+1) }

// heat2 makes its own grids, and has a hot wall that a plain loop sets.
//
//sinter:compile
func heat2(n, steps int) (sum uint64) {
	u, v := sinter.Make2[float64](n, n), sinter.Make2[float64](n, n)
	for i := range par.N(n) {
		for j := range par.N(n) {
			u[i][j] = noise(i*n + j)
		}
	}
	for i := range n {
		u[i][0], v[i][0] = 100, 100
	}
	for range steps {
		for i := range par.Range(1, n-1) {
			for j := range par.Range(1, n-1) {
				v[i][j] = (u[i-1][j] + u[i+1][j] + u[i][j-1] + u[i][j+1]) / 4
			}
		}
		u, v = v, u
	}
	for i := range par.N(n) {
		for j := range par.N(n) {
			checksum(&sum, u[i][j], i*n+j)
		}
	}
	return sum
}

//sinter:compile
func heat3(n, steps int) (sum uint64) {
	u, v := make([]float64, n*n*n), make([]float64, n*n*n)
	for i := range par.N(n) {
		for j := range par.N(n) {
			for k := range par.N(n) {
				u[(i*n+j)*n+k] = noise((i*n+j)*n + k)
			}
		}
	}
	for range steps {
		for i := range par.Range(1, n-1) {
			for j := range par.Range(1, n-1) {
				for k := range par.Range(1, n-1) {
					at := (i*n+j)*n + k
					v[at] = (u[at-n*n] + u[at+n*n] + u[at-n] + u[at+n] + u[at-1] + u[at+1]) / 6
				}
			}
		}
		u, v = v, u
	}
	for i := range par.N(n) {
		for j := range par.N(n) {
			for k := range par.N(n) {
				checksum(&sum, u[(i*n+j)*n+k], (i*n+j)*n+k)
			}
		}
	}
	return sum
}
