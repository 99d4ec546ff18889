package report

import (
	"math"
	"testing"
)

func near(got, want float64) bool {
	return math.Abs(got-want) < 1e-12 || math.IsNaN(got) && math.IsNaN(want)
}

func TestSamples(t *testing.T) {
	nan := math.NaN()
	for _, test := range []struct {
		samples        Samples
		median, spread float64
	}{
		{nil, nan, nan},
		{Samples{3}, 3, nan},
		{Samples{3, 1}, 2, 0.5},
		{Samples{11, 9, 10, 8, 12}, 10, 0.2},
		{Samples{11, 9, 10, 8, 1000}, 10, 0.2},
	} {
		if got := test.samples.Median(); !near(got, test.median) {
			t.Errorf("median of %v is %v, want %v", test.samples, got, test.median)
		}
		if got := test.samples.Spread(); !near(got, test.spread) {
			t.Errorf("spread of %v is %v, want %v", test.samples, got, test.spread)
		}
	}
}

func TestGeometricMean(t *testing.T) {
	for _, test := range []struct {
		values []float64
		want   float64
	}{
		{[]float64{2, 8}, 4},
		{[]float64{0.5, 1, 2}, 1},
		{[]float64{2, math.NaN()}, math.NaN()},
		{nil, math.NaN()},
	} {
		if got := geometricMean(test.values); !near(got, test.want) {
			t.Errorf("geometric mean of %v is %v, want %v", test.values, got, test.want)
		}
	}
}
