package ensemble

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
)

// A Line is the arguments of one instance.
type Line struct {
	// Number counts the lines of the file from 1, blank ones too.
	Number int
	Args   []string
}

// ParseArguments reads a file with one line for each instance. Its error lists every bad line, after name.
//
// Blanks part the arguments, and quotes keep them together. A # that starts an argument starts a comment. A backslash stands for
// itself, as in a Windows path, except before a quote, a blank or a #. Nothing is expanded.
func ParseArguments(name string, content []byte) ([]Line, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decode(content))
	var lines []Line
	var errs []error
	for i, line := range strings.Split(text, "\n") {
		// Files that were joined may have a mark on any line.
		args, err := split(strings.TrimPrefix(line, "\ufeff"))
		if err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %w", name, i+1, err))
		} else if len(args) > 0 {
			lines = append(lines, Line{i + 1, args})
		}
	}
	if len(errs) == 0 && len(lines) == 0 {
		return nil, fmt.Errorf("%s has no arguments; write one line for each instance", name)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return lines, nil
}

// decode knows UTF-16, which Windows PowerShell writes, by its mark.
func decode(content []byte) string {
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		order = binary.BigEndian
	} else if !bytes.HasPrefix(content, []byte{0xff, 0xfe}) {
		return string(content)
	}
	units := make([]uint16, len(content)/2)
	for i := range units {
		units[i] = order.Uint16(content[2*i:])
	}
	return string(utf16.Decode(units))
}

const blanks = " \t\v\f"

func split(line string) (args []string, err error) {
	if strings.Contains(line, "\x00") {
		return nil, errors.New("an argument cannot hold a NUL byte; is this a text file?")
	}
	for line = strings.TrimLeft(line, blanks); line != "" && line[0] != '#'; line = strings.TrimLeft(line, blanks) {
		var arg string
		if arg, line, err = firstArgument(line); err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

// escapable gives what a backslash may stand before, by the quote that it is in.
var escapable = map[byte]string{0: `"'#` + blanks, '"': `"\`}

func firstArgument(line string) (arg, rest string, err error) {
	var text []byte
	var quote byte
	for at := 0; at < len(line); at++ {
		switch c := line[at]; {
		case c == '\\' && at+1 < len(line) && strings.IndexByte(escapable[quote], line[at+1]) >= 0:
			at++
			text = append(text, line[at])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(blanks, c) >= 0:
			return string(text), line[at:], nil
		default:
			text = append(text, c)
		}
	}
	if quote != 0 {
		return "", "", fmt.Errorf("unclosed quote: a %c has no other after it on this line", quote)
	}
	return string(text), "", nil
}

// String spells the arguments so that they would be read back as they are.
func (l Line) String() string {
	words := make([]string, len(l.Args))
	for i, arg := range l.Args {
		if words[i] = arg; arg == "" || strings.ContainsAny(arg, escapable[0]+`\`+"\ufeff") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
