package sinter

import (
	"fmt"
	"strings"
)

// A ConflictError reports two iterations of a par loop whose result depends on their order.
// Only twins from sinter gen -conflicts or sinter run -conflicts return one.
type ConflictError struct {
	// File and Line are the place of the loop.
	File string
	Line int
	// First and Second are the accesses, in plain Go's order.
	First, Second Access
	// Element holds the indices by which Second reached the element, outermost first. It is empty for a variable.
	Element []int
}

// An Access is one side of a conflict.
type Access struct {
	// File and Line are the place in the user's source, and Source is the text of that line.
	File   string
	Line   int
	Source string
	// Kind is "read", "write", "update", "atomic read" or "atomic update".
	Kind string
	// Operator is that of an update, such as "+" or "max". It is the comparison for the key of
	// "if e < best { best, at = e, i }", and "=" for what is assigned along with the key.
	Operator string
	// Iteration holds the index of each par loop around the access, outermost first.
	Iteration []int
}

func (e *ConflictError) Error() string {
	what := "a variable"
	if len(e.Element) > 0 {
		what = "element " + strings.ReplaceAll(fmt.Sprint(e.Element), " ", "][")
	}
	return fmt.Sprintf("%s:%d: iterations of this par loop conflict over %s\n\t%v\n\t%v", e.File, e.Line, what, e.First, e.Second)
}

func (a Access) String() string {
	kind := a.Kind
	if a.Operator != "" {
		kind += " with " + a.Operator
	}
	iteration := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Iteration), "[]"), " ", ", ")
	if len(a.Iteration) > 1 {
		iteration = "(" + iteration + ")"
	}
	return fmt.Sprintf("%s:%d: %s in iteration %s: %s", a.File, a.Line, kind, iteration, a.Source)
}
