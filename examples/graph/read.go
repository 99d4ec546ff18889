package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sinter-go/sinter/examples/graph/graphs"
	"github.com/sinter-go/sinter/examples/internal/matrixmarket"
	"github.com/sinter-go/sinter/examples/internal/textfile"
)

// maxEdges leaves room for two arcs of each, in 32 bits.
const maxEdges = math.MaxInt32 / 2

// A listing is a graph as its file gives it. Vertex v has the name names[v] there, and those are in order.
type listing struct {
	names []uint64
	edges []graphs.Edge
}

func readFile(path string, weighted bool) (l listing, err error) {
	file, err := os.Open(path)
	if err != nil {
		return l, err
	}
	defer func() { _ = file.Close() }() // only read from, so nothing can be lost
	if l, err = read(file, weighted); err == nil && len(l.edges) > maxEdges {
		err = fmt.Errorf("it has %d edges, and 32-bit indices allow %d", len(l.edges), maxEdges)
	}
	if err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// read tells the format from the first line that is no comment.
func read(r io.Reader, weighted bool) (listing, error) {
	lines, err := textfile.Open(r)
	for err == nil {
		var line string
		if line, err = lines.Next(); err == nil && matrixmarket.IsBanner(line) {
			lines.Unread()
			return readMatrix(lines, weighted)
		} else if len(cells(line)) > 0 {
			lines.Unread()
			return readEdgeList(lines, weighted)
		}
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the file has no edges: it is empty or all comments")
	}
	return listing{}, err
}

func readMatrix(lines *textfile.Lines, weighted bool) (l listing, err error) {
	a, err := matrixmarket.ReadLines(lines)
	if err != nil {
		return l, err
	} else if a.Rows != a.Cols || a.Rows == 0 {
		return l, fmt.Errorf("the matrix is %d x %d, but a graph's is square and has a row for each vertex", a.Rows, a.Cols)
	}
	for v := range a.Rows {
		l.names = append(l.names, uint64(v))
	}
	for e := range a.Entries {
		l.edges = append(l.edges, graphs.Edge{From: e.Row, To: e.Col, Weight: 1})
		if weighted {
			l.edges[len(l.edges)-1].Weight = math.Abs(e.Val)
		}
	}
	return l, nil
}

var blanked = strings.NewReplacer(";", " ", `"`, " ")

// cells splits a line at blanks, commas and semicolons, and takes off quotes.
// Where the vertices have no comma between them, a later one may be a decimal comma, and must not cut a weight short.
func cells(line string) []string {
	words := textfile.Fields(blanked.Replace(line))
	if len(words) > 2 && !strings.Contains(words[0]+words[1], ",") {
		return words
	}
	return textfile.Fields(strings.ReplaceAll(strings.Join(words, " "), ",", " "))
}

func readEdgeList(lines *textfile.Lines, weighted bool) (l listing, err error) {
	var ends []uint64
	for columns := 0; ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return l, err
		}
		row := cells(line)
		if len(row) == 0 || columns == 0 && isHeading(row) {
			continue
		} else if columns == 0 {
			columns = len(row)
		}
		from, to, weight, err := parseEdge(row, columns, weighted)
		if err != nil {
			return l, lines.Locate(err)
		}
		ends, l.edges = append(ends, from, to), append(l.edges, graphs.Edge{Weight: weight})
	}
	if len(ends) == 0 {
		return l, errors.New("the file has no edges; each line must start with two vertex numbers")
	}
	l.names = slices.Clone(ends)
	slices.Sort(l.names)
	l.names = slices.Clip(slices.Compact(l.names))
	for i := range l.edges {
		l.edges[i].From, _ = l.vertex(ends[2*i])
		l.edges[i].To, _ = l.vertex(ends[2*i+1])
	}
	return l, nil
}

func (l listing) vertex(name uint64) (int32, bool) {
	v, found := slices.BinarySearch(l.names, name)
	return int32(v), found
}

func isHeading(row []string) bool { return unicode.IsLetter([]rune(row[0])[0]) }

func parseEdge(row []string, columns int, weighted bool) (from, to uint64, weight float64, err error) {
	if len(row) != columns || columns < 2 {
		// A Matrix Market file that has lost its banner starts so: three sizes, then pairs.
		return 0, 0, 0, fmt.Errorf("expected %d columns, the first two of them vertex numbers, found %s", max(columns, 2), textfile.Quote(row...))
	}
	var names [2]uint64
	for i := range names {
		if names[i], err = strconv.ParseUint(row[i], 10, 64); err != nil {
			return 0, 0, 0, fmt.Errorf("vertex %s is not a whole number from 0 to 2^64-1", textfile.Quote(row[i]))
		}
	}
	if weight = 1; weighted && columns > 2 {
		if weight, err = strconv.ParseFloat(row[2], 64); err != nil || math.IsNaN(weight) || math.IsInf(weight, 0) {
			return 0, 0, 0, fmt.Errorf("weight %s is not a finite number; -unweighted ignores the third column", textfile.Quote(row[2]))
		}
	}
	return names[0], names[1], math.Abs(weight), nil
}
