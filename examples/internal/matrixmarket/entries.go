package matrixmarket

import (
	"errors"
	"fmt"
	"io"

	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/examples/internal/textfile"
)

// readEntries reads the rest of the file.
func readEntries(lines *textfile.Lines, h header) ([]sparse.Entry, error) {
	parse := h.parseCoordinate
	if h.dense {
		parse = h.denseParser()
	}
	var entries []sparse.Entry // grown as they arrive, since the size line may be wrong
	for found := range h.entries {
		fields, err := lines.NextFields()
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("line %d: the file ends after %d of the %d entries that line %d declares: "+
				"it is truncated, or the size line is wrong", lines.Number, found, h.entries, h.sizeLine)
		}
		if err != nil {
			return nil, err
		}
		e, err := parse(fields)
		if err != nil {
			return nil, lines.Locate(err)
		}
		if !h.dense || e.Val != 0 {
			entries = append(entries, e)
		}
	}
	return entries, skipTrailer(lines, h)
}

func (h header) parseCoordinate(fields []string) (e sparse.Entry, err error) {
	switch {
	case h.pattern && len(fields) != 2:
		return e, fmt.Errorf("expected a row and a column (the banner says pattern), found %s", textfile.Quote(fields...))
	case !h.pattern && len(fields) != 3:
		return e, fmt.Errorf("expected a row, a column and a value, with spaces between, found %s", textfile.Quote(fields...))
	}
	if e.Row, err = parseIndex(fields[0], "row", h.rows); err != nil {
		return e, err
	}
	if e.Col, err = parseIndex(fields[1], "column", h.cols); err != nil {
		return e, err
	}
	if !h.pattern {
		e.Val, err = parseValue(fields[2])
	}
	return e, err
}

// denseParser returns a parser that gives each value of an array file the next position.
func (h header) denseParser() func(fields []string) (sparse.Entry, error) {
	row, col := h.firstDenseRow(0), int32(0)
	return func(fields []string) (sparse.Entry, error) {
		if len(fields) != 1 {
			return sparse.Entry{}, fmt.Errorf("expected one value (the banner says array), found %s", textfile.Quote(fields...))
		}
		value, err := parseValue(fields[0])
		e := sparse.Entry{Row: row, Col: col, Val: value}
		if row++; int(row) == h.rows {
			col++
			row = h.firstDenseRow(col)
		}
		return e, err
	}
}

// skipTrailer passes over notes and padding after the last entry, but refuses to drop data.
// Reading to the end also makes gzip verify its checksum.
func skipTrailer(lines *textfile.Lines, h header) error {
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if words, ok := bannerWords(line); ok && new(header).parseBanner(words) == nil {
			return lines.Locate(errors.New("a second matrix starts here; give each its own file"))
		}
		if fields := textfile.Fields(line); len(fields) > 0 && isNumber(fields[0]) {
			return fmt.Errorf("line %d: more entries than the %d that line %d declares; correct the size line",
				lines.Number, h.entries, h.sizeLine)
		}
	}
}
