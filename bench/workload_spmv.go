package main

import (
	"context"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

var _ = onGraph(workload{name: "spmv", setUp: func(s shape) problem {
	g := powerLaw(s)
	return sparseProduct(CSR{g.Start, g.To, g.Weight}, mulNested, mulNestedOn)
}})

// These two have the seven entries a row of a Poisson matrix, so they show what an inner par loop costs where it is no help.
// The size is the side of the grid.
var (
	_ = shortRows.add(workload{name: "csr-nested", folder: "csr", full: shape{size: 150}, tiny: shape{size: 9}, setUp: func(s shape) problem {
		return sparseProduct(poisson(s.size), mulNested, mulNestedOn)
	}})
	_ = shortRows.add(workload{name: "csr-plain", folder: "csr", full: shape{size: 150}, tiny: shape{size: 9}, setUp: func(s shape) problem {
		return sparseProduct(poisson(s.size), mulPlain, mulPlainOn)
	}})
)

func sparseProduct(a CSR, plain func(CSR, []float64, []float64), twin func(context.Context, *sinter.Device, CSR, []float64, []float64) error) problem {
	y, x := make([]float64, a.rows()), uniform(a.rows(), 3, 0, 1)
	return problem{
		arrays:  []any{a, y, x},
		plain:   func() { plain(a, y, x) },
		twin:    func(ctx context.Context, dev *sinter.Device) error { return twin(ctx, dev, a, y, x) },
		results: func() []float64 { return []float64{checksum(y)} },
	}
}

//sinter:compile
func mulNested(a CSR, y, x []float64) {
	for i := range par.N(len(y)) {
		sum := 0.0
		for k := range par.Range(a.RowStart[i], a.RowStart[i+1]) {
			sum += a.Val[k] * x[a.Col[k]]
		}
		y[i] = sum
	}
}

//sinter:compile
func mulPlain(a CSR, y, x []float64) { a.mul(y, x) }
