package demo

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/sinter-go/sinter"
)

// timedRuns is more than one because the first run also pays for cold caches and for starting threads.
// It does not depend on the clock, because the ranks of an MPI job must all make the same calls.
const timedRuns = 2

// A Timing compares one computation on a device with the same in plain Go.
type Timing struct {
	device          string
	launches        int64 // in one run
	plain, compiled time.Duration
}

// Compare times the twin first, so that a failure is reported as early as can be.
func Compare(dev *sinter.Device, compiled, plain func() error) (Timing, error) {
	t := Timing{device: dev.String()}
	var err error
	t.compiled, err = bestTime(func() error {
		before := dev.Stats().Launches
		err := compiled()
		t.launches = dev.Stats().Launches - before
		return err
	})
	if err != nil {
		return Timing{}, err
	}
	if t.plain, err = bestTime(plain); err != nil {
		return Timing{}, fmt.Errorf("in plain Go: %w", err)
	}
	return t, nil
}

// CompareKept leaves the twin's arrays on the device meanwhile, so that it times the work and not the copies.
// plain must not write them.
func CompareKept(dev *sinter.Device, arrays []any, compiled, plain func() error) (Timing, error) {
	kept, err := dev.Keep(arrays...)
	if err != nil {
		return Timing{}, err
	}
	t, err := Compare(dev, compiled, plain)
	return t, errors.Join(err, kept.Release())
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

func (t Timing) String() string {
	return fmt.Sprintf("device: %s\nlaunches: %d\nplain Go time: %.4g s\nSinter time: %.4g s\nspeed-up: %.2f\n",
		t.device, t.launches, t.plain.Seconds(), t.compiled.Seconds(), t.plain.Seconds()/t.compiled.Seconds())
}
