package main

import (
	"fmt"
	"math"
)

const (
	// driftTolerance is for the energy of one atom. The time step alone moves it by a fifth of this as the crystal melts.
	driftTolerance = 5e-3
	// For predictableSteps, runs that differ in rounding stay within positionTolerance. Later chaos parts them.
	predictableSteps  = 400
	positionTolerance = 1e-8
)

// checkConserved returns the furthest that the energy of one atom has been from where it started.
func checkConserved(history []energy, atoms int) (drift float64, err error) {
	for _, e := range history {
		drift = max(drift, math.Abs(e.total()-history[0].total())/float64(atoms))
	}
	if math.IsNaN(drift) || drift > driftTolerance {
		return drift, fmt.Errorf("energy is not conserved: it has drifted by %.3g for each atom", drift)
	}
	return drift, nil
}

// checkPositions returns the furthest that an atom is from its place in plain Go's run.
func checkPositions(s, plain system, steps int) (distance float64, err error) {
	for i, p := range s.position {
		distance = max(distance, math.Sqrt(s.separation(p, plain.position[i]).squared()))
	}
	if math.IsNaN(distance) || steps <= predictableSteps && distance > positionTolerance {
		return distance, fmt.Errorf("an atom is %.3g from where plain Go has it", distance)
	}
	return distance, nil
}
