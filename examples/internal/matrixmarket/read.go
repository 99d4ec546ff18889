// Package matrixmarket reads sparse matrices from Matrix Market files, as people save them.
//
// It takes coordinate and array files; real, integer and pattern values; and general, symmetric and
// skew-symmetric storage. The text may be gzipped, in UTF-8 or UTF-16, with any line ending and letter case.
//
// Where the format is silent:
//   - repeated entries are summed, except in a pattern, whose values are all 1;
//   - a symmetric file may store an entry in either triangle, or in both if the two agree;
//   - text after the last entry is ignored, unless it looks like more data;
//   - the last line needs no line ending, so a file cut between two digits of its last number reads as whole.
//
// Memory use follows the data that is present, never the size line alone.
package matrixmarket

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/examples/internal/textfile"
)

// ReadFile reads the matrix in the named file. Its errors start with that name.
func ReadFile(path string) (sparse.CSR, error) {
	file, err := os.Open(path)
	if err != nil {
		return sparse.CSR{}, err
	}
	defer func() { _ = file.Close() }() // only read from, so nothing can be lost
	a, err := Read(file)
	if err != nil {
		return sparse.CSR{}, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// Read reads one matrix, and fills in the triangle that a symmetric file leaves out.
// Its errors give the cause, and the line where there is one.
func Read(r io.Reader) (sparse.CSR, error) {
	lines, err := textfile.Open(r)
	if err != nil {
		return sparse.CSR{}, err
	}
	return ReadLines(lines)
}

// ReadLines is Read for text that is already open.
func ReadLines(lines *textfile.Lines) (sparse.CSR, error) {
	h, err := readHeader(lines)
	if err != nil {
		return sparse.CSR{}, err
	}
	entries, err := readEntries(lines, h)
	if err != nil {
		return sparse.CSR{}, err
	}
	return assemble(h, entries)
}

func assemble(h header, entries []sparse.Entry) (sparse.CSR, error) {
	a, err := sparse.FromEntries(h.rows, h.cols, entries)
	if err != nil {
		return sparse.CSR{}, err
	}
	if h.pattern {
		for k := range a.Val {
			a.Val[k] = 1
		}
	}
	for e := range a.Entries {
		if math.IsInf(e.Val, 0) {
			return sparse.CSR{}, fmt.Errorf("the repeats of entry (%d, %d) sum to more than a float64 holds", e.Row+1, e.Col+1)
		}
	}
	if h.symmetry == general {
		return a, nil
	}
	return mirror(a, h.symmetry)
}
