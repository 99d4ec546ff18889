package profile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// Sources are what a page needs to show the program's text.
type Sources struct {
	// Folders are those of the packages, by their paths.
	Folders      map[string]string
	Explanations []*explain.Note
}

// A listing is the functions of one file that hold kernels' loops, or lead to them.
type listing struct {
	Title string
	Lines []listedLine
	// seconds is that of its longest kernel.
	seconds float64
}

type listedLine struct {
	Number int
	Text   string
	// AfterGap is set if the line before is left out.
	AfterGap bool
	// Kernels are numbered from 1, in the summary's order. Share is their part of the time, in percent.
	Kernels []int
	Share   float64
	Notes   []*explain.Note
}

func (s *Summary) listings(sources Sources) (listings []listing) {
	type file struct{ pkg, name string }
	marks := map[file]map[int][]int{}
	for i, k := range s.Kernels {
		for _, l := range append([]record.Line{k.At}, k.Loops...) {
			f := file{l.Package, l.File}
			if marks[f] == nil {
				marks[f] = map[int][]int{}
			}
			if !slices.Contains(marks[f][l.Line], i+1) {
				marks[f][l.Line] = append(marks[f][l.Line], i+1)
			}
		}
	}
	for f, kernels := range marks {
		path := filepath.Join(sources.Folders[f.pkg], filepath.Base(f.name))
		if text, err := os.ReadFile(path); err == nil && sources.Folders[f.pkg] != "" {
			listings = append(listings, s.listing(f.pkg+"/"+f.name, string(text), kernels, notesIn(path, sources.Explanations)))
		}
	}
	slices.SortFunc(listings, func(a, b listing) int {
		return cmp.Or(cmp.Compare(b.seconds, a.seconds), cmp.Compare(a.Title, b.Title))
	})
	return listings
}

// notesIn returns by line what explain says of a file, with the details of each note and no other notes below it.
func notesIn(path string, explanations []*explain.Note) map[int][]*explain.Note {
	byLine := map[int][]*explain.Note{}
	for n := range explain.Walk(explanations) {
		if n.Path == path && n.Kind != explain.Loop {
			own := *n
			own.Notes = slices.DeleteFunc(slices.Clone(n.Notes), func(below *explain.Note) bool { return below.Kind != explain.Detail })
			if n.Kind != explain.Function || len(own.Notes) > 0 {
				byLine[n.Line] = append(byLine[n.Line], &own)
			}
		}
	}
	return byLine
}

func (s *Summary) listing(title, text string, kernels map[int][]int, notes map[int][]*explain.Note) listing {
	all := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	l, last := listing{Title: title}, 0
	for _, marked := range slices.Sorted(maps.Keys(kernels)) {
		if marked <= last || marked > len(all) {
			continue
		}
		first, end := functionAround(all, marked)
		for n := max(first, last+1); n <= end; n++ {
			line := listedLine{Number: n, Text: all[n-1], AfterGap: last > 0 && n > last+1, Kernels: kernels[n], Notes: notes[n]}
			for _, k := range line.Kernels {
				line.Share, l.seconds = line.Share+100*s.Kernels[k-1].Seconds/s.seconds(), max(l.seconds, s.Kernels[k-1].Seconds)
			}
			l.Lines, last = append(l.Lines, line), n
		}
	}
	return l
}

// functionAround goes by gofmt's layout. In any other it takes in more.
func functionAround(lines []string, line int) (first, last int) {
	for first = line; first > 1 && !strings.HasPrefix(lines[first-1], "func "); {
		first--
	}
	for last = line; last < len(lines) && lines[last-1] != "}"; {
		last++
	}
	return first, last
}
