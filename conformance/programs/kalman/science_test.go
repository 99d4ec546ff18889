package kalman

import (
	"math"
	"testing"
)

var radar = Model{Period: 1, Acceleration: 2, Noise: [observed]float64{10, 1e-3}, Gate: 30}

// A consistent filter's errors are as large as its covariance says.
func TestFiltersAreConsistent(t *testing.T) {
	const targets = 2000
	bank, echoes, truth := Simulate(radar, targets, 30, 1)
	r := bank.Replay(radar, echoes)
	if mean := r.Surprise / float64(r.Count[Used]); !(math.Abs(mean-observed) < 0.05) {
		t.Errorf("mean squared innovation %g, want %d", mean, observed)
	}
	for k := range states {
		mean := 0.0
		for i, f := range bank {
			miss := f.X[k] - truth[i][k]
			mean += miss * miss / f.P[k][k] / targets
		}
		if !(math.Abs(mean-1) < 0.12) {
			t.Errorf("state %d: squared error is %g of its variance", k, mean)
		}
	}
	if share := float64(r.Count[Gated]) / (30 * targets); share < 0.008 || share > 0.012 {
		t.Errorf("gated %g of the echoes, of which 0.01 are false", share)
	}
}
