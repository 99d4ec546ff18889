// Package diag collects what the compiler has to tell the user.
package diag

import (
	"go/token"
	"slices"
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
func (rep *Report) Place(pos token.Pos) string { return place(rep.Dir, rep.Fset.Position(pos)) }

// Err returns the report as an error if it holds refusals.
func (rep *Report) Err() error {
	if len(rep.Refusals) == 0 {
		return nil
	}
	return rep
}

func (rep *Report) Error() string { return (&Messages{rep.Dir, rep.Messages()}).Error() }
