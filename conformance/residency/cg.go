package residency

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/par"
)

type csr struct {
	rowStart, column []int32
	value            []float64
}

func (a csr) mul(y, x []float64) {
	for i := range par.N(len(y)) {
		sum := 0.0
		for k := a.rowStart[i]; k < a.rowStart[i+1]; k++ {
			sum += a.value[k] * x[a.column[k]]
		}
		y[i] = sum
	}
}

func dot(x, y []float64) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i] * y[i]
	}
	return s
}

func axpy(y []float64, alpha float64, x []float64) {
	for i := range par.N(len(y)) {
		y[i] += alpha * x[i]
	}
}

//sinter:compile
func CG(a csr, x, b []float64, tol float64) (iters int) {
	r, p, q := slices.Clone(b), slices.Clone(b), make([]float64, len(b))
	rr := dot(r, r)
	for ; rr > tol*tol; iters++ {
		a.mul(q, p)
		alpha := rr / dot(p, q)
		axpy(x, alpha, p)
		axpy(r, -alpha, q)
		next := dot(r, r)
		for i := range par.N(len(p)) {
			p[i] = r[i] + next/rr*p[i]
		}
		rr = next
	}
	return iters
}

//sinter:compile
func LoggedCG(a csr, x, b []float64, tol float64) (residuals []float64) {
	r, p, q := slices.Clone(b), slices.Clone(b), make([]float64, len(b))
	rr := dot(r, r)
	for rr > tol*tol {
		a.mul(q, p)
		alpha := rr / dot(p, q)
		axpy(x, alpha, p)
		axpy(r, -alpha, q)
		next := dot(r, r)
		for i := range par.N(len(p)) {
			p[i] = r[i] + next/rr*p[i]
		}
		rr = next
		fmt.Printf("iteration %d: %.3g\n", len(residuals), rr)
		residuals = append(residuals, rr)
	}
	return residuals
}
