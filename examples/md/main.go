// Md melts a Lennard-Jones crystal by molecular dynamics, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/md -side 20 -steps 200
//
// The integrator is in md.go, the forces are in forces.go, and the search for neighbours is in cells.go.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

const (
	// minSide makes the box three cutoffs wide, so that the cells around an atom are all different.
	minSide = 5
	// maxSide is 13.5 million atoms, in a few gigabytes.
	maxSide  = 150
	maxSteps = 1_000_000
	// stepsPerReading is how often the host looks at the energy. The atoms stay on the device throughout.
	stepsPerReading = 10
)

type options struct {
	side, steps int
	seed        uint64
}

func main() {
	var o options
	flag.IntVar(&o.side, "side", 8, "unit `cells` along the box, each of four atoms")
	flag.IntVar(&o.steps, "steps", 100, "`number` of time steps")
	flag.Uint64Var(&o.seed, "seed", 1, "`seed` of the velocities")
	demo.Main("md", &o)
}

func (o options) Validate() error {
	return cmp.Or(demo.InRange("side", o.side, minSide, maxSide), demo.InRange("steps", o.steps, 1, maxSteps))
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	s, plain := newSystem(o.side), newSystem(o.side)
	var history []energy
	times, err := demo.CompareKept(dev, []any{s}, func() (err error) {
		history, err = o.simulateOn(ctx, dev, s)
		return err
	}, func() error {
		Start(plain, o.seed)
		Advance(plain, o.steps, timeStep)
		return nil
	})
	if err != nil {
		return "", err
	}
	atoms := len(s.position)
	drift, err := checkConserved(history, atoms)
	if err != nil {
		return "", err
	}
	distance, err := checkPositions(s, plain, o.steps)
	if err != nil {
		return "", err
	}
	last := history[len(history)-1]
	return fmt.Sprintf("atoms: %d\nsteps: %d\ntemperature: %.4f\nenergy per atom: %.6f\nenergy drift per atom: %.2e\n"+
		"largest distance from plain Go: %.2e\n%v",
		atoms, o.steps, s.temperature(last.kinetic), last.total()/float64(atoms), drift, distance, times), nil
}

func (o options) simulateOn(ctx context.Context, dev *sinter.Device, s system) (history []energy, err error) {
	e, err := StartOn(ctx, dev, s, o.seed)
	for done := 0; err == nil && done < o.steps; done += stepsPerReading {
		history = append(history, e)
		e, err = AdvanceOn(ctx, dev, s, min(stepsPerReading, o.steps-done), timeStep)
	}
	return append(history, e), err
}
