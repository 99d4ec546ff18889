package main

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

// Run itself checks the energy, and the positions against plain Go's.
func TestMeltConservesEnergyAndMatchesPlainGo(t *testing.T) {
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		report, err := options{side: minSide, steps: 23, seed: 1}.Run(t.Context(), dev)
		demotest.Must(t, err)
		demotest.WantValue(t, report, "atoms", 500, 0)
		demotest.WantValue(t, report, "largest distance from plain Go", 0, 1e-12)
		// About half of the kinetic energy has gone into the potential.
		demotest.WantValue(t, report, "temperature", startTemperature/2, 0.15)
	})
}

func TestCrystalHasThePublishedEnergy(t *testing.T) {
	// The LAMMPS benchmark prints the first figure, which has no shift for an atom's 27 pairs.
	const want = -6.7733681 - 27*energyAtCutoff
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		s := newSystem(6)
		e, err := StartOn(t.Context(), dev, s, 1)
		demotest.Must(t, err)
		if got := e.potential / float64(len(s.position)); !demotest.Within(got, want, 1e-7) {
			t.Errorf("potential energy %v for each atom, want %v", got, want)
		}
		var momentum vector
		for _, v := range s.velocity {
			momentum = momentum.plus(v)
		}
		if got := s.temperature(e.kinetic); !demotest.Within(got, startTemperature, 1e-12) || momentum.squared() > 1e-20 {
			t.Errorf("temperature %v and momentum %v", got, momentum)
		}
	})
}

func TestCellsFindEveryPair(t *testing.T) {
	s := newSystem(8) // five cells a side, so that most are not neighbours
	Start(s, 1)
	Advance(s, 5, 4*timeStep)
	for i, p := range s.position {
		var want vector
		for j, q := range s.position {
			if d := s.separation(p, q); j != i && d.squared() < cutoff*cutoff {
				force, _ := lennardJones(d)
				want = want.plus(force)
			}
		}
		if !demotest.Within(s.force[i].minus(want).squared(), 0, 1e-20) {
			t.Fatalf("atom %d has force %v, but all pairs give %v", i, s.force[i], want)
		}
	}
}

func TestChecksNoticeABadRun(t *testing.T) {
	s, plain := newSystem(minSide), newSystem(minSide)
	history := []energy{Start(s, 1), Advance(s, 5, 5*timeStep)}
	_, err := checkConserved(history, len(s.position))
	demotest.WantError(t, err, "energy is not conserved")

	Start(plain, 1)
	Advance(plain, 25, timeStep)
	_, err = checkPositions(s, plain, 25)
	demotest.WantError(t, err, "from where plain Go has it")
}

func TestBadOptionsAreRefused(t *testing.T) {
	demotest.WantError(t, options{side: minSide - 1, steps: 1}.Validate(), "-side is 4, but must be from 5")
	demotest.WantError(t, options{side: minSide, steps: 0}.Validate(), "-steps is 0")
}
