package main

import (
	"fmt"
	"math"
	"os/exec"
	"time"

	"github.com/sinter-go/sinter/bench/report"
)

// A contestant is one implementation of one workload, and what has been measured of it so far.
type contestant struct {
	*process
	label        string // for errors
	results      []float64
	callsPerTurn int
	measured     report.Measurement
}

func startContestant(cmd *exec.Cmd, label string, name report.Implementation, t target) (*contestant, error) {
	p, err := startProcess(cmd, t)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	return &contestant{process: p, label: label, measured: report.Measurement{Implementation: name}}, nil
}

// checkedCalls is more than one so that state left behind by a first call shows in the results.
const checkedCalls = 2

// warmUp makes the untimed calls and fetches their results.
func (c *contestant) warmUp() (err error) {
	for call := range checkedCalls {
		if _, _, err = c.run(1); err != nil {
			return err
		}
		if call == 0 {
			if c.measured.FirstCallPeakBytes, err = c.peakMemory(); err != nil {
				return err
			}
		}
	}
	c.results, err = c.ask("results")
	return err
}

// calibrate finds how many calls fill a turn. It tries them, because a lone call of a short
// workload mostly times the waking of threads.
func (c *contestant) calibrate(turn time.Duration) error {
	for c.callsPerTurn = 1; ; {
		seconds, _, err := c.run(c.callsPerTurn)
		if err != nil || seconds >= turn.Seconds()/2 {
			return err
		}
		growth := min(turn.Seconds()/seconds, 100)
		c.callsPerTurn = int(math.Ceil(float64(c.callsPerTurn) * growth))
	}
}

func (c *contestant) takeTurn() error {
	seconds, counters, err := c.run(c.callsPerTurn)
	if err != nil {
		return err
	}
	m := &c.measured
	m.Seconds = append(m.Seconds, seconds/float64(c.callsPerTurn))
	m.Calls += int64(c.callsPerTurn)
	if len(counters) == numCounters {
		m.Allocations += int64(counters[allocationsCounter])
		m.Launches += int64(counters[launchesCounter])
		m.Fallbacks += int64(counters[fallbacksCounter])
		m.CopiedBytes += int64(counters[copiedBytesCounter])
	}
	m.PeakBytes, err = c.peakMemory()
	return err
}

func (c *contestant) run(calls int) (seconds float64, counters []float64, err error) {
	reply, err := c.ask(fmt.Sprintf("run %d", calls))
	if err != nil {
		return 0, nil, err
	}
	if len(reply) == 0 {
		return 0, nil, fmt.Errorf("no time in the reply to run %d", calls)
	}
	return reply[0], reply[1:], nil
}

// blame names the contestant in err, if there is one.
func (c *contestant) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.label, err)
}
