package main

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func TestTwinsAgreeWithPlainGo(t *testing.T) {
	for _, device := range devicetest.Names {
		for _, w := range workloads {
			if !devicetest.Takes(device, w.name) {
				continue
			}
			t.Run(device+"/"+w.name, func(t *testing.T) {
				for _, setting := range w.sinterEnv {
					name, value, _ := strings.Cut(setting, "=")
					t.Setenv(name, value)
				}
				dev := devicetest.Open(t, device)
				if dev == nil {
					return
				}
				plain, compiled := w.setUp(w.tiny), w.setUp(w.tiny)
				for call := range checkedCalls {
					plain.plain()
					if err := compiled.twin(t.Context(), dev); err != nil {
						t.Fatal(err)
					}
					if err := w.compareResults(compiled.results(), plain.results()); err != nil {
						t.Fatalf("after call %d: %v", call+1, err)
					}
				}
				if n := dev.Stats().Fallbacks; n != 0 {
					t.Errorf("%d calls fell back to the plain function", n)
				}
			})
		}
	}
}

func TestALaunchEachDoesTheSameWork(t *testing.T) {
	dev := devicetest.Open(t, "go")
	for _, w := range workloads {
		if !w.hasLaunchEach || dev == nil {
			continue
		}
		nested, plain, each := w.setUp(w.tiny), w.setUp(w.tiny), w.setUp(w.tiny)
		nested.plain()
		plain.plainEach()
		before := dev.Stats().Launches
		err := cmp.Or(each.launchEach(t.Context(), dev), w.compareResults(each.results(), nested.results()), w.compareResults(plain.results(), nested.results()))
		if launches := dev.Stats().Launches - before; err != nil || launches < 50 {
			t.Errorf("%s: %v after %d launches", w.name, err, launches)
		}
	}
}

func TestResultsRevealASkippedCall(t *testing.T) {
	for _, w := range workloads {
		called, skipped := w.setUp(w.tiny), w.setUp(w.tiny)
		called.plain()
		if w.compareResults(skipped.results(), called.results()) == nil {
			t.Errorf("%s passes the check without running", w.name)
		}
	}
}

// Agreement alone would not notice a mistake that every implementation shares.
func TestSolversSolve(t *testing.T) {
	a := poisson(6)
	want, b, invDiag := uniform(a.rows(), 1, 1, 2), make([]float64, a.rows()), make([]float64, a.rows())
	a.mul(b, want)
	fill(invDiag, 1.0/poissonDiagonal)
	for name, solve := range map[string]func(x []float64){
		"CG":       func(x []float64) { CG(a, invDiag, x, b, 35) },
		"BiCGStab": func(x []float64) { BiCGStab(a, x, b, 25) },
	} {
		x := make([]float64, a.rows())
		solve(x)
		if err := new(workload).compareResults(x, want); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRK4FollowsTheExactSolution(t *testing.T) {
	const start, growth, h = 0.5, 1.5, 0.01
	y := []float64{start}
	RK4Step(y, []float64{growth}, h)
	exact := math.Sqrt(growth / (1 + (growth/(start*start)-1)*math.Exp(-2*growth*h)))
	if err := rk4.compareResults(y, []float64{exact}); err != nil {
		t.Error(err)
	}
}
