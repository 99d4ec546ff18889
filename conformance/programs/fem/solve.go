package fem

import (
	"errors"
	"math"
	"slices"

	"github.com/sinter-go/sinter/par"
)

// ErrStalled reports that the residual did not fall to the tolerance.
var ErrStalled = errors.New("fem: conjugate gradients did not converge")

type vector []float64

func (x vector) dot(y vector) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i] * y[i]
	}
	return s
}

func (x vector) set(value func(i int) float64) {
	for i := range par.N(len(x)) {
		x[i] = value(i)
	}
}

func (a CSR) rowTimes(i int, x vector) (s float64) {
	cols, vals := a.row(Node(i))
	for k, j := range cols {
		s += vals[k] * x[j]
	}
	return s
}

// solve runs conjugate gradients, preconditioned by the diagonal, until the relative residual is below tol.
func solve(a CSR, b vector, tol float64) (x vector, residuals []float64, err error) {
	fresh := func() vector { return make(vector, len(b)) }
	x, z, q, diagonal := fresh(), fresh(), fresh(), fresh()
	r := slices.Clone(b)
	diagonal.set(func(i int) float64 { return *a.entry(Node(i), Node(i)) })
	precondition := func(i int) float64 { return r[i] / diagonal[i] }
	z.set(precondition)
	p := slices.Clone(z)
	rz, bb := r.dot(z), b.dot(b)
	for range len(b) {
		q.set(func(i int) float64 { return a.rowTimes(i, p) })
		alpha := rz / p.dot(q)
		x.set(func(i int) float64 { return x[i] + alpha*p[i] })
		r.set(func(i int) float64 { return r[i] - alpha*q[i] })
		residuals = append(residuals, math.Sqrt(r.dot(r)/bb))
		if residuals[len(residuals)-1] < tol {
			return x, residuals, nil
		}
		z.set(precondition)
		previous := rz
		rz = r.dot(z)
		p.set(func(i int) float64 { return z[i] + rz/previous*p[i] })
	}
	return nil, residuals, ErrStalled
}
