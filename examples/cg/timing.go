package main

import (
	"fmt"
	"math"
	"time"
)

// timedRuns is more than one because the first run also pays for cold caches and for starting threads.
// It does not depend on the clock, because the ranks of an MPI job must all make the same calls.
const timedRuns = 2

// timing compares one computation on a device with the same in plain Go.
type timing struct {
	device          string
	launches        int64 // in one run
	plain, compiled time.Duration
}

// compare times the twin first, so that a failure is reported as early as can be.
func compare(dev device, compiled, plain func() error) (timing, error) {
	t := timing{device: dev.name}
	var err error
	t.compiled, err = bestTime(func() error {
		before := dev.launches()
		err := compiled()
		t.launches = dev.launches() - before
		return err
	})
	if err != nil {
		return timing{}, err
	}
	if t.plain, err = bestTime(plain); err != nil {
		return timing{}, fmt.Errorf("in plain Go: %w", err)
	}
	return t, nil
}

func bestTime(run func() error) (time.Duration, error) {
	best := time.Duration(math.MaxInt64)
	for range timedRuns {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best, nil
}

func (t timing) String() string {
	return fmt.Sprintf("device: %s\nlaunches: %d\nplain Go time: %.4g s\nSinter time: %.4g s\nspeed-up: %.2f\n",
		t.device, t.launches, t.plain.Seconds(), t.compiled.Seconds(), t.plain.Seconds()/t.compiled.Seconds())
}
