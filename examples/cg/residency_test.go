package main

import (
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// chainSystem is the one-dimensional Laplacian, on which CG takes an iteration for every two points.
func chainSystem(t *testing.T, points int32) system {
	t.Helper()
	entries := []sparse.Entry{{Val: 2}}
	for i := int32(1); i < points; i++ {
		entries = append(entries, sparse.Entry{Row: i, Col: i, Val: 2}, sparse.Entry{Row: i, Col: i - 1, Val: -1}, sparse.Entry{Row: i - 1, Col: i, Val: -1})
	}
	a, err := sparse.FromEntries(int(points), int(points), entries)
	demotest.Must(t, err)
	s, err := newSystem(a)
	demotest.Must(t, err)
	return s
}

func (s system) mustIterate(t *testing.T, dev *sinter.Device, x []float64, iterations int) {
	t.Helper()
	if done, err := s.solveOn(t.Context(), dev, x, iterations); done != iterations || !errors.Is(err, errNoConvergence) {
		t.Fatalf("%d iterations of %d, error %v", done, iterations, err)
	}
}

func TestCGUploadsItsMatrixOnce(t *testing.T) {
	const iterations, spareWaits = 1000, 4
	s := chainSystem(t, 2*iterations+10)
	vector, matrix := int64(8*len(s.b)), int64(4*len(s.a.RowStart)+4*len(s.a.Col)+8*len(s.a.Val))
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		s.mustIterate(t, dev, make([]float64, len(s.b)), iterations)
		// The diagonal and b go in, and x comes out.
		if got := dev.Stats(); got.BytesIn != matrix+2*vector || got.BytesOut != vector || got.Waits > iterations+spareWaits {
			t.Errorf("%+v, for a matrix of %d bytes and vectors of %d", got, matrix, vector)
		}
	}, "opencl", "cuda")
}

func TestKeptCGMovesOnlyScalars(t *testing.T) {
	s := chainSystem(t, 100)
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]float64, len(s.b))
		kept, err := dev.Keep(s.a, s.inverseDiagonal, s.b, x)
		demotest.Must(t, err)
		before := dev.Stats()
		s.mustIterate(t, dev, x, 5)
		_, err = s.solveOn(t.Context(), dev, x, 100)
		demotest.Must(t, err)
		if after := dev.Stats(); after.BytesIn != before.BytesIn || after.BytesOut != 0 {
			t.Errorf("two calls take the totals from %+v to %+v", before, after)
		}
		demotest.Must(t, kept.Release())
		if miss := largestError(x); !demotest.Within(miss, 0, 1e-8) {
			t.Errorf("the largest error is %g", miss)
		}
	}, "opencl", "cuda")
}
