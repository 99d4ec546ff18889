// Package diag collects what the compiler has to tell the user.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// A Refusal is a reason why a package does not compile.
type Refusal struct {
	Pos           token.Pos
	Cause, Advice string
	// Calls are the calls through which Pos was reached, innermost first.
	Calls []token.Pos
}

// A Report holds the refusals for one package.
type Report struct {
	Fset *token.FileSet
	// Dir is the folder that file names are shown relative to.
	Dir      string
	Refusals []Refusal
}

// Refuse adds r, unless the same was said of the same line, as of a helper that is inlined twice.
func (rep *Report) Refuse(r Refusal) {
	if !slices.ContainsFunc(rep.Refusals, func(known Refusal) bool {
		return known.Cause == r.Cause && rep.Place(known.Pos) == rep.Place(r.Pos)
	}) {
		rep.Refusals = append(rep.Refusals, r)
	}
}

// Place returns pos as file:line.
func (rep *Report) Place(pos token.Pos) string {
	p := rep.Fset.Position(pos)
	if relative, err := filepath.Rel(rep.Dir, p.Filename); err == nil && len(relative) < len(p.Filename) {
		p.Filename = relative
	}
	return fmt.Sprintf("%s:%d", p.Filename, p.Line)
}

// Err returns the report as an error if it holds refusals.
func (rep *Report) Err() error {
	if len(rep.Refusals) == 0 {
		return nil
	}
	slices.SortStableFunc(rep.Refusals, func(a, b Refusal) int {
		p, q := rep.Fset.Position(a.Pos), rep.Fset.Position(b.Pos)
		return cmp.Or(cmp.Compare(p.Filename, q.Filename), p.Offset-q.Offset)
	})
	return rep
}

func (rep *Report) Error() string {
	var lines []string
	for _, r := range rep.Refusals {
		lines = append(lines, fmt.Sprintf("%s:%d: %s; %s", rep.Place(r.Pos), rep.Fset.Position(r.Pos).Column, r.Cause, r.Advice))
		for _, call := range r.Calls {
			lines = append(lines, "\tcalled from "+rep.Place(call))
		}
	}
	return strings.Join(lines, "\n")
}
