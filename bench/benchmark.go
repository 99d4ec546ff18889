package main

import (
	"context"
	"errors"
	"log"
	"runtime"

	"github.com/sinter-go/sinter/bench/report"
)

// bandwidthProbe takes turns beside the workloads that run from memory. It exists in C alone.
var bandwidthProbe = workload{
	name:    "bandwidth",
	folder:  "bandwidth",
	full:    shape{size: 20_000_000},
	tiny:    shape{size: 100_000},
	traffic: sweeps(3, 3),
}

func benchmark(ctx context.Context, opts options) (*report.Report, error) {
	programs, notes, err := findPrograms(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := programs.build(ctx); err != nil {
		return nil, err
	}
	r := &report.Report{Device: opts.device, Threads: runtime.GOMAXPROCS(0), Rounds: opts.rounds, Notes: notes}
	if r.IdleGoBytes, err = idleGoMemory(ctx, programs); err != nil {
		return nil, err
	}
	for _, w := range opts.workloads {
		log.Printf("timing %s", w.name)
		h := heat{programs: programs, opts: opts, workload: w}
		measured, err := h.run(ctx)
		if err := errors.Join(err, h.close()); err != nil {
			return nil, err
		}
		r.Workloads = append(r.Workloads, measured)
	}
	return r, nil
}

func idleGoMemory(ctx context.Context, programs *programs) (int64, error) {
	idle, err := startContestant(programs.command(ctx, plainGo, workload{}), "idle Go", report.PlainGo)
	if err != nil {
		return 0, err
	}
	err = errors.Join(idle.warmUp(), idle.close())
	return idle.measured.FirstCallPeakBytes, idle.blame(err)
}
