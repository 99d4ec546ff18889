// Matmul multiplies two random matrices tile by tile, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/matmul -n 1000
//
// The loops are in matmul.go.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
	"github.com/sinter-go/sinter/par"
)

// maxSize keeps the four matrices within 2 GiB.
const maxSize = 8192

// tolerancePerTerm allows for multiply-adds, which round once where plain Go may round twice.
const tolerancePerTerm = 1e-14

type options struct{ n int }

func main() {
	var o options
	flag.IntVar(&o.n, "n", 500, "`rows` and columns of each matrix")
	demo.Main("matmul", &o)
}

func (o options) Validate() error { return demo.InRange("n", o.n, 1, maxSize) }

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	a, b := randomMatrix(o.n, 1), randomMatrix(o.n, 2)
	c, plainC := sinter.Make2[float64](o.n, o.n), sinter.Make2[float64](o.n, o.n)
	times, err := demo.CompareKept(dev, []any{c, a, b}, func() error {
		return MultiplyOn(ctx, dev, c, a, b)
	}, func() error {
		Multiply(plainC, a, b)
		return nil
	})
	if err != nil {
		return "", err
	}
	miss := largestDifference(c, plainC)
	if math.IsNaN(miss) || miss > tolerancePerTerm*float64(o.n) {
		return "", fmt.Errorf("the product differs from plain Go's by %g", miss)
	}
	return fmt.Sprintf("rows: %d\nlargest difference from plain Go: %.3g\n%v", o.n, miss, times), nil
}

// randomMatrix has elements between -1 and 1.
func randomMatrix(n int, seed uint64) [][]float64 {
	m, random := sinter.Make2[float64](n, n), par.NewRand(seed, 0)
	for _, row := range m {
		for j := range row {
			row[j] = 2*random.Float64() - 1
		}
	}
	return m
}

func largestDifference(a, b [][]float64) (largest float64) {
	for i, row := range a {
		for j := range row {
			largest = max(largest, math.Abs(row[j]-b[i][j]))
		}
	}
	return largest
}
