package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// A Message is a refusal or a failure to load, apart from the file set that it was found in.
type Message struct {
	// At is not valid if the message has no place.
	At    token.Position
	Text  string
	Calls []token.Position
}

// Messages is an error that lists what is wrong with any number of packages.
type Messages struct {
	// Dir is the folder that file names are shown relative to.
	Dir  string
	List []Message
}

// Messages returns the refusals.
func (rep *Report) Messages() []Message {
	var list []Message
	for _, r := range rep.Refusals {
		m := Message{At: rep.Fset.Position(r.Pos), Text: r.Cause + "; " + r.Advice}
		for _, call := range r.Calls {
			m.Calls = append(m.Calls, rep.Fset.Position(call))
		}
		list = append(list, m)
	}
	return list
}

// Sorted puts messages in the order of their places, and keeps one of those that say the same there.
func Sorted(list []Message) []Message {
	compare := func(a, b Message) int {
		return cmp.Or(cmp.Compare(a.At.Filename, b.At.Filename), a.At.Line-b.At.Line, a.At.Column-b.At.Column, cmp.Compare(a.Text, b.Text))
	}
	return slices.CompactFunc(slices.SortedStableFunc(slices.Values(list), compare), func(a, b Message) bool { return compare(a, b) == 0 })
}

func (m *Messages) Error() string {
	var lines []string
	for _, message := range Sorted(m.List) {
		if at := message.At; at.IsValid() {
			message.Text = fmt.Sprintf("%s:%d: %s", place(m.Dir, at), max(at.Column, 1), message.Text)
		}
		lines = append(lines, message.Text)
		for _, call := range message.Calls {
			lines = append(lines, "\tcalled from "+place(m.Dir, call))
		}
	}
	return strings.Join(lines, "\n")
}

func place(dir string, p token.Position) string {
	if relative, err := filepath.Rel(dir, p.Filename); err == nil && len(relative) < len(p.Filename) {
		p.Filename = relative
	}
	return fmt.Sprintf("%s:%d", p.Filename, p.Line)
}
