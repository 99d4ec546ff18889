// Package report turns the benchmark's measurements into ratios and tables.
//
// A figure that needs something that was not measured is NaN, and prints as a dash.
package report

import (
	"math"
	"slices"
)

// An Implementation is one way to run a workload.
type Implementation string

// The implementations.
const (
	PlainGo     Implementation = "go"
	Sinter      Implementation = "sinter"
	FusionOff   Implementation = "fusion-off"  // Sinter with a launch for each loop
	LaunchEach  Implementation = "launch-each" // Sinter with a launch for each parent or generation
	OpenMP      Implementation = "openmp"
	Kokkos      Implementation = "kokkos"
	RAJA        Implementation = "raja"
	Halide      Implementation = "halide"
	Tuned       Implementation = "tuned" // C, tuned by hand
	CUDA        Implementation = "cuda"
	FusedCUDA   Implementation = "cuda-fused"
	DynamicCUDA Implementation = "cuda-dynamic" // CUDA dynamic parallelism
	Torch       Implementation = "torch"
)

// A Report is one run of the benchmark.
type Report struct {
	Device          string
	InstructionSet  string // of Sinter and the peers, on the processor
	Accelerator     bool
	Threads, Rounds int
	Notes           []string         // the peers' versions, or why they are absent or were left out
	IdleGoBytes     int64            // peak memory of a Go process that does nothing
	Variants        []Implementation // of Sinter, from Without
	Workloads       []Workload
}

// A Workload holds the measurements that were interleaved with each other.
type Workload struct {
	Name, Suite  string
	Measurements []Measurement

	// EmptyLaunches is the launches in a call that does nothing else, and 0 for real work.
	EmptyLaunches int
	// UnfusedBytes and FusedBytes are a call's memory traffic, or 0 when it stays in cache.
	UnfusedBytes, FusedBytes int64
	// Bandwidth is the bytes per second that memory delivered in the same rounds, or 0.
	Bandwidth float64
	// Growth is nil unless a larger problem was timed too.
	Growth *Growth
}

// A Measurement is of one implementation of one workload.
type Measurement struct {
	Implementation Implementation
	Seconds        Samples // per call

	// Totals over the timed calls; all but Calls come from Go processes only.
	Calls, Allocations, Launches, Fallbacks, CopiedBytes int64
	// Peak resident memory after one call and after all of them, or 0 when unknown.
	FirstCallPeakBytes, PeakBytes int64
}

// of returns an empty measurement for an implementation that did not run.
func (w Workload) of(impl Implementation) Measurement {
	for _, m := range w.Measurements {
		if m.Implementation == impl {
			return m
		}
	}
	return Measurement{}
}

func (r *Report) ran(impl Implementation) bool {
	return slices.ContainsFunc(r.Workloads, func(w Workload) bool { return len(w.of(impl).Seconds) > 0 })
}

// fastestPeer chooses among those that nobody tuned by hand.
func (w Workload) fastestPeer() Measurement {
	var fastest Measurement
	for _, impl := range []Implementation{OpenMP, Kokkos, RAJA, Halide} {
		if m := w.of(impl); len(fastest.Seconds) == 0 || m.Seconds.Median() < fastest.Seconds.Median() {
			fastest = m
		}
	}
	return fastest
}

// speedUp is how many times as fast as other Sinter ran.
func (w Workload) speedUp(other Measurement) float64 {
	return other.Seconds.Median() / w.of(Sinter).Seconds.Median()
}

// bytesPerSecond credits those that fuse with the hand-fused traffic only, whatever more they move.
func (w Workload) bytesPerSecond(m Measurement) float64 {
	bytes := w.FusedBytes
	switch m.Implementation {
	case PlainGo, FusionOff, OpenMP, Kokkos, RAJA, CUDA:
		bytes = w.UnfusedBytes
	}
	return known(float64(bytes)) / m.Seconds.Median()
}

func (w Workload) bandwidthShare(m Measurement) float64 {
	return w.bytesPerSecond(m) / known(w.Bandwidth)
}

// memoryRatio compares peak bytes with those of C with OpenMP plus the Go runtime.
func (r *Report) memoryRatio(w Workload, peak int64) float64 {
	return known(float64(peak)) / (known(float64(w.of(OpenMP).PeakBytes)) + float64(r.IdleGoBytes))
}

// known turns the zero that stands for "not measured" into NaN.
func known(x float64) float64 {
	if x == 0 {
		return math.NaN()
	}
	return x
}
