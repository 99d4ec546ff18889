package main

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

// Run itself checks the totals, and the cells against plain Go's.
func TestInstabilityConservesAndMatchesPlainGo(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		report, err := options{cells: 20, time: 0.1}.Run(t.Context(), dev)
		demotest.Must(t, err)
		demotest.WantValue(t, report, "mass", 1.5, 0)
		demotest.WantValue(t, report, "largest difference from plain Go", 0, 1e-12)
	})
}

// sod is Sod's shock tube, along the longer side of the grid.
func sod(ny, nx int) *Flow {
	return newFlow(ny, nx, Outflow, func(x, y float64) Primitive {
		if max(x, y) < 0.5 {
			return Primitive{Rho: 1, P: 1}
		}
		return Primitive{Rho: 0.125, P: 0.1}
	})
}

func TestShockTubeMatchesTheExactSolution(t *testing.T) {
	const n = 100
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		alongX, alongY := sod(2, n), sod(n, 2)
		for _, f := range []*Flow{alongX, alongY} {
			reports := 0
			steps, err := f.AdvanceOn(t.Context(), dev, 0.2, func(int, float64) { reports++ })
			demotest.Must(t, err)
			if reports != steps || f.Time != 0.2 {
				t.Errorf("%d reports of %d steps, to time %g", reports, steps, f.Time)
			}
		}
		// The plateaus on either side of the contact.
		for x, rho := range map[float64]float64{0.58: 0.42632, 0.77: 0.26557} {
			i := int(x * n)
			w := alongX.Cells[0][i].primitive()
			if miss := max(math.Abs(w.Rho-rho), math.Abs(w.U-0.92745), math.Abs(w.P-0.30313)); !(miss < 5e-3) {
				t.Errorf("at x = %g the state %+v is off by %g", x, w, miss)
			}
			if turned := alongY.Cells[i][0].transposed(); !(distance(turned, alongX.Cells[0][i]) < 1e-12) {
				t.Errorf("at %g the tube along y has %+v, that along x %+v", x, turned.primitive(), w)
			}
		}
	})
}

func TestNegativePressureIsAnError(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		f := kelvinHelmholtz(minCells)
		f.Cells[3][5] = Conserved{Mass: 1, Energy: -2.5}
		_, err := f.AdvanceOn(t.Context(), dev, 1, nil)
		demotest.WantError(t, err, "at time 0")
	})
}

func TestChecksNoticeABadRun(t *testing.T) {
	plain := kelvinHelmholtz(minCells)
	flow := plain.clone()
	flow.Cells[3][5].MomY += 1e-3
	_, err := checkConserved(plain.Total(), flow.Total())
	demotest.WantError(t, err, "not conserved")
	_, err = checkCells(flow, plain)
	demotest.WantError(t, err, "cell 5 of row 3")
}

func TestBadOptionsAreRefused(t *testing.T) {
	demotest.WantError(t, options{cells: minCells - 1, time: 1}.Validate(), "-cells is 7, but must be from 8")
	demotest.WantError(t, options{cells: minCells, time: math.NaN()}.Validate(), "-time is NaN")
}
