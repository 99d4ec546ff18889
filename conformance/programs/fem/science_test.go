package fem

import (
	"math"
	"testing"
)

func TestErrorFallsWithTheSquareOfTheSpacing(t *testing.T) {
	var errs [2]float64
	for i, n := range []int{8, 16} {
		s, err := Poisson(UnitCube(n, 0.1), 1e-10)
		if err != nil {
			t.Fatal(err)
		}
		errs[i] = s.Error
	}
	if order := math.Log2(errs[0] / errs[1]); !(1.85 < order && order < 2.15) {
		t.Errorf("errors %v give order %g, want 2", errs, order)
	}
}
