// Package generic holds generic entry points.
package generic

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/par"
)

// A Float is either width.
type Float interface{ ~float32 | ~float64 }

func rank[T Float](x T) T {
	if _, plain := any(x).(float64); plain {
		return x + 1
	}
	return x
}

// Report shows its result as plain Go would, by the type's own name and methods.
//
//sinter:compile
func Report[S ~[]E, E Float](x S, by E) (S, string) {
	type entry struct{ sum E }
	var entries []entry
	for range 2 {
		var sum E
		for i := range par.N(len(x)) {
			x[i] *= by
			sum += rank(x[i])
		}
		entries = append(entries, entry{sum})
	}
	return slices.Repeat(x, 2), fmt.Sprintf("%T %v %v", x, entries[0].sum, entries[1].sum)
}

// A Field has a generic method.
type Field[T int32 | complex64] struct{ Values []T }

// Total adds the values up.
//
//sinter:compile
func (f *Field[_]) Total() string {
	return fmt.Sprint(total(f.Values))
}

func total[T int32 | complex64](x []T) (s T) {
	for i := range par.N(len(x)) {
		s += x[i]
	}
	return s
}

// A Rule is a constraint with a method.
type Rule interface{ Apply(float64) float64 }

// Line is a Rule.
type Line struct{ Slope, Offset float64 }

// Apply evaluates the line.
func (l Line) Apply(x float64) float64 { return float64(l.Slope*x) + l.Offset }

// Table is a Rule that cannot run in a par loop.
type Table map[float64]float64

// Apply looks x up.
func (t Table) Apply(x float64) float64 { return t[x] }

// Map is compiled for the package's own rules.
//
//sinter:compile
func Map[R Rule](x []float64, rule R) {
	for i := range par.N(len(x)) {
		x[i] = rule.Apply(x[i])
	}
}
