package matrixmarket

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

const (
	maxLineBytes = 1 << 20

	byteOrderMark  = '\ufeff'
	zeroWidthSpace = '\u200b'
	dosEndOfFile   = '\x1a'
)

// lineScanner splits text into numbered lines that end in LF, CRLF or CR.
type lineScanner struct {
	scanner      *bufio.Scanner
	number       int
	afterCR      bool // an LF that comes next belongs to the last line
	unterminated bool // the current line runs into the end of the file
}

func newLineScanner(text io.Reader) *lineScanner {
	s := &lineScanner{scanner: bufio.NewScanner(text)}
	s.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	s.scanner.Split(s.split)
	return s
}

func (s *lineScanner) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if s.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	rest := data[start:]
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
		s.afterCR = rest[end] == '\r'
		return start + end + 1, rest[:end], nil
	}
	if atEOF && len(rest) > 0 {
		s.unterminated = true
		return len(data), rest, nil
	}
	return 0, nil, nil
}

// nextLine returns io.EOF after the last line.
func (s *lineScanner) nextLine() (string, error) {
	more := s.scanner.Scan()
	s.number++
	// A read error comes first, because it is the cause of whatever is wrong with the line.
	switch err := s.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d: longer than %d bytes, so this is not Matrix Market text", s.number, maxLineBytes)
	case err != nil:
		return "", err
	case !more:
		s.number--
		return "", io.EOF
	}
	return s.scanner.Text(), nil
}

// nextFields returns the words of the next line that holds more than blanks and comments.
func (s *lineScanner) nextFields() ([]string, error) {
	for {
		line, err := s.nextLine()
		if err != nil {
			return nil, err
		}
		if fields := dataFields(line); len(fields) > 0 {
			return fields, nil
		}
	}
}

// locate adds the current line's number to an error.
func (s *lineScanner) locate(err error) error {
	if s.unterminated {
		return fmt.Errorf("line %d: %w (the file ends within this line, so it may be truncated)", s.number, err)
	}
	return fmt.Errorf("line %d: %w", s.number, err)
}

// dataFields drops comments. One starts only where a word does, or Windows' 1.#INF would read as 1.
func dataFields(line string) []string {
	fields := strings.FieldsFunc(line, isBlank)
	for i, field := range fields {
		if field[0] == '%' || field[0] == '#' {
			return fields[:i]
		}
	}
	return fields
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace || r == dosEndOfFile
}

// quote shows text from the file in a message, short and printable.
func quote(words ...string) string {
	const maxBytes = 60
	text := strings.Join(words, " ")
	if len(text) > maxBytes {
		text = text[:maxBytes] + "..."
	}
	return fmt.Sprintf("%q", text)
}
