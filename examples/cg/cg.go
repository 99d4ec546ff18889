package main

import (
	"errors"
	"slices"

	"github.com/sinter-go/sinter/examples/internal/sparse"
)

//go:generate go tool sinter gen

var (
	errBreakdown     = errors.New("the matrix is not positive definite: CG met a direction p with p·Ap <= 0")
	errNoConvergence = errors.New("CG did not converge")
)

// CG solves A·x = b by Jacobi-preconditioned conjugate gradients, from x = 0 until |b - A·x| <= tol·|b|.
// An iteration's eight loops, in three groups below, become three launches.
//
//sinter:compile
func CG(a sparse.CSR, inverseDiagonal, x, b []float64, tol float64, maxIterations int) (iterations int, err error) {
	n := len(b)
	r, p, q, z := slices.Clone(b), make([]float64, n), make([]float64, n), make([]float64, n)
	fill(x, 0)
	precondition(p, inverseDiagonal, r)
	rz, rr := dot(r, p), dot(r, r)
	goal := tol * tol * rr

	for ; rr > goal && iterations < maxIterations; iterations++ {
		mul(q, a, p)
		pq := dot(p, q)

		alpha := rz / pq
		axpy(x, alpha, p)
		axpy(r, -alpha, q)
		precondition(z, inverseDiagonal, r)
		nextRZ := dot(r, z)
		rr = dot(r, r)

		aypx(p, nextRZ/rz, z)
		rz = nextRZ

		// Beside the test for convergence, this costs no second wait for an accelerator.
		if pq <= 0 {
			return iterations, errBreakdown
		}
	}
	if rr <= goal { // false for NaN too
		return iterations, nil
	}
	return iterations, errNoConvergence
}
