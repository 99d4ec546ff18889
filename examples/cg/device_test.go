package main

import (
	"errors"
	"math"
	"slices"
	"testing"
)

// onEachDevice also checks that no call fell back to the plain function.
func onEachDevice(t *testing.T, test func(t *testing.T, dev device)) {
	t.Helper()
	for _, name := range []string{"go", "cpu"} {
		t.Run(name, func(t *testing.T) {
			dev, err := openDevice(name)
			check(t, err)
			defer func() { check(t, dev.close()) }()
			test(t, dev)
			if fallbacks := dev.handle.Stats().Fallbacks; fallbacks != 0 {
				t.Errorf("%d calls fell back to plain Go", fallbacks)
			}
		})
	}
}

func TestCGMatchesPlainGo(t *testing.T) {
	// One point, less than a vector, a ragged tail, and enough rows for threads.
	for _, side := range []int32{1, 2, 7, 33} {
		s := poissonSystem(t, side)
		want := make([]float64, len(s.b))
		wantIterations, err := CG(s.a, s.inverseDiagonal, want, s.b, tolerance, 1000)
		check(t, err)
		if miss := largestError(want); !within(miss, 0, 1e-8) {
			t.Errorf("side %d: plain Go's largest error is %g", side, miss)
		}
		onEachDevice(t, func(t *testing.T, dev device) {
			x := slices.Repeat([]float64{math.NaN()}, len(s.b)) // what x holds beforehand must not matter
			iterations, err := dev.cg(t.Context(), s, x, 1000)
			check(t, err)
			if !within(float64(iterations), float64(wantIterations), 1) {
				t.Errorf("side %d: %d iterations, plain Go took %d", side, iterations, wantIterations)
			}
			for i := range x {
				if !within(x[i], want[i], 1e-9) {
					t.Fatalf("side %d: x[%d] = %v, plain Go has %v", side, i, x[i], want[i])
				}
			}
		})
	}
}

func TestCGTakesThreeLaunchesPerIteration(t *testing.T) {
	const iterations = 10
	s := poissonSystem(t, 33)
	onEachDevice(t, func(t *testing.T, dev device) {
		launchesUpTo := func(limit int) int64 {
			before := dev.launches()
			done, err := dev.cg(t.Context(), s, make([]float64, len(s.b)), limit)
			if done != limit || !errors.Is(err, errNoConvergence) {
				t.Fatalf("with a limit of %d: %d iterations, error %v", limit, done, err)
			}
			return dev.launches() - before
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
			check(t, err)
			plainZeta, plainResidual := NAS(a, class.shift)
			if !within(plainZeta, class.publishedZeta, nasZetaTolerance) {
				t.Errorf("plain Go's zeta is %v, want %v", plainZeta, class.publishedZeta)
			}
			onEachDevice(t, func(t *testing.T, dev device) {
				zeta, residual, err := dev.nas(t.Context(), a, class.shift)
				check(t, err)
				if !within(zeta, class.publishedZeta, nasZetaTolerance) || !within(residual, plainResidual, 1e-13) {
					t.Errorf("zeta %v and residual %g, want %v and %g", zeta, residual, class.publishedZeta, plainResidual)
				}
				// Each solve also takes a launch to start, one to measure and one to normalise.
				// Two come first: one fills x, and one checks the column indices.
				if launches, most := dev.launches(), int64(2+nasIterations*(3*nasCGSteps+3)); launches > most {
					t.Errorf("%d launches, want at most %d", launches, most)
				}
			})
		})
	}
}

func poissonSystem(t *testing.T, side int32) system {
	t.Helper()
	a, err := poisson(side)
	check(t, err)
	s, err := newSystem(a)
	check(t, err)
	return s
}

// within is false for NaN.
func within(got, want, margin float64) bool { return math.Abs(got-want) <= margin }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
