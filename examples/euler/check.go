package main

import (
	"fmt"
	"math"
)

const (
	// maxDrift allows for rounding in a sum over the largest grid.
	maxDrift = 1e-8
	// maxDifference allows for processors where plain Go contracts multiply-add. Elsewhere the cells are equal.
	maxDifference = 1e-6
)

func distance(a, b Conserved) float64 {
	d := a.minus(b)
	return max(math.Abs(d.Mass), math.Abs(d.MomX), math.Abs(d.MomY), math.Abs(d.Energy))
}

// checkConserved holds for a periodic domain, which nothing can leave.
func checkConserved(before, after Conserved) (drift float64, err error) {
	if drift = distance(before, after); !(drift <= maxDrift) {
		return 0, fmt.Errorf("the totals are not conserved: they went from %+v to %+v", before, after)
	}
	return drift, nil
}

func checkCells(flow, plain *Flow) (largest float64, err error) {
	for j, row := range flow.Cells {
		for i, q := range row {
			if largest = max(largest, distance(q, plain.Cells[j][i])); !(largest <= maxDifference) {
				return 0, fmt.Errorf("cell %d of row %d is %+v, but plain Go has %+v", i, j, q, plain.Cells[j][i])
			}
		}
	}
	return largest, nil
}
