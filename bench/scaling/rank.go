package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/sinter-go/sinter"
)

// rounds is how often a rank, or one of the peer's, does its work.
const rounds = 3

// once does some work on a device, or without one as plain Go.
func once(dev *sinter.Device, work string, n, steps int) (sum uint64, err error) {
	if work == "heat" && dev == nil {
		return heat(n, steps), nil
	} else if work == "heat" {
		return heatOn(context.Background(), dev, n, steps)
	}
	ends := make([]float64, n)
	if dev == nil {
		orbits(ends, steps)
	} else {
		err = orbitsOn(context.Background(), dev, ends, steps)
	}
	return math.Float64bits(ends[0]) + math.Float64bits(ends[n-1]), err
}

// runRank prints the least seconds of a round, the result, and the peak kilobytes of the rank's two processes.
func runRank(work string, n, steps int) (err error) {
	dev, err := sinter.Open("mpi+cpu")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	best, sum := time.Duration(math.MaxInt64), uint64(0)
	for range rounds {
		start := time.Now()
		sum, err = once(dev, work, n, steps)
		if best = min(best, time.Since(start)); err != nil {
			return err
		}
	}
	peak := peakKilobytes(os.Getpid())
	if dev.Ranks() > 1 {
		peak += peakKilobytes(os.Getppid())
	}
	_, err = fmt.Println(best.Seconds(), sum, peak)
	return err
}

// peakKilobytes is 0 where the system does not tell.
func peakKilobytes(pid int) (peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &peak)
	return peak
}
