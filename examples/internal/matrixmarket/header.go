package matrixmarket

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/examples/internal/textfile"
)

const exampleBanner = "%%MatrixMarket matrix coordinate real general"

// Every row costs memory, even an empty one. Past freeDimension rows or columns, the entries have to justify them.
const (
	freeDimension        = 1 << 22
	maxDimensionPerEntry = 16
)

// header is what the banner and the size line declare.
type header struct {
	dense      bool // array format: values only, column by column
	pattern    bool // positions only
	symmetry   symmetry
	rows, cols int
	entries    int64
	sizeLine   int
}

func readHeader(lines *textfile.Lines) (header, error) {
	words, err := findBanner(lines)
	if err != nil {
		return header{}, err
	}
	var h header
	if err := h.parseBanner(words); err != nil {
		return header{}, lines.Locate(err)
	}
	fields, err := lines.NextFields()
	if errors.Is(err, io.EOF) {
		return header{}, fmt.Errorf("line %d: the file is truncated: it ends before the size line", lines.Number)
	}
	if err != nil {
		return header{}, err
	}
	h.sizeLine = lines.Number
	if err := h.parseSize(fields); err != nil {
		return header{}, lines.Locate(err)
	}
	return h, nil
}

// findBanner skips blank lines and comments, and returns the words that follow %%MatrixMarket.
func findBanner(lines *textfile.Lines) ([]string, error) {
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the file is empty or all comments; it must start with a banner such as %q", exampleBanner)
		}
		if err != nil {
			return nil, err
		}
		if words, ok := bannerWords(line); ok {
			return words, nil
		}
		if fields := textfile.Fields(line); len(fields) > 0 {
			return nil, fmt.Errorf("line %d: not a Matrix Market file: found %s before any banner such as %q",
				lines.Number, textfile.Quote(fields...), exampleBanner)
		}
	}
}

// IsBanner reports whether a line is the one that starts a Matrix Market file.
func IsBanner(line string) bool {
	_, ok := bannerWords(line)
	return ok
}

// bannerWords takes any number of percent signs, because printf turns "%%" into "%".
func bannerWords(line string) (words []string, ok bool) {
	words = strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r == '%' || textfile.IsBlank(r) })
	if len(words) == 0 || words[0] != "matrixmarket" {
		return nil, false
	}
	return words[1:], true
}

func (h *header) parseBanner(words []string) error {
	if len(words) < 4 {
		return fmt.Errorf("the banner is incomplete; it should read like %q", exampleBanner)
	}
	object, format, field, storage := words[0], words[1], words[2], words[3]
	if object != "matrix" {
		return fmt.Errorf("the file holds a %s, not a matrix", textfile.Quote(object))
	}
	switch format {
	case "coordinate":
	case "array":
		h.dense = true
	default:
		return fmt.Errorf("unknown format %s; expected coordinate or array", textfile.Quote(format))
	}
	switch field {
	case "real", "double", "integer", "unsigned-integer":
	case "pattern":
		h.pattern = true
	case "complex":
		return errors.New("complex matrices are not supported, only real, integer and pattern ones")
	default:
		return fmt.Errorf("unknown value type %s; expected real, integer or pattern", textfile.Quote(field))
	}
	switch s := symmetry(storage); s {
	case general, symmetric, skewSymmetric:
		h.symmetry = s
	case "hermitian": // the same thing, for real values
		h.symmetry = symmetric
	default:
		return fmt.Errorf("unknown symmetry %s; expected general, symmetric or skew-symmetric", textfile.Quote(storage))
	}
	if h.dense && h.pattern {
		return errors.New("a pattern must be in coordinate format, not array")
	}
	return nil
}

func (h *header) parseSize(fields []string) error {
	names := []string{"rows", "columns", "entries"}
	if h.dense {
		names = names[:2]
	}
	if len(fields) != len(names) {
		return fmt.Errorf("expected the size line (%s, with spaces between), found %s",
			strings.Join(names, ", "), textfile.Quote(fields...))
	}
	var sizes [3]int
	for i, field := range fields {
		size, ok := parseWhole(field)
		if !ok || size < 0 {
			return fmt.Errorf("the size line gives %s as the number of %s", textfile.Quote(field), names[i])
		}
		if size > sparse.MaxSize {
			return fmt.Errorf("the size line declares %s %s, too many for 32-bit indices", textfile.Quote(field), names[i])
		}
		sizes[i] = int(size)
	}
	h.rows, h.cols, h.entries = sizes[0], sizes[1], int64(sizes[2])
	if h.symmetry != general && h.rows != h.cols {
		return fmt.Errorf("the banner says %s, but a %d x %d matrix is not square", h.symmetry, h.rows, h.cols)
	}
	if h.dense {
		h.entries = h.denseEntries()
	}
	if int64(max(h.rows, h.cols)) > max(freeDimension, maxDimensionPerEntry*h.entries) {
		return fmt.Errorf("the size line declares a %d x %d matrix, far larger than its %d entries can fill",
			h.rows, h.cols, h.entries)
	}
	return nil
}

// denseEntries is the number of values that an array file stores.
func (h header) denseEntries() int64 {
	rows := int64(h.rows)
	switch h.symmetry {
	case symmetric:
		return rows * (rows + 1) / 2
	case skewSymmetric:
		return rows * (rows - 1) / 2
	}
	return rows * int64(h.cols)
}

// firstDenseRow is the row at which an array file starts the given column.
func (h header) firstDenseRow(col int32) int32 {
	switch h.symmetry {
	case symmetric:
		return col
	case skewSymmetric:
		return col + 1
	}
	return 0
}
