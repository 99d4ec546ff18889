// Package blocks holds kernels whose points share loads, which a GPU runs a block at a time.
package blocks

import "github.com/sinter-go/sinter/par"

//go:generate go tool sinter gen

//sinter:compile
func jacobi(next, u []float64, n, m, depth int) (changed int) {
	for i := range par.Range(1, n-1) {
		for j := range par.Range(1, m-1) {
			for k := range par.Range(1, depth-1) {
				c := (i*m+j)*depth + k
				next[c] = u[c-m*depth] + u[c+m*depth] - u[c-depth] + u[c+depth] + u[c-1] - u[c+1]
				changed += int(next[c])
			}
		}
	}
	return changed
}

//sinter:compile
func wave(old, u [][][]float32, n, m, depth int) {
	for i := range par.Range(2, n-2) {
		for j := range par.Range(1, m-1) {
			for k := range par.Range(1, depth-1) {
				// On one line, since any of the iterations that meet a short row may be the first to fail.
				old[i][j][k] = u[i][j][k] - old[i][j][k] + (u[i-2][j][k] - u[i-1][j][k] + u[i+1][j][k] - u[i+2][j][k]) + u[i][j-1][k] - u[i][j+1][k+1]
			}
		}
	}
}

// toroidal is periodic along its middle axis, which its coefficients do not have.
//
//sinter:compile
func toroidal(out, f [][][]int32, a [][]int32, n, m, depth int) {
	for i := range par.Range(1, n-1) {
		for j := range par.N(m) {
			for k := range par.Range(1, depth) {
				around := f[i][(j+1)%m][k] - f[i][(j+m-1)%m][k] + f[i][(j+2*m+2)%m][k] - f[i][(j+2*m+1)%m][k] + f[i][(j+2*m-1)%m][k]
				out[i][j][k] = a[i][k]*around + a[i+1][k]*f[i+1][j][k] - a[i][k-1]*f[i][j][k-1]
			}
		}
	}
}

//sinter:compile
func transpose(t [][]complex64, a []complex64, n, m int) {
	for i := range par.N(n) {
		for j := range par.N(m) {
			t[j][i] = a[i*m+j]
		}
	}
}

//sinter:compile
func columns(b, a [][]uint8, n, m int) (sum int) {
	for j := range par.N(m) {
		for i := range par.N(n) {
			b[i][j] += a[i][j]
			sum += 100 / (int(a[i][j]) + 1)
		}
	}
	return sum
}

//sinter:compile
func product(c, a, b [][]float64, n, m, depth int) {
	for i := range par.N(n) {
		for j := range par.N(m) {
			for k := range depth {
				c[i][j] += float64(a[i][k] * b[k][j])
			}
			c[i][j] /= 3
		}
	}
}

// distances has both operands along its inner loop, two variables, and a branch.
//
//sinter:compile
func distances(d []int32, x, y []int16, n, m, depth int) {
	for i := range par.N(n) {
		for j := range par.N(m) {
			var sum, most int32
			for k := range depth {
				gap := int32(x[i*depth+k]) - int32(y[j*depth+k])
				if sum += gap * gap; gap > most {
					most = gap + int32(k-j)
				}
			}
			d[i*m+j] = sum - most
		}
	}
}
