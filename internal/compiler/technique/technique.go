// Package technique names the optimisations that can be switched off, to measure what each is worth.
package technique

import (
	"fmt"
	"slices"
	"strings"
)

// A Set holds any of the techniques. It is a flag.Value.
type Set uint32

// The techniques, in the order of their names.
const (
	InFlight Set = 1 << iota
	Narrowing
	Shuffles
	VectorMath
	Prefetch
	Streaming
	Recomputation
	Peeling
	Interchange
	Blocking
	Temporal
	Registers
	Layout
	ReadOnly
	Marching
	SharedTiles
	Aggregation
)

var names = []string{
	"in-flight", "narrowing", "shuffles", "vector-math", "prefetch", "streaming", "recomputation", "peeling",
	"interchange", "blocking", "temporal", "registers", "layout", "read-only", "marching", "shared-tiles", "aggregation",
}

// All holds every technique.
const All = Aggregation<<1 - 1

// Has reports whether s holds t.
func (s Set) Has(t Set) bool { return s&t != 0 }

func (s Set) String() string {
	var held []string
	for i, name := range names {
		if s.Has(1 << i) {
			held = append(held, name)
		}
	}
	return strings.Join(held, ",")
}

// Set adds the techniques in a list of names with commas between them.
func (s *Set) Set(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		switch at := slices.Index(names, name); {
		case at >= 0:
			*s |= 1 << at
		case name == "all":
			*s = All
		case name != "":
			return fmt.Errorf("%q is not a technique; use all, or some of %s", name, All)
		}
	}
	return nil
}

// MarshalText spells s as a list of names.
func (s Set) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads such a list.
func (s *Set) UnmarshalText(list []byte) error { return s.Set(string(list)) }
