package main

import "github.com/sinter-go/sinter/par"

// CSR is a sparse matrix in compressed rows.
type CSR struct {
	RowStart, Col []int32
	Val           []float64
}

func (a CSR) rows() int { return len(a.RowStart) - 1 }

// mul sets y to a·x.
func (a CSR) mul(y, x []float64) {
	for i := range par.N(len(y)) {
		sum := 0.0
		for k := a.RowStart[i]; k < a.RowStart[i+1]; k++ {
			sum += a.Val[k] * x[a.Col[k]]
		}
		y[i] = sum
	}
}

const poissonDiagonal = 6

func poissonSize(side int) (rows, entries int) {
	rows = side * side * side
	return rows, 7*rows - 6*side*side
}

// poisson is the seven-point Laplacian on a cube of the given side.
func poisson(side int) CSR {
	rows, entries := poissonSize(side)
	// Exact capacities leave no garbage to count against peak memory.
	a := CSR{RowStart: make([]int32, 1, rows+1), Col: make([]int32, 0, entries), Val: make([]float64, 0, entries)}
	add := func(col int, val float64) {
		a.Col, a.Val = append(a.Col, int32(col)), append(a.Val, val)
	}
	for i := range rows {
		for _, stride := range [...]int{side * side, side, 1} {
			if i/stride%side > 0 {
				add(i-stride, -1)
			}
		}
		add(i, poissonDiagonal)
		for _, stride := range [...]int{1, side, side * side} {
			if i/stride%side < side-1 {
				add(i+stride, -1)
			}
		}
		a.RowStart = append(a.RowStart, int32(len(a.Col)))
	}
	return a
}
