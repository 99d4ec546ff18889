package main

import "github.com/sinter-go/sinter/par"

func fill(y []float64, value float64) {
	for i := range par.N(len(y)) {
		y[i] = value
	}
}

func assign(y, x []float64) {
	for i := range par.N(len(y)) {
		y[i] = x[i]
	}
}

// axpy adds a·x to y.
func axpy(y []float64, a float64, x []float64) {
	for i := range par.N(len(y)) {
		y[i] += a * x[i]
	}
}

// addScaled sets w to y + a·x.
func addScaled(w, y []float64, a float64, x []float64) {
	for i := range par.N(len(w)) {
		w[i] = y[i] + a*x[i]
	}
}

func dot(x, y []float64) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i] * y[i]
	}
	return s
}
