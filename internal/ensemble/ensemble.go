// Package ensemble runs many instances of one program, each with its own arguments, on one device.
//
// An instance is a process, so its flags, package variables, output and exit are its own, however it ends. On the processor the
// instances share the cores. On an accelerator they are the host halves, and package hub makes one launch of all of theirs.
package ensemble

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/device"
)

// An Ensemble is what to run.
type Ensemble struct {
	Program Program
	Lines   []Line
	// Parallel, unless 0, is how many instances may run at once on each member of the device.
	Parallel int
	// Folder gets the output of each instance, and the journal. If Relay is set, that output is also copied, in order, to Stdout and Stderr.
	Folder string
	Relay  bool
	// Resume skips the instances that the folder's journal has.
	Resume         bool
	Stdout, Stderr io.Writer
	// Progress, unless nil, is a terminal.
	Progress io.Writer
}

// A Result is how an instance ended.
type Result struct {
	// Instance counts from 1, and Line is its line in the file.
	Instance int      `json:"instance"`
	Line     int      `json:"line"`
	Args     []string `json:"args"`
	Finished bool     `json:"finished"`
	// Status is the exit status. After a Signal it is 128 more than that signal's number, as in a shell.
	Status  int     `json:"status"`
	Signal  string  `json:"signal,omitempty"`
	Seconds float64 `json:"seconds"`
	// Resumed is set if an earlier run finished it.
	Resumed bool `json:"resumed,omitempty"`
}

// Run returns once every instance has ended, or ctx has. The summary holds even if there is an error.
func (e *Ensemble) Run(ctx context.Context, d *device.Device) (*Summary, error) {
	start := time.Now()
	s := &Summary{Version: summaryVersion, Device: d.Name(), Instances: make([]Result, len(e.Lines))}
	for i, line := range e.Lines {
		s.Instances[i] = Result{Instance: i + 1, Line: line.Number, Args: line.Args, Status: -1}
	}
	out := &output{Ensemble: e, results: s.Instances}
	journal, err := out.open()
	if err != nil {
		return nil, err
	}
	var todo []Result
	for _, r := range s.Instances {
		if !r.Finished {
			todo = append(todo, r)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	run := e.runHere
	if d.HasRanks() {
		run = e.lead
	}
	endings, done := make(chan ending), make(chan error)
	go func() {
		err := run(ctx, d, todo, endings, s)
		close(endings)
		done <- err
	}()
	errs := e.collect(endings, out, journal, stop)
	errs = append(errs, out.relay(true), journal.close(), <-done)
	s.Seconds = time.Since(start).Seconds()
	return s, errors.Join(errs...)
}

// An ending is a result, or the reason why the ensemble cannot go on.
type ending struct {
	Result
	err error
}

// runHere runs instances on the members in this process, and adds their figures to s once all that it has started have ended.
func (e *Ensemble) runHere(ctx context.Context, d *device.Device, todo []Result, endings chan<- ending, s *Summary) (err error) {
	var all []*places
	var running sync.WaitGroup
	engines := enginesOf(d)
	for i, hand := range deal(todo, len(engines)) {
		places, errShare := share(ctx, d, engines[i], len(hand), e.Parallel)
		if err = errShare; err != nil {
			break
		}
		all = append(all, places)
		running.Go(func() { e.runAll(ctx, places, hand, endings) })
	}
	running.Wait()
	for _, places := range all {
		err = errors.Join(err, places.end(ctx, s))
	}
	return err
}

func (e *Ensemble) runAll(ctx context.Context, places *places, todo []Result, endings chan<- ending) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, r := range todo {
		place, ok := places.take(ctx)
		if !ok {
			return
		}
		running.Go(func() {
			err := e.runInstance(ctx, place, &r)
			place.line.Close()
			place.leave()
			endings <- ending{r, err}
		})
	}
}

func (e *Ensemble) runInstance(ctx context.Context, at place, r *Result) error {
	stdout, errOut := os.Create(e.file(r.Instance, ".out"))
	stderr, errErr := os.Create(e.file(r.Instance, ".err"))
	err := errors.Join(errOut, errErr)
	if err == nil {
		cmd := e.Program.command(at, r.Args)
		cmd.Stdout, cmd.Stderr = stdout, stderr
		err = runApart(ctx, cmd, at, r)
		err = errors.Join(err, stdout.Close(), stderr.Close())
	}
	if err == nil && !r.Finished {
		err = errors.Join(setAside(stdout.Name()), setAside(stderr.Name()))
	}
	return err
}

// collect calls stop at the first error.
func (e *Ensemble) collect(endings <-chan ending, out *output, j *journal, stop func()) (errs []error) {
	bar := newProgress(e.Progress, out.results)
	defer bar.close()
	out.beforeWriting = bar.erase
	for err := out.relay(false); ; {
		if err != nil && len(errs) == 0 {
			errs = append(errs, err)
			stop()
		}
		select {
		case <-bar.ticks():
			bar.draw()
		case end, more := <-endings:
			if !more {
				return errs
			}
			if out.results[end.Instance-1], err = end.Result, end.err; err == nil && end.Finished {
				err = errors.Join(j.add(end.Result), out.relay(false))
			}
		}
	}
}
