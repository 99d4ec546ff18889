package profile

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A table is what the text and the page both show.
type table struct {
	Heading []string
	Rows    [][]string
}

const missing = "-"

// scaled spells x with three digits, in the largest of the units that it fills. Each is a thousand times the one before.
func scaled(x float64, units ...string) string {
	for ; len(units) > 1 && x >= 999.5; units = units[1:] {
		x /= 1000
	}
	return threeDigits(x) + " " + units[0]
}

func threeDigits(x float64) string {
	switch {
	case x >= 99.95:
		return fmt.Sprintf("%.0f", x)
	case x >= 9.995:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

func duration(seconds float64) string { return scaled(seconds*1e9, "ns", "µs", "ms", "s") }
func percent(share float64) string    { return fmt.Sprintf("%.0f%%", 100*share) }

// figure spells one that rests on a row's counts, unless it is zero.
func (r *Row) figure(x float64, spell func(float64) string) string {
	if x == 0 {
		return missing
	} else if r.Uncounted {
		return "≤" + spell(x)
	}
	return spell(x)
}

func (r *Row) bytes() string {
	return r.figure(r.Bytes, func(x float64) string { return scaled(x, "B", "kB", "MB", "GB", "TB") })
}

func (r *Row) rate(amount float64) string {
	if r.Seconds == 0 || r.Kind == record.PeerCopy {
		return missing
	}
	return r.figure(amount/r.Seconds/1e9, threeDigits)
}

// lines spells a list of places, with each file once.
func lines(list []record.Line) string {
	text := ""
	for i, l := range list {
		if i > 0 && l.Package == list[i-1].Package && l.File == list[i-1].File {
			text += fmt.Sprint(",", l.Line)
		} else {
			text += fmt.Sprint(" ", l.File, ":", l.Line)
		}
	}
	return strings.TrimSpace(text)
}

// title names a kernel after the line of its function that leads to it.
func title(function string, at record.Line) string {
	if at.File == "" {
		return function
	}
	return function + " " + lines([]record.Line{at})
}

func (r *Row) remarks() string {
	var parts []string
	if len(r.Loops) > 1 || len(r.Loops) == 1 && r.Loops[0] != r.At {
		parts = append(parts, "loops at "+lines(r.Loops))
	}
	if r.Tiled > 0 {
		parts = append(parts, "tiled in time")
	}
	if r.StandsIn {
		parts = append(parts, "in place of a faster launch")
	}
	return strings.Join(parts, "; ")
}

func (s *Summary) callTable() table {
	t := table{Heading: []string{"twin", "device", "time", "calls"}}
	for _, r := range s.Calls {
		t.Rows = append(t.Rows, []string{path.Base(r.Package) + "." + r.Func, r.Device, duration(r.Seconds), fmt.Sprint(r.Count)})
	}
	return t
}

func (s *Summary) kernelTable() table {
	t := table{Heading: []string{"kernel", "device", "time", "share", "launches", "bytes", "GB/s", "GFLOP/s", "of roofline", ""}}
	for _, r := range s.Kernels {
		t.Rows = append(t.Rows, []string{
			title(r.Func, r.At), r.Device, duration(r.Seconds), percent(r.Seconds / s.seconds()), fmt.Sprint(r.Count), r.bytes(), r.rate(r.Bytes), r.rate(r.Flops),
			r.figure(r.Roofline, func(x float64) string { return percent(x) + " " + r.Bound }), r.remarks(),
		})
	}
	return t
}

func (s *Summary) otherTable() table {
	t := table{Heading: []string{"other work", "device", "time", "share", "count", "bytes", "GB/s"}}
	for _, r := range s.Other {
		t.Rows = append(t.Rows, []string{string(r.Kind), r.Device, duration(r.Seconds), percent(r.Seconds / max(s.seconds(), r.Seconds)), fmt.Sprint(r.Count), r.bytes(), r.rate(r.Bytes)})
	}
	return t
}

// remarks follow the tables.
func (s *Summary) remarks() (lines []string) {
	if s.Ranks > 1 {
		lines = append(lines, fmt.Sprintf("%d ranks: times are those of the slowest, and bytes those of all", s.Ranks))
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Roofs)) {
		roof := s.Roofs[kind]
		lines = append(lines, fmt.Sprintf("roofline of %s: %s GFLOP/s in float64, %s GB/s from memory, %s GB/s at best for these arrays",
			kind, threeDigits(roof.Flops/1e9), threeDigits(roof.Memory()/1e9), threeDigits(roof.Best()/1e9)))
	}
	if slices.ContainsFunc(s.Kernels, func(r *Row) bool { return r.Uncounted }) {
		lines = append(lines, "≤: the data decides how much the kernel does, so its arrays count whole")
	}
	if slices.ContainsFunc(s.Kernels, func(r *Row) bool { return r.Tiled > 0 }) {
		lines = append(lines, "launches that are tiled in time share their trips to memory, so they can pass 100%")
	}
	return append(lines, s.Notes...)
}

// WriteText writes the tables for a terminal.
func (s *Summary) WriteText(to io.Writer) error {
	var text strings.Builder
	for _, t := range []table{s.callTable(), s.kernelTable(), s.otherTable()} {
		if len(t.Rows) == 0 {
			continue
		}
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{t.Heading}, t.Rows...) {
			// A builder does not fail.
			_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
		}
		_ = columns.Flush()
		text.WriteString("\n")
	}
	var all []string
	for line := range strings.Lines(text.String()) {
		all = append(all, strings.TrimRight(line, " \n"))
	}
	_, err := fmt.Fprintln(to, strings.Join(append(all, s.remarks()...), "\n"))
	return err
}
