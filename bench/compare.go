package main

import (
	"fmt"
	"math"
)

// tolerance is relative. It admits reordered sums and contracted multiply-adds, yet one lost
// element in ten million exceeds it.
const tolerance = 1e-9

// compareResults returns an error unless got is within tolerance of plain Go's results.
func compareResults(got, plain []float64) error {
	if len(got) != len(plain) {
		return fmt.Errorf("%d results, but plain Go has %d", len(got), len(plain))
	}
	for i, want := range plain {
		agrees := math.Abs(got[i]-want) <= tolerance*math.Abs(want) // false for NaN
		if !agrees || math.IsInf(want, 0) {
			return fmt.Errorf("result %d is %v, but plain Go's is %v", i+1, got[i], want)
		}
	}
	return nil
}
