// Package sparse holds the examples' sparse matrices.
package sparse

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// MaxSize is the most rows, columns or entries that a matrix may have.
// Indices take 32 bits because a sparse product is bound by memory traffic.
const MaxSize = math.MaxInt32 - 1

// CSR is a matrix in compressed sparse row form. Row i holds Val[k] in column Col[k] for
// RowStart[i] <= k < RowStart[i+1], with its columns ascending and distinct.
type CSR struct {
	Rows, Cols int
	RowStart   []int32
	Col        []int32
	Val        []float64
}

// Entry is a value and its position, counted from 0.
type Entry struct {
	Row, Col int32
	Val      float64
}

// FromEntries assembles a matrix from entries in any order.
// Entries that share a position are summed, in the order given.
func FromEntries(rows, cols int, entries []Entry) (CSR, error) {
	if min(rows, cols) < 0 || max(rows, cols, len(entries)) > MaxSize {
		return CSR{}, fmt.Errorf("a %d x %d matrix with %d entries does not fit 32-bit indices", rows, cols, len(entries))
	}
	for _, e := range entries {
		if e.Row < 0 || int(e.Row) >= rows || e.Col < 0 || int(e.Col) >= cols {
			return CSR{}, fmt.Errorf("entry [%d][%d] lies outside a %d x %d matrix", e.Row, e.Col, rows, cols)
		}
	}
	a := CSR{
		Rows:     rows,
		Cols:     cols,
		RowStart: make([]int32, rows+1),
		Col:      make([]int32, 0, len(entries)),
		Val:      make([]float64, 0, len(entries)),
	}
	grouped, rowEnd := groupByRow(rows, entries)
	var start int32
	for i, end := range rowEnd {
		row := grouped[start:end]
		slices.SortStableFunc(row, func(x, y Entry) int { return cmp.Compare(x.Col, y.Col) })
		for k, e := range row {
			if k > 0 && e.Col == row[k-1].Col {
				a.Val[len(a.Val)-1] += e.Val
				continue
			}
			a.Col = append(a.Col, e.Col)
			a.Val = append(a.Val, e.Val)
		}
		a.RowStart[i+1] = int32(len(a.Col))
		start = end
	}
	return a, nil
}

// groupByRow is a stable counting sort. Row i ends just before grouped[rowEnd[i]].
func groupByRow(rows int, entries []Entry) (grouped []Entry, rowEnd []int32) {
	next := make([]int32, rows+1)
	for _, e := range entries {
		next[e.Row+1]++
	}
	for i := range rows {
		next[i+1] += next[i]
	}
	grouped = make([]Entry, len(entries))
	for _, e := range entries {
		grouped[next[e.Row]] = e
		next[e.Row]++
	}
	return grouped, next[:rows]
}

// At returns the value in row i and column j, and whether one is stored there.
func (a CSR) At(i, j int32) (value float64, stored bool) {
	start := a.RowStart[i]
	k, stored := slices.BinarySearch(a.Col[start:a.RowStart[i+1]], j)
	if !stored {
		return 0, false
	}
	return a.Val[int(start)+k], true
}

// Entries yields the stored entries, row by row.
func (a CSR) Entries(yield func(Entry) bool) {
	for i := range int32(a.Rows) {
		for k := a.RowStart[i]; k < a.RowStart[i+1]; k++ {
			if !yield(Entry{Row: i, Col: a.Col[k], Val: a.Val[k]}) {
				return
			}
		}
	}
}
