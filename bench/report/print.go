package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String gives every measurement first and Sinter's ratios last.
func (r *Report) String() string {
	sections := []string{r.heading()}
	for _, w := range r.Workloads {
		sections = append(sections, r.measurementTable(w).String())
	}
	resources := "Sinter's resources (C+Go is the peak of openmp plus an idle Go process; allocations include the source's own makes)"
	if r.Accelerator {
		resources = "Sinter's resources (allocations are the host's; copies are those between host and device)"
	}
	sections = append(sections,
		titled(resources, r.resourceTable()),
		titled("Sinter's cost of an empty launch", r.launchTable()))
	for _, suite := range r.suites() {
		sections = append(sections, titled("Sinter's speed: "+suite, r.speedTable(suite)))
	}
	sections = append(sections,
		r.headline(),
		titled("What techniques contribute: Sinter's time without them, over its time with them", r.techniqueTable()),
		titled("Sinter on a larger problem (time is per call; memory is the peak less an idle Go process)", r.growthTable()))
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

func (r *Report) suites() (names []string) {
	for _, w := range r.Workloads {
		if !slices.Contains(names, w.Suite) {
			names = append(names, w.Suite)
		}
	}
	return names
}

func titled(title string, t table) string {
	if body := t.String(); body != "" {
		return title + "\n" + body
	}
	return ""
}

func (r *Report) heading() string {
	lines := []string{fmt.Sprintf("device: %s, threads: %d, rounds: %d", r.Device, r.Threads, r.Rounds)}
	if r.InstructionSet != "" {
		lines[0] += ", instruction set: " + r.InstructionSet
	}
	lines = append(lines, r.Notes...)
	if r.ran(FusionOff) {
		lines = append(lines, "fusion-off: Sinter, fusion off (SINTER_FUSION=off)")
	}
	if !r.Accelerator {
		lines = append(lines, "idle Go process: "+megabytes(r.IdleGoBytes))
	}
	lines = append(lines,
		"All that were timed agree with plain Go. Times are medians; spread is the interquartile range over the median.",
		"Traffic is that of the loops as written, but for those that fuse that of the hand-fused loops.",
		"Every time step counts as a pass over memory, also where steps are blocked.")
	return strings.Join(lines, "\n") + "\n"
}

func (r *Report) measurementTable(w Workload) table {
	unit, units := "per call", 1.0
	if w.EmptyLaunches > 0 {
		unit, units = "per launch", float64(w.EmptyLaunches)
	}
	bandwidth := "of bandwidth"
	if w.Bandwidth > 0 {
		bandwidth = "of " + gigabytesPerSecond(w.Bandwidth)
	}
	t := table{{w.Name, unit, "spread", "traffic", bandwidth}}
	if !r.Accelerator {
		t.extend("peak memory")
	}
	for _, m := range w.Measurements {
		t.add("  "+string(m.Implementation), duration(m.Seconds.Median()/units), number("%.1f%%", 100*m.Seconds.Spread()),
			gigabytesPerSecond(w.bytesPerSecond(m)), percent(w.bandwidthShare(m)))
		if !r.Accelerator {
			t.extend(megabytes(m.PeakBytes))
		}
	}
	if r.Accelerator && w.Bandwidth > 0 {
		t.add("  device copy", "", "", gigabytesPerSecond(w.Bandwidth), percent(1))
	}
	return t
}

func (r *Report) sinterWorkloads() []Workload {
	return slices.DeleteFunc(slices.Clone(r.Workloads), func(w Workload) bool { return len(w.of(Sinter).Seconds) == 0 })
}

func (r *Report) resourceTable() table {
	t := table{{"workload", "launches/call", "allocs/call", "allocs/launch", "fallbacks"}}
	if r.Accelerator {
		t.extend("bytes copied/call")
	} else {
		t.extend("peak of C+Go", "after one call")
	}
	for _, w := range r.sinterWorkloads() {
		m := w.of(Sinter)
		calls, launches, allocations := float64(m.Calls), float64(m.Launches), float64(m.Allocations)
		t.add(w.Name, number("%.0f", launches/calls), number("%.1f", allocations/calls), number("%.3f", allocations/launches),
			strconv.FormatInt(m.Fallbacks, 10))
		if r.Accelerator {
			t.extend(number("%.0f", float64(m.CopiedBytes)/calls))
		} else {
			t.extend(times(r.memoryRatio(w, m.PeakBytes)), times(r.memoryRatio(w, m.FirstCallPeakBytes)))
		}
	}
	return t
}

func (r *Report) launchTable() table {
	peer := OpenMP
	if r.ran(CUDA) {
		peer = CUDA
	} else if r.Accelerator {
		return nil // there is nothing to compare with
	}
	t := table{{"workload", "sinter", string(peer), "of " + string(peer) + "'s"}}
	for _, w := range r.sinterWorkloads() {
		if launches := float64(w.EmptyLaunches); launches > 0 {
			sinter, other := w.of(Sinter).Seconds.Median()/launches, w.of(peer).Seconds.Median()/launches
			t.add(w.Name, duration(sinter), duration(other), number("%.1f%%", 100*sinter/other))
		}
	}
	return t
}
