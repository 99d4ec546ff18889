package main

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestCGMatchesPlainGo(t *testing.T) {
	// One point, less than a vector, a ragged tail, and enough rows for threads.
	for _, side := range []int32{1, 2, 7, 33} {
		s := poissonSystem(t, side)
		want := make([]float64, len(s.b))
		wantIterations, err := CG(s.a, s.inverseDiagonal, want, s.b, tolerance, 1000)
		demotest.Must(t, err)
		if miss := largestError(want); !demotest.Within(miss, 0, 1e-8) {
			t.Errorf("side %d: plain Go's largest error is %g", side, miss)
		}
		demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
			x := slices.Repeat([]float64{math.NaN()}, len(s.b)) // what x holds beforehand must not matter
			iterations, err := s.solveOn(t.Context(), dev, x, 1000)
			demotest.Must(t, err)
			if !demotest.Within(float64(iterations), float64(wantIterations), 1) {
				t.Errorf("side %d: %d iterations, plain Go took %d", side, iterations, wantIterations)
			}
			for i := range x {
				if !demotest.Within(x[i], want[i], 1e-9) {
					t.Fatalf("side %d: x[%d] = %v, plain Go has %v", side, i, x[i], want[i])
				}
			}
		})
	}
}

func TestCGTakesThreeLaunchesPerIteration(t *testing.T) {
	const iterations = 10
	s := poissonSystem(t, 33)
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		launchesUpTo := func(limit int) int64 {
			before := dev.Stats().Launches
			done, err := s.solveOn(t.Context(), dev, make([]float64, len(s.b)), limit)
			if done != limit || !errors.Is(err, errNoConvergence) {
				t.Fatalf("with a limit of %d: %d iterations, error %v", limit, done, err)
			}
			return dev.Stats().Launches - before
		}
		// The difference leaves out the launches that set the solve up.
		if launches := launchesUpTo(2*iterations) - launchesUpTo(iterations); launches <= 0 || launches > 3*iterations {
			t.Errorf("%d launches in %d iterations", launches, iterations)
		}
	})
}

func TestNASGivesPublishedZeta(t *testing.T) {
	for _, class := range nasClasses {
		t.Run(class.name, func(t *testing.T) {
			if testing.Short() && class.name != "S" {
				t.Skip("only class S runs with -short")
			}
			a, err := class.matrix()
			demotest.Must(t, err)
			plainZeta, plainResidual := NAS(a, class.shift)
			if !demotest.Within(plainZeta, class.publishedZeta, nasZetaTolerance) {
				t.Errorf("plain Go's zeta is %v, want %v", plainZeta, class.publishedZeta)
			}
			demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
				zeta, residual, err := NASOn(t.Context(), dev, a, class.shift)
				demotest.Must(t, err)
				if !demotest.Within(zeta, class.publishedZeta, nasZetaTolerance) || !demotest.Within(residual, plainResidual, 1e-13) {
					t.Errorf("zeta %v and residual %g, want %v and %g", zeta, residual, class.publishedZeta, plainResidual)
				}
				// Each solve also takes a launch to start, one to measure and one to normalise.
				// Two come first: one fills x, and one checks the column indices.
				if launches, most := dev.Stats().Launches, int64(2+nasIterations*(3*nasCGSteps+3)); launches > most {
					t.Errorf("%d launches, want at most %d", launches, most)
				}
			})
		})
	}
}

func poissonSystem(t *testing.T, side int32) system {
	t.Helper()
	a, err := poisson(side)
	demotest.Must(t, err)
	s, err := newSystem(a)
	demotest.Must(t, err)
	return s
}
