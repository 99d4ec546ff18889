package report

import (
	"cmp"
	"slices"
)

// A column of the speed table has a cell for each workload, and one for their geometric mean.
type column struct {
	heading string
	cell    func(Workload) string
	mean    func([]Workload) string // nil where a mean would say nothing
}

func ratioColumn(heading string, format func(float64) string, ratio func(Workload) float64) column {
	return column{heading, func(w Workload) string { return format(ratio(w)) }, func(workloads []Workload) string {
		var ratios []float64
		for _, w := range workloads {
			ratios = append(ratios, ratio(w))
		}
		return format(geometricMean(ratios))
	}}
}

func (r *Report) speedColumns() (columns []column) {
	against := func(impl Implementation, heading string, format func(float64) string, always bool) {
		if always || r.ran(impl) {
			columns = append(columns, ratioColumn(heading, format, func(w Workload) float64 { return w.speedUp(w.of(impl)) }))
		}
	}
	against(PlainGo, "over plain Go", times, !r.Accelerator)
	against(FusionOff, "over fusion off", times, false)
	against(LaunchEach, "over a launch each", times, false)
	if !r.Accelerator {
		columns = append(columns,
			column{heading: "fastest peer", cell: func(w Workload) string { return cmp.Or(string(w.fastestPeer().Implementation), missing) }},
			ratioColumn("over it", times, func(w Workload) float64 { return w.speedUp(w.fastestPeer()) }))
	}
	against(Tuned, "of hand-tuned C", percent, !r.Accelerator)
	against(CUDA, "over unfused CUDA", times, false)
	against(FusedCUDA, "of hand-fused CUDA", percent, false)
	against(DynamicCUDA, "over dynamic parallelism", times, false)
	against(Torch, "over torch.compile", times, false)
	if !r.Accelerator || slices.ContainsFunc(r.Workloads, func(w Workload) bool { return w.Bandwidth > 0 }) {
		columns = append(columns, column{heading: "of bandwidth", cell: func(w Workload) string { return percent(w.bandwidthShare(w.of(Sinter))) }})
	}
	return columns
}

func (r *Report) speedTable(suite string) table {
	workloads := slices.DeleteFunc(r.sinterWorkloads(), func(w Workload) bool { return w.Suite != suite || w.EmptyLaunches > 0 })
	return tableOf(r.speedColumns(), workloads)
}

func tableOf(columns []column, workloads []Workload) table {
	var t table
	addRow := func(name string, cell func(column) string) {
		t.add(name)
		for _, c := range columns {
			t.extend(cell(c))
		}
	}
	addRow("workload", func(c column) string { return c.heading })
	for _, w := range workloads {
		addRow(w.Name, func(c column) string { return c.cell(w) })
	}
	if len(workloads) > 1 {
		addRow("geometric mean", func(c column) string {
			if c.mean == nil {
				return ""
			}
			return c.mean(workloads)
		})
	}
	return t
}
