package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter-go/sinter"
)

// A worker is a process that holds one implementation of one workload: this program started as
// "bench worker", or a peer. It answers each line of standard input with a line of numbers, and
// exits when the input ends.
//
//	run N     makes N calls; replies with the seconds they took, to which a Go worker adds the
//	          heap allocations, launches, fallbacks and copied bytes that they caused
//	results   replies with the workload's results
const workerCommand = "worker"

func isWorker(args []string) bool { return len(args) > 0 && args[0] == workerCommand }

// A goWorker runs plain Go or Sinter.
type goWorker struct {
	problem problem
	// These are nil for plain Go.
	device *sinter.Device
	kept   *sinter.Kept
}

func runWorker(args []string) (err error) {
	var s shape
	flags := flag.NewFlagSet(workerCommand, flag.ContinueOnError)
	name := flags.String("workload", "", "what to run; without it the worker shows what an idle Go process costs")
	twin := flags.Bool("twin", false, "run Sinter's twin rather than plain Go")
	each := flags.Bool("launch-each", false, "run the twin that has a launch for each parent or generation")
	device := flags.String("device", "", "the twin's device")
	flags.IntVar(&s.size, "size", 0, "the workload's size")
	flags.IntVar(&s.steps, "steps", 0, "the workload's steps")
	if err := flags.Parse(args); err != nil {
		return err
	}

	var w goWorker
	if w.problem, err = setUpByName(*name, s); err != nil {
		return err
	}
	if *each {
		w.problem.twin = w.problem.launchEach
	}
	if *twin {
		if w.device, err = sinter.Open(*device); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, w.device.Close()) }()
		if w.kept, err = w.device.Keep(w.problem.arrays...); err != nil {
			return err
		}
	}
	return w.serve()
}

func setUpByName(name string, s shape) (problem, error) {
	if name == "" {
		return problem{plain: func() {}, results: func() []float64 { return nil }}, nil
	}
	i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })
	if i < 0 {
		return problem{}, fmt.Errorf("unknown workload %q", name)
	}
	return workloads[i].setUp(s), nil
}

func (w goWorker) serve() error {
	requests := bufio.NewScanner(os.Stdin)
	for requests.Scan() {
		numbers, err := w.answer(requests.Text())
		if err != nil {
			return err
		}
		var reply []byte
		for _, number := range numbers {
			reply = fmt.Appendf(reply, "%g ", number)
		}
		if _, err := os.Stdout.Write(append(reply, '\n')); err != nil {
			return err
		}
	}
	return requests.Err()
}

func (w goWorker) answer(request string) ([]float64, error) {
	if request == "results" {
		return w.results()
	}
	count, isRun := strings.CutPrefix(request, "run ")
	calls, err := strconv.Atoi(count)
	if !isRun || err != nil {
		return nil, fmt.Errorf("unknown request %q", request)
	}

	before := w.counters()
	start := time.Now()
	for range calls {
		if err := w.call(); err != nil {
			return nil, err
		}
	}
	elapsed := time.Since(start)
	after := w.counters()
	reply := []float64{elapsed.Seconds()}
	for i := range after {
		reply = append(reply, float64(after[i]-before[i]))
	}
	return reply, nil
}

func (w goWorker) results() ([]float64, error) {
	if w.kept != nil {
		if err := w.kept.Pull(); err != nil {
			return nil, err
		}
	}
	return w.problem.results(), nil
}

func (w goWorker) call() error {
	if w.device == nil {
		w.problem.plain()
		return nil
	}
	return w.problem.twin(context.Background(), w.device)
}

// The running totals that a Go worker reports, in the order of its reply.
const (
	allocationsCounter = iota
	launchesCounter
	fallbacksCounter
	copiedBytesCounter
	numCounters
)

func (w goWorker) counters() (c [numCounters]int64) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	c[allocationsCounter] = int64(memory.Mallocs)
	if w.device != nil {
		stats := w.device.Stats()
		c[launchesCounter], c[fallbacksCounter] = stats.Launches, stats.Fallbacks
		c[copiedBytesCounter] = stats.BytesIn + stats.BytesOut
	}
	return c
}
