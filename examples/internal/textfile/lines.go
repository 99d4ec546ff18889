// Package textfile reads the lines of a data file, which may be gzipped, in UTF-8 or UTF-16, with any line ending.
package textfile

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
	// MaxLineBytes is the longest line that is read.
	MaxLineBytes = 1 << 20

	byteOrderMark  = '\ufeff'
	zeroWidthSpace = '\u200b'
	dosEndOfFile   = '\x1a'
)

// Lines splits text into numbered lines that end in LF, CRLF or CR.
type Lines struct {
	scanner *bufio.Scanner
	// Number is that of the current line, from 1.
	Number       int
	again        bool
	afterCR      bool // an LF that comes next belongs to the last line
	unterminated bool // the current line runs into the end of the file
}

// Open starts on the text of r.
func Open(r io.Reader) (*Lines, error) {
	text, err := decode(r)
	if err != nil {
		return nil, err
	}
	s := &Lines{scanner: bufio.NewScanner(text)}
	s.scanner.Buffer(make([]byte, 64<<10), MaxLineBytes)
	s.scanner.Split(s.split)
	return s, nil
}

func (s *Lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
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

// Next returns io.EOF after the last line.
func (s *Lines) Next() (string, error) {
	if s.again {
		s.again = false
		return s.scanner.Text(), nil
	}
	more := s.scanner.Scan()
	s.Number++
	// A read error comes first, because it is the cause of whatever is wrong with the line.
	switch err := s.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d: longer than %d bytes, so this is not a table of numbers", s.Number, MaxLineBytes)
	case err != nil:
		return "", err
	case !more:
		s.Number--
		return "", io.EOF
	}
	return s.scanner.Text(), nil
}

// Unread has Next return the current line once more.
func (s *Lines) Unread() { s.again = true }

// NextFields returns the words of the next line that holds more than blanks and comments.
func (s *Lines) NextFields() ([]string, error) {
	for {
		line, err := s.Next()
		if err != nil {
			return nil, err
		}
		if fields := Fields(line); len(fields) > 0 {
			return fields, nil
		}
	}
}

// Locate adds the current line's number to an error.
func (s *Lines) Locate(err error) error {
	if s.unterminated {
		return fmt.Errorf("line %d: %w (the file ends within this line, so it may be truncated)", s.Number, err)
	}
	return fmt.Errorf("line %d: %w", s.Number, err)
}

// Fields drops comments. One starts only where a word does, or Windows' 1.#INF would read as 1.
func Fields(line string) []string {
	fields := strings.FieldsFunc(line, IsBlank)
	for i, field := range fields {
		if field[0] == '%' || field[0] == '#' {
			return fields[:i]
		}
	}
	return fields
}

// IsBlank reports whether r separates words.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace || r == dosEndOfFile
}

// Quote shows text from the file in a message, short and printable.
func Quote(words ...string) string {
	const maxBytes = 60
	text := strings.Join(words, " ")
	if len(text) > maxBytes {
		text = text[:maxBytes] + "..."
	}
	return fmt.Sprintf("%q", text)
}
