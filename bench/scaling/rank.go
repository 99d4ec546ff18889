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

// runRank prints the least seconds of a round, the result, and the peak kilobytes of the rank's two processes.
func runRank(work string, n, steps int) (err error) {
	dev, err := sinter.Open("mpi+cpu")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	ctx, best, sum := context.Background(), time.Duration(math.MaxInt64), uint64(0)
	for range rounds {
		start := time.Now()
		if work == "heat" {
			sum, err = heatOn(ctx, dev, n, steps)
		} else {
			ends := make([]float64, n)
			err = orbitsOn(ctx, dev, ends, steps)
			sum = math.Float64bits(ends[0]) + math.Float64bits(ends[n-1])
		}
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
