package residency

import (
	"math"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
)

const (
	// CG reaches one more unknown of a chain in each iteration, so it takes as many as there are.
	unknowns  = 1000
	tolerance = 1e-9
	// spareWaits is what a solve may wait beyond once for each iteration.
	spareWaits = 4
)

// chain returns the one-dimensional Laplacian, and a load on its first point.
func chain(n int32) (a csr, b []float64) {
	a.rowStart = []int32{0}
	for i := range n {
		for j := max(i-1, 0); j < min(i+2, n); j++ {
			a.column, a.value = append(a.column, j), append(a.value, map[bool]float64{true: 2, false: -1}[i == j])
		}
		a.rowStart = append(a.rowStart, int32(len(a.value)))
	}
	b = make([]float64, n)
	b[0] = 1
	return a, b
}

func wantSolution(t *testing.T, x []float64, times float64) {
	t.Helper()
	for i := range x {
		if want := times * float64(len(x)-i) / float64(len(x)+1); !(math.Abs(x[i]-want) < 1e-8) {
			t.Fatalf("x[%d] = %v, want %v", i, x[i], want)
		}
	}
}

func wantOneUploadAndAWaitEach(t *testing.T, got sinter.Stats, a csr, iterations int) {
	t.Helper()
	const vector = 8 * unknowns
	matrix := int64(4*len(a.rowStart) + 4*len(a.column) + 8*len(a.value))
	if iterations != unknowns || got.BytesIn != matrix+2*vector || got.BytesOut != vector || got.Waits > unknowns+spareWaits {
		t.Errorf("%d iterations cost %+v; the matrix has %d bytes and a vector %d", iterations, got, matrix, vector)
	}
}

func TestCGUploadsItsMatrixOnce(t *testing.T) {
	a, b := chain(unknowns)
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]float64, unknowns)
		iterations, err := CGOn(t.Context(), dev, a, x, b, tolerance)
		must(t, err)
		wantSolution(t, x, 1)
		wantOneUploadAndAWaitEach(t, dev.Stats(), a, iterations)
	})
}

func TestLoggingCostsCGNothing(t *testing.T) {
	a, b := chain(unknowns)
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]float64, unknowns)
		var residuals []float64
		var err error
		log := printed(t, func() { residuals, err = LoggedCGOn(t.Context(), dev, a, x, b, tolerance) })
		must(t, err)
		wantSolution(t, x, 1)
		wantOneUploadAndAWaitEach(t, dev.Stats(), a, len(residuals))
		if !strings.HasPrefix(log, "iteration 0: 0.25\niteration 1: 0.111\n") || residuals[0] != 0.25 {
			t.Errorf("the first residual is %v, and the log starts %.50q", residuals[0], log)
		}
	})
}

func TestKeptCGMovesOnlyScalars(t *testing.T) {
	a, b := chain(20)
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]float64, len(b))
		kept := keep(t, dev, a, x, b)
		for range 2 {
			wantMoved(t, dev, 0, 0, func() error {
				_, err := CGOn(t.Context(), dev, a, x, b, tolerance)
				return err
			})
		}
		wantMoved(t, dev, 0, int64(8*len(x)), kept.Release)
		// Each call adds the solution to x.
		wantSolution(t, x, 2)
	})
}
