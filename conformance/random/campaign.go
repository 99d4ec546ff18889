package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinter-go/sinter/conformance/random/batch"
	"github.com/sinter-go/sinter/conformance/random/program"
	"github.com/sinter-go/sinter/conformance/random/trial"
	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// A campaign is a range of programs to try on some devices.
type campaign struct {
	seeds             span
	devices, launcher string
	// batchSize also decides each program's recipe, which is that of batch number (seed-1)/batchSize.
	batchSize uint64
	// off is switched off in every batch.
	off        technique.Set
	wholeLoops bool
	// irregular leaves out the programs that have no long child loops and no recursion.
	irregular bool
}

func (c *campaign) declare(flags *flag.FlagSet, programs, batchSize uint64) {
	c.seeds.declare(flags, programs)
	flags.StringVar(&c.devices, "devices", "go,cpu", "the devices, such as go,cpu or opencl:0,1 or mpi+cpu")
	flags.StringVar(&c.launcher, "launcher", "", "start each batch with this `command`, such as \"mpiexec -n 3\"")
	flags.Uint64Var(&c.batchSize, "batch", batchSize, "how many programs are built together")
	flags.BoolVar(&c.irregular, "irregular", false, "try only the sixth of the programs that recurse or have child loops with lengths from the data")
	flags.BoolVar(&c.wholeLoops, "whole-loops", false, "run host loops as one launch each on accelerators, as ensembles do")
	flags.Var(&c.off, "off", "also do without these `techniques`, to find which one a failure needs")
}

// batches cuts at fixed seeds, so that a program has the same recipe in any range.
func (c campaign) batches(yield func(span, batch.Recipe) bool) {
	for first, end := c.seeds.first, c.seeds.first+c.seeds.count; first < end; {
		number := (first - 1) / c.batchSize
		next := min(end, (number+1)*c.batchSize+1)
		recipe := batch.Rotation(c.devices, number)
		recipe.Launcher = c.launcher
		seeds := span{first, next - first}
		recipe.WholeLoops = c.wholeLoops
		if recipe.Off |= c.off; len(c.programs(seeds)) > 0 && !yield(seeds, recipe) {
			return
		}
		first = next
	}
}

func (c campaign) programs(seeds span) []program.Program {
	return slices.DeleteFunc(seeds.programs(), func(p program.Program) bool { return c.irregular && !program.IsIrregular(p.Seed) })
}

func (c campaign) validate() error {
	if c.seeds.first == 0 || c.seeds.count == 0 || c.batchSize == 0 {
		return errors.New("-seed, -programs and -batch must be at least 1")
	}
	for _, name := range device.SplitNames(c.devices) {
		if !slices.Contains(devicetest.Names, batch.Kind(name)) {
			return fmt.Errorf("%q is not a device; use some of %s", name, strings.Join(devicetest.Names, ","))
		}
	}
	return nil
}

func campaignCommand(flags *flag.FlagSet) func(context.Context) error {
	var c campaign
	c.declare(flags, 1000, 100)
	dir := scratchFlag(flags)
	shrinks := flags.Int("shrink", 3, "how many failing programs to shrink; the rest are only listed")
	return func(ctx context.Context) (err error) {
		if err := c.validate(); err != nil {
			return err
		}
		w, err := batch.Open(ctx, *dir)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, w.Close()) }()
		return c.run(ctx, w, *shrinks)
	}
}

func (c campaign) run(ctx context.Context, w *batch.Workshop, shrinks int) error {
	done, err := readLedger(w.Dir)
	if err != nil {
		return err
	}
	fmt.Printf("compiler %s, programs %v, in %s\n", w.Version, c.seeds, w.Dir)
	var total tally
	defer func() { fmt.Println(total) }()
	for seeds, recipe := range c.batches {
		programs := c.programs(seeds)
		key := fmt.Sprintf("%s %v %v %.6x", w.Version, seeds, recipe, sha256.Sum256(fmt.Append(nil, program.Library, programs)))
		if earlier, ok := done[key]; ok {
			total.add(earlier)
			continue
		}
		t, failures, err := tryBatch(ctx, w, programs, recipe)
		if err != nil {
			return err
		}
		total.add(t)
		fmt.Printf("%v (%v): %d failed, %.2f s a program\n", seeds, recipe, t.Failed, t.perProgram(t.processorTime()))
		if len(failures) == 0 {
			err = appendToLedger(w.Dir, entry{key, t})
		}
		for _, f := range failures {
			fmt.Println(f)
			if shrinks--; shrinks >= 0 && err == nil {
				_, err = f.shrink(ctx, w, fmt.Sprint("program", f.Seed))
			}
		}
		if err != nil {
			return err
		}
	}
	if total.Failed > 0 {
		return fmt.Errorf("%d programs failed", total.Failed)
	}
	return nil
}

func tryBatch(ctx context.Context, w *batch.Workshop, programs []program.Program, recipe batch.Recipe) (tally, []failure, error) {
	clear(w.Time)
	result, err := w.Try(ctx, programs, recipe, batch.Running)
	t := tally{
		Programs: len(programs), Kernels: result.Kernels, Vectorised: result.Vectorised,
		Gen: w.Time[batch.Generating], Build: w.Time[batch.Building], Run: w.Time[batch.Running],
	}
	var failures []failure
	for i, v := range result.Verdicts {
		if t.Add(v.Counts); v.Kind != "" {
			failures = append(failures, failure{programs[i], v, recipe})
		}
	}
	t.Failed = len(failures)
	return t, failures, err
}

// A tally sums up some batches.
type tally struct {
	Programs, Failed, Kernels, Vectorised int
	trial.Counts
	// These are processor times.
	Gen, Build, Run time.Duration
}

func (t *tally) add(other tally) {
	t.Add(other.Counts)
	t.Programs, t.Failed = t.Programs+other.Programs, t.Failed+other.Failed
	t.Kernels, t.Vectorised = t.Kernels+other.Kernels, t.Vectorised+other.Vectorised
	t.Gen, t.Build, t.Run = t.Gen+other.Gen, t.Build+other.Build, t.Run+other.Run
}

func (t tally) processorTime() time.Duration { return t.Gen + t.Build + t.Run }

func (t tally) perProgram(d time.Duration) float64 { return d.Seconds() / float64(max(t.Programs, 1)) }

func (t tally) String() string {
	return fmt.Sprintf("programs  %d, of which %d failed; %d fused loops, %d faulted as they should, %d fell back\n",
		t.Programs, t.Failed, t.Fused, t.Faulted, t.FellBack) +
		fmt.Sprintf("kernels   %d, of which %d vectorised\n", t.Kernels, t.Vectorised) +
		fmt.Sprintf("calls     %d, of which %d faulted and %d fell back\n", t.Calls, t.Faults, t.Fallbacks) +
		fmt.Sprintf("launches  %d, of which a GPU left %d to the host\n", t.Launches, t.HostLaunches) +
		fmt.Sprintf("time      %.3f processor seconds a program: gen %.3f, build %.3f, run %.3f",
			t.perProgram(t.processorTime()), t.perProgram(t.Gen), t.perProgram(t.Build), t.perProgram(t.Run))
}
