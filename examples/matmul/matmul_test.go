package main

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func textbookProduct(a, b [][]float64) [][]float64 {
	c := sinter.Make2[float64](len(a), len(a))
	for i := range c {
		for j := range c {
			for k := range c {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c
}

func TestTilesGiveTheTextbookProductInOneLaunch(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		for _, n := range []int{1, tile - 1, tile, tile + 1, 4*tile + 3} {
			a, b, c := randomMatrix(n, 1), randomMatrix(n, 2), randomMatrix(n, 3) // what c holds must not matter
			before := dev.Stats().Launches
			demotest.Must(t, MultiplyOn(t.Context(), dev, c, a, b))
			if miss := largestDifference(c, textbookProduct(a, b)); !demotest.Within(miss, 0, 1e-13) {
				t.Errorf("n = %d: off by %g", n, miss)
			}
			if launches := dev.Stats().Launches - before; launches != 1 {
				t.Errorf("n = %d: %d launches", n, launches)
			}
		}
	})
}

func TestReport(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		report, err := options{n: 40}.Run(t.Context(), dev)
		demotest.Must(t, err)
		demotest.WantValue(t, report, "largest difference from plain Go", 0, 1e-13)
	})
}

func TestBadSizesAreRefused(t *testing.T) {
	demotest.WantError(t, options{n: 0}.Validate(), "-n is 0, but must be from 1 to 8192")
	demotest.WantError(t, options{n: maxSize + 1}.Validate(), "-n is 8193")
}
