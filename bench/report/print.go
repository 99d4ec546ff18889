package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String gives every measurement first and Sinter's ratios last.
func (r *Report) String() string {
	sections := []string{r.heading()}
	for _, w := range r.Workloads {
		sections = append(sections, w.measurementTable().String())
	}
	sections = append(sections,
		titled("Sinter's resources (C+Go is the peak of openmp plus an idle Go process; allocations include the source's own makes)",
			r.resourceTable()),
		titled("Sinter's cost of an empty launch", r.launchTable()),
		titled("Sinter's speed", r.speedTable()))
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

func titled(title string, t table) string {
	if body := t.String(); body != "" {
		return title + "\n" + body
	}
	return ""
}

func (r *Report) heading() string {
	lines := []string{fmt.Sprintf("device: %s, threads: %d, rounds: %d", r.Device, r.Threads, r.Rounds)}
	lines = append(lines, r.Notes...)
	lines = append(lines,
		"idle Go process: "+megabytes(r.IdleGoBytes),
		"All results agree with plain Go. Times are medians; spread is the interquartile range over the median.",
		"Traffic is that of the loops as written, but for sinter and fused that of the hand-fused loops.")
	return strings.Join(lines, "\n") + "\n"
}

func (w Workload) measurementTable() table {
	unit, units := "per call", 1.0
	if w.EmptyLaunches > 0 {
		unit, units = "per launch", float64(w.EmptyLaunches)
	}
	bandwidth := "of bandwidth"
	if w.Bandwidth > 0 {
		bandwidth = "of " + gigabytesPerSecond(w.Bandwidth)
	}
	t := table{{w.Name, unit, "spread", "traffic", bandwidth, "peak memory"}}
	for _, m := range w.Measurements {
		t.add("  "+string(m.Implementation), duration(m.Seconds.Median()/units), number("%.1f%%", 100*m.Seconds.Spread()),
			gigabytesPerSecond(w.bytesPerSecond(m)), percent(w.bandwidthShare(m)), megabytes(m.PeakBytes))
	}
	return t
}

func (r *Report) sinterWorkloads() []Workload {
	return slices.DeleteFunc(slices.Clone(r.Workloads), func(w Workload) bool { return len(w.of(Sinter).Seconds) == 0 })
}

func (r *Report) resourceTable() table {
	t := table{{"workload", "launches/call", "allocs/call", "allocs/launch", "fallbacks", "peak of C+Go", "after one call"}}
	for _, w := range r.sinterWorkloads() {
		m := w.of(Sinter)
		calls, launches, allocations := float64(m.Calls), float64(m.Launches), float64(m.Allocations)
		t.add(w.Name, number("%.0f", launches/calls), number("%.1f", allocations/calls), number("%.3f", allocations/launches),
			strconv.FormatInt(m.Fallbacks, 10), times(r.memoryRatio(w, m.PeakBytes)), times(r.memoryRatio(w, m.FirstCallPeakBytes)))
	}
	return t
}

func (r *Report) launchTable() table {
	t := table{{"workload", "sinter", "openmp", "of openmp's"}}
	for _, w := range r.sinterWorkloads() {
		if launches := float64(w.EmptyLaunches); launches > 0 {
			sinter, openMP := w.of(Sinter).Seconds.Median()/launches, w.of(OpenMP).Seconds.Median()/launches
			t.add(w.Name, duration(sinter), duration(openMP), number("%.1f%%", 100*sinter/openMP))
		}
	}
	return t
}

func (r *Report) speedTable() table {
	t := table{{"workload", "over plain Go", "fastest peer", "over it", "of hand-fused", "of bandwidth"}}
	var overGo, overPeer, ofFused []float64
	for _, w := range r.sinterWorkloads() {
		if w.EmptyLaunches > 0 {
			continue
		}
		peer := w.fastestPeer()
		g, p, f := w.speedUp(w.of(PlainGo)), w.speedUp(peer), w.speedUp(w.of(Fused))
		overGo, overPeer, ofFused = append(overGo, g), append(overPeer, p), append(ofFused, f)
		t.add(w.Name, times(g), cmp.Or(string(peer.Implementation), missing), times(p), percent(f), percent(w.bandwidthShare(w.of(Sinter))))
	}
	if len(overGo) > 1 {
		t.add("geometric mean", times(geometricMean(overGo)), "", times(geometricMean(overPeer)), percent(geometricMean(ofFused)))
	}
	return t
}
