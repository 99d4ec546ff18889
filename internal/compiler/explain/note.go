package explain

import (
	"fmt"
	"iter"
	"strings"
)

// A Kind says what a note is about.
type Kind string

// The kinds. A Detail says more of the note above it.
const (
	Function Kind = "function"
	HostLoop Kind = "host-loop"
	HostCode Kind = "host-code"
	Launch   Kind = "launch"
	Loop     Kind = "loop"
	Detail   Kind = "detail"
)

// A Document is the JSON of an explanation.
type Document struct {
	Version   int     `json:"version"`
	Functions []*Note `json:"functions"`
}

// A Note is one line of an explanation, with those below it. Users read its JSON, so fields may only be added.
type Note struct {
	Kind Kind `json:"kind"`
	// File is relative to the working folder where that is shorter than its Path. A note may have no place.
	File string `json:"file,omitempty"`
	Path string `json:"-"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
	// Kernel is set for a launch.
	Kernel *Kernel `json:"kernel,omitempty"`
	Notes  []*Note `json:"notes,omitempty"`
}

// A Kernel holds the facts that the text of a launch gives in words.
type Kernel struct {
	// Launch counts from 1 in each function.
	Launch     int  `json:"launch"`
	Loops      int  `json:"loops"`
	Dimensions int  `json:"dimensions"`
	Threaded   bool `json:"threaded"`
	// Vectorised is "yes", "partly" or "no". Lanes are by instruction set.
	Vectorised string         `json:"vectorised"`
	Lanes      map[string]int `json:"lanes,omitempty"`
	Code       string         `json:"code,omitempty"`
}

// Text lays notes out as an outline.
func Text(notes []*Note) string {
	var out strings.Builder
	var write func(indent string, notes []*Note)
	write = func(indent string, notes []*Note) {
		for _, n := range notes {
			if out.WriteString(indent); n.File != "" {
				fmt.Fprintf(&out, "%s:%d: ", n.File, n.Line)
			}
			out.WriteString(n.Text + "\n")
			if write(indent+"  ", n.Notes); n.Kernel != nil {
				for line := range strings.Lines(n.Kernel.Code) {
					out.WriteString(indent + "  | " + line)
				}
			}
		}
	}
	write("", notes)
	return out.String()
}

// Walk visits notes and all below them, in order.
func Walk(notes []*Note) iter.Seq[*Note] {
	return func(yield func(*Note) bool) {
		for _, n := range notes {
			if !yield(n) {
				return
			}
			for below := range Walk(n.Notes) {
				if !yield(below) {
					return
				}
			}
		}
	}
}
