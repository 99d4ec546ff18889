package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/bench/report"
)

// A heat checks and times the implementations of one workload against each other.
type heat struct {
	programs *programs
	opts     options
	workload workload
	started  []*contestant
}

func (h *heat) run(ctx context.Context) (report.Workload, error) {
	contestants, err := h.enterChecked(ctx)
	if err != nil {
		return report.Workload{}, err
	}
	var probe *contestant
	field := slices.Clone(contestants)
	if h.workload.traffic != nil && h.programs.has(openMP, bandwidthProbe) {
		if probe, err = h.enter(ctx, openMP, bandwidthProbe); err != nil {
			return report.Workload{}, err
		}
		field = append(field, probe)
	}
	if err := h.race(field); err != nil {
		return report.Workload{}, err
	}
	return h.summarise(contestants, probe), nil
}

// enterChecked starts the chosen implementations and compares each with plain Go, which therefore
// runs even when it is not timed.
func (h *heat) enterChecked(ctx context.Context) ([]*contestant, error) {
	oracle, err := h.enter(ctx, plainGo, h.workload)
	if err != nil {
		return nil, err
	}
	var contestants []*contestant
	for _, impl := range h.opts.implementations {
		if !h.programs.has(impl, h.workload) {
			continue
		}
		c := oracle
		if impl != plainGo {
			if c, err = h.enter(ctx, impl, h.workload); err != nil {
				return nil, err
			}
		}
		if err := compareResults(c.results, oracle.results); err != nil {
			return nil, c.blame(err)
		}
		contestants = append(contestants, c)
	}
	return contestants, nil
}

func (h *heat) enter(ctx context.Context, impl implementation, w workload) (*contestant, error) {
	c, err := startContestant(h.programs.command(ctx, impl, w), fmt.Sprintf("%s as %s", w.name, impl.name), impl.name)
	if err != nil {
		return nil, err
	}
	h.started = append(h.started, c)
	return c, c.blame(c.warmUp())
}

// race starts each round with the next contestant, so that none always runs at the same point of it.
func (h *heat) race(field []*contestant) error {
	for _, c := range field {
		if err := c.calibrate(h.opts.turn); err != nil {
			return c.blame(err)
		}
	}
	for round := range h.opts.rounds {
		for i := range field {
			c := field[(round+i)%len(field)]
			if err := c.takeTurn(); err != nil {
				return c.blame(err)
			}
		}
	}
	return nil
}

func (h *heat) summarise(contestants []*contestant, probe *contestant) report.Workload {
	w, s := h.workload, h.opts.shapeOf(h.workload)
	summary := report.Workload{Name: w.name}
	for _, c := range contestants {
		summary.Measurements = append(summary.Measurements, c.measured)
	}
	if w.timesLaunches {
		summary.EmptyLaunches = s.steps
	}
	if w.traffic != nil {
		t := w.traffic(s)
		summary.UnfusedBytes, summary.FusedBytes = t.unfused, t.fused
	}
	if probe != nil {
		bytes := bandwidthProbe.traffic(h.opts.shapeOf(bandwidthProbe)).fused
		summary.Bandwidth = float64(bytes) / probe.measured.Seconds.Median()
	}
	return summary
}

func (h *heat) close() error {
	var errs []error
	for _, c := range h.started {
		errs = append(errs, c.blame(c.close()))
	}
	return errors.Join(errs...)
}
