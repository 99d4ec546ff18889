package main

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

// Run itself compares with plain Go, and OnEachDevice refuses a fallback.
func TestSmoothingRemovesMostOfTheNoise(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		report, err := options{points: 601}.Run(t.Context(), dev)
		demotest.Must(t, err)
		demotest.WantValue(t, report, "error as measured", noise, noise/10)
		demotest.WantValue(t, report, "error after smoothing", 0, noise/2)
	})
}

func TestAPartOfAMatrixIsWrittenInPlaceAndTheRestLeftAlone(t *testing.T) {
	points, far := mat.NewDense(2, 2, []float64{0, 0, 3, 4}), math.Exp(-0.5)
	want := mat.NewDense(3, 4, []float64{7, 7, 7, 7, 7, 1, far, 7, 7, far, 1, 7})
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		whole := mat.NewDense(3, 4, []float64{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7})
		demotest.Must(t, AffinitiesOn(t.Context(), dev, whole.Slice(1, 3, 1, 3).(*mat.Dense), points, 5))
		if !mat.EqualApprox(whole, want, 1e-15) {
			t.Errorf("got %v, want %v", whole.RawMatrix().Data, want.RawMatrix().Data)
		}
	})
}

// The element beyond the part exists in the whole, so only gonum's own check can refuse it.
func TestGonumsChecksComeBackAsItsErrors(t *testing.T) {
	dev := demotest.Open(t, "cpu")
	narrow := mat.NewDense(4, 4, nil).Slice(0, 3, 0, 2).(*mat.Dense)
	if err := AffinitiesOn(t.Context(), dev, narrow, mat.NewDense(3, 2, nil), 1); !errors.Is(err, mat.ErrColAccess) {
		t.Errorf("got %v, want %v", err, mat.ErrColAccess)
	}
}
