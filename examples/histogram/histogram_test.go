package main

import (
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestSamplesAtTheEdges(t *testing.T) {
	samples := []float64{-3, -1, 0, 0.5, 1, math.Nextafter(3, 0), 3, -3.5, math.Inf(1), math.NaN()}
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		counts := []int32{7, 7, 7}
		outside, err := HistogramOn(t.Context(), dev, counts, samples, -3, 3)
		demotest.Must(t, err)
		if want := []int32{1, 3, 2}; !slices.Equal(counts, want) || outside != 4 {
			t.Errorf("%v and %d outside, want %v and 4", counts, outside, want)
		}
	})
}

// Run itself compares every bin with plain Go's.
func TestFewBinsAndManyMatchPlainGo(t *testing.T) {
	const samples = 100_003
	tails := samples * math.Erfc(reach/math.Sqrt2)
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		for _, bins := range []int{1, 256, 200_000} {
			report, err := options{samples: samples, bins: bins}.Run(t.Context(), dev)
			demotest.Must(t, err)
			demotest.WantValue(t, report, "beyond 3 standard deviations", tails, 4*math.Sqrt(tails))
		}
	})
}

func TestBadSizesAreRefused(t *testing.T) {
	demotest.WantError(t, options{samples: -1, bins: 1}.Validate(), "-samples is -1")
	demotest.WantError(t, options{samples: 1, bins: 0}.Validate(), "-bins is 0")
}
