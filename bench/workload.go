package main

import (
	"context"

	"github.com/sinter-go/sinter"
)

// workloads lists what is measured. To add one, write a workload_NAME.go and a folder in peers/src,
// and list it here. A peer whose file is missing from the folder is left out for that workload.
var workloads = []workload{stream, cgLarge, cgSmall, bicgstab, rk4, eos, launchInline, launchPool}

type workload struct {
	name            string
	folder          string // of its peers, in peers/src
	full, gpu, tiny shape  // on cuda, gpu is used in place of full: its arrays far outgrow any L2 cache
	setUp           func(shape) problem

	// traffic is nil when the data stay in cache.
	traffic func(shape) traffic
	// sinterEnv is added to the environment of Sinter's process.
	sinterEnv []string
	// cpuOnly keeps it out of a run on an accelerator, unless -workloads names it.
	cpuOnly bool
	// timesLaunches marks a call as shape.steps launches that do no work. It is reported per
	// launch, and kept out of the geometric mean.
	timesLaunches bool
}

// A shape sizes a workload, which gives the two numbers their meaning.
type shape struct{ size, steps int }

// A problem is a workload with its data. Calls may be repeated, each on what the last one left.
type problem struct {
	arrays  []any // all that the calls use, to be kept on the device
	plain   func()
	twin    func(context.Context, *sinter.Device) error
	results func() []float64 // in the order of the peers' print_results
}
