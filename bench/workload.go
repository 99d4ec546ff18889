package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/sinter-go/sinter"
)

// A suite is a set of workloads with a geometric mean of its own.
type suite string

const (
	fusion    suite = "fusion"     // chains of simple loops
	kernels   suite = "kernels"    // loop nests that experts tune by hand
	nested    suite = "nested"     // child loops on a power-law graph
	shortRows suite = "short-rows" // child loops that are all short
	adaptive  suite = "adaptive"   // child loops and recursion that follow a shape
	chains    suite = "chains"     // recursion in which each call needs the last
)

// workloads holds what is measured, by suite and then by name.
var workloads []workload

// add enters a workload. Each has a file workload_NAME.go that calls this, and a folder in peers/src.
// A peer whose file is missing from the folder is left out for that workload.
func (s suite) add(w workload) workload {
	w.suite = s
	workloads = append(workloads, w)
	slices.SortFunc(workloads, func(a, b workload) int { return cmp.Or(cmp.Compare(a.suite, b.suite), cmp.Compare(a.name, b.name)) })
	return w
}

type workload struct {
	name            string
	suite           suite
	folder          string // of its peers, in peers/src
	full, gpu, tiny shape  // on cuda, gpu, if set, is used in place of full: its arrays far outgrow any L2 cache
	setUp           func(shape) problem

	// tolerance replaces usualTolerance where the work is done in float32.
	tolerance float64
	// points counts the points that a size stands for. It is nil unless memory bounds the loops as written.
	points func(size int) int
	// traffic is nil when the data stay in cache.
	traffic func(shape) traffic
	// sinterEnv is added to the environment of Sinter's process.
	sinterEnv []string
	// hasLaunchEach is set if its problem has a launchEach.
	hasLaunchEach bool
	// cpuOnly keeps it out of a run on an accelerator, unless -workloads names it.
	cpuOnly bool
	// isProbe marks what measures the machine: it has no results, and no flag resizes it.
	isProbe bool
	// timesLaunches marks a call as shape.steps launches that do no work. It is reported per
	// launch, and kept out of the geometric mean.
	timesLaunches bool
}

// A shape sizes a workload, which gives the two numbers their meaning.
type shape struct{ size, steps int }

func line(size int) int   { return size }
func square(size int) int { return size * size }
func cube(size int) int   { return size * size * size }

// A problem is a workload with its data. Calls may be repeated, each on what the last one left.
type problem struct {
	arrays []any // all that the calls use, to be kept on the device
	plain  func()
	twin   func(context.Context, *sinter.Device) error
	// launchEach is the twin of a source with a launch for each parent, or for each generation.
	launchEach func(context.Context, *sinter.Device) error
	// plainEach is that source as plain Go.
	plainEach func()
	results   func() []float64 // in the order of the peers' print_results
}
