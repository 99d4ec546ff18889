package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/sparse"
)

// tolerance is the relative residual at which a solve stops.
const tolerance = 1e-10

// system is A·x = b with b = A·1, so that the exact solution is known.
type system struct {
	a                  sparse.CSR
	inverseDiagonal, b []float64
}

func newSystem(a sparse.CSR) (system, error) {
	if err := checkSolvable(a); err != nil {
		return system{}, err
	}
	s := system{a: normalized(a), inverseDiagonal: make([]float64, a.Rows), b: make([]float64, a.Rows)}
	for i := range int32(a.Rows) {
		diagonal, _ := s.a.At(i, i)
		s.inverseDiagonal[i] = 1 / diagonal
		if math.IsInf(s.inverseDiagonal[i], 0) {
			return system{}, fmt.Errorf("diagonal entry (%d, %d) is too small beside the largest for float64", i+1, i+1)
		}
	}
	mul(s.b, s.a, slices.Repeat([]float64{1}, a.Rows))
	return s, nil
}

func (s system) solveOn(ctx context.Context, dev *sinter.Device, x []float64, maxIterations int) (iterations int, err error) {
	return CGOn(ctx, dev, s.a, s.inverseDiagonal, x, s.b, tolerance, maxIterations)
}

// normalized brings the largest entry near 1, so that squared norms neither overflow nor vanish.
// The factor is a power of two, which changes no rounding.
func normalized(a sparse.CSR) sparse.CSR {
	_, exponent := math.Frexp(slices.Max(a.Val))
	a.Val = slices.Clone(a.Val)
	for k, value := range a.Val {
		a.Val[k] = math.Ldexp(value, -exponent)
	}
	return a
}

// residual computes |b - A·x| / |b| afresh, since the one that CG updates drifts from it.
func (s system) residual(x []float64) float64 {
	r := make([]float64, len(x))
	mul(r, s.a, x)
	axpy(r, -1, s.b)
	return math.Sqrt(dot(r, r) / dot(s.b, s.b))
}

// largestError is the distance from x to the exact solution, in the maximum norm.
func largestError(x []float64) (largest float64) {
	for _, value := range x {
		largest = max(largest, math.Abs(value-1))
	}
	return largest
}
