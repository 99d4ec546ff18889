package main

import (
	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/par"
)

// Each helper is one loop. Sinter inlines them into the compiled functions and fuses neighbours.

// mul sets y = A·x.
func mul(y []float64, a sparse.CSR, x []float64) {
	for i := range par.N(len(y)) {
		sum := 0.0
		for k := a.RowStart[i]; k < a.RowStart[i+1]; k++ {
			sum += a.Val[k] * x[a.Col[k]]
		}
		y[i] = sum
	}
}

func dot(x, y []float64) (sum float64) {
	for i := range par.N(len(x)) {
		sum += x[i] * y[i]
	}
	return sum
}

// axpy sets y = y + alpha·x.
func axpy(y []float64, alpha float64, x []float64) {
	for i := range par.N(len(y)) {
		y[i] += alpha * x[i]
	}
}

// aypx sets y = beta·y + x.
func aypx(y []float64, beta float64, x []float64) {
	for i := range par.N(len(y)) {
		y[i] = beta*y[i] + x[i]
	}
}

// scale sets y = alpha·x.
func scale(y []float64, alpha float64, x []float64) {
	for i := range par.N(len(y)) {
		y[i] = alpha * x[i]
	}
}

func fill(x []float64, value float64) {
	for i := range par.N(len(x)) {
		x[i] = value
	}
}

// precondition sets z = D⁻¹·r.
func precondition(z, inverseDiagonal, r []float64) {
	for i := range par.N(len(z)) {
		z[i] = inverseDiagonal[i] * r[i]
	}
}
