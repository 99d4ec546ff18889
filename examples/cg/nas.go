package main

import (
	"math"

	"github.com/sinter-go/sinter/examples/internal/sparse"
)

// The benchmark fixes the work: it never tests for convergence.
const (
	nasIterations = 15
	nasCGSteps    = 25
)

// NAS runs the NAS CG benchmark: inverse power iteration, with each solve done by plain conjugate gradients.
// It returns the eigenvalue estimate zeta, and the norm of the last solve's residual.
//
//sinter:compile
func NAS(a sparse.CSR, shift float64) (zeta, residual float64) {
	n := a.Rows
	x, z := make([]float64, n), make([]float64, n)
	r, p, q := make([]float64, n), make([]float64, n), make([]float64, n)
	fill(x, 1)

	for range nasIterations {
		fill(z, 0)
		scale(r, 1, x)
		scale(p, 1, x)
		rr := dot(r, r)
		for range nasCGSteps {
			mul(q, a, p)
			alpha := rr / dot(p, q)

			axpy(z, alpha, p)
			axpy(r, -alpha, q)
			nextRR := dot(r, r)

			aypx(p, nextRR/rr, r)
			rr = nextRR
		}

		mul(r, a, z)
		axpy(r, -1, x)
		rr = dot(r, r)
		xz, zz := dot(x, z), dot(z, z)
		zeta, residual = shift+1/xz, math.Sqrt(rr)

		scale(x, 1/math.Sqrt(zz), z)
	}
	return zeta, residual
}
