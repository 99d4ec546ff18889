// Euler rolls up a Kelvin-Helmholtz instability by finite volumes, as plain Go and compiled by Sinter,
// and compares the times.
//
//	sinter run ./examples/euler -cells 512 -time 0.02
//
// The time stepping is in flow.go, and the MUSCL reconstruction and HLLC Riemann solver are in flux.go.
package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

const (
	// minCells resolves the ripple.
	minCells = 8
	// maxCells takes a few gigabytes.
	maxCells = 4096
	maxTime  = 100
)

type options struct {
	cells int
	time  float64
}

func main() {
	var o options
	flag.IntVar(&o.cells, "cells", 128, "`number` of cells along a side")
	flag.Float64Var(&o.time, "time", 0.1, "`duration` to simulate; the streams pass each other in 1")
	demo.Main("euler", &o)
}

func (o options) Validate() error {
	if !(0 < o.time && o.time <= maxTime) {
		return fmt.Errorf("-time is %v, but must be above 0 and at most %d", o.time, maxTime)
	}
	return demo.InRange("cells", o.cells, minCells, maxCells)
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	start := kelvinHelmholtz(o.cells)
	var flow, plain *Flow
	var steps int
	times, err := demo.Compare(dev, func() (err error) {
		flow = start.clone()
		steps, err = flow.AdvanceOn(ctx, dev, o.time, nil)
		return err
	}, func() error {
		plain = start.clone()
		_, err := plain.Advance(o.time, nil)
		return err
	})
	if err != nil {
		return "", err
	}
	total, err := flow.TotalOn(ctx, dev)
	if err != nil {
		return "", err
	}
	drift, err := checkConserved(start.Total(), total)
	if err != nil {
		return "", err
	}
	difference, err := checkCells(flow, plain)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("cells: %d\nsteps: %d\nmass: %.6f\nenergy: %.6f\nlargest drift of a total: %.2e\n"+
		"largest difference from plain Go: %.2e\n%v",
		o.cells*o.cells, steps, total.Mass, total.Energy, drift, difference, times), nil
}
