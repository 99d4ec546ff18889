package report

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

const missing = "-"

func number(format string, x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return missing
	}
	return fmt.Sprintf(format, x)
}

func times(x float64) string       { return number("%.2fx", x) }
func percent(x float64) string     { return number("%.0f%%", 100*x) }
func megabytes(bytes int64) string { return number("%.1f MB", known(float64(bytes))/1e6) }

func gigabytesPerSecond(bytesPerSecond float64) string {
	return number("%.1f GB/s", bytesPerSecond/1e9)
}

func duration(seconds float64) string {
	switch {
	case seconds >= 1:
		return number("%.2f s", seconds)
	case seconds >= 1e-3:
		return number("%.2f ms", seconds*1e3)
	case seconds >= 1e-6:
		return number("%.2f µs", seconds*1e6)
	default:
		return number("%.1f ns", seconds*1e9)
	}
}

// A table's first row is its heading.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

// extend adds cells to the last row.
func (t table) extend(cells ...string) { t[len(t)-1] = append(t[len(t)-1], cells...) }

// String aligns the first column to the left and the others to the right. A table with nothing
// under its heading is empty.
func (t table) String() string {
	if len(t) < 2 {
		return ""
	}
	widths := make([]int, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, row := range t {
		line := fmt.Sprintf("%-*s", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			line += fmt.Sprintf("  %*s", widths[i], row[i])
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
