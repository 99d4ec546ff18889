package nested

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// The processor has a form of its own for child loops that look into a large table, but for the last few rows.
func TestChildLoopsOverALargeTable(t *testing.T) {
	const table = 140_000
	args := func(bad int32) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any {
			start := make([]int32, s.N+1)
			for v := range s.N {
				start[v+1] = start[v] + int32(s.IntN(2)*s.IntN(40))
			}
			edges, entries := *s, *s
			edges.N, entries.N = int(start[s.N]), table
			to := oracle.Indices[int32](&edges, table)
			to[len(to)/3] += bad
			return []any{start, to, oracle.Make[[]float64](&edges), oracle.Make[[]float64](s), oracle.Make[[]float64](&entries)}
		}
	}
	relax, sum := oracle.Case{Plain: relaxRows, Twin: relaxRowsOn, Sizes: []int{40, 30_000}}, oracle.Case{Plain: sumRows, Twin: sumRowsOn, Sizes: []int{40, 30_000}}
	failing := sum.With("out of range", args(table))
	failing.Panics = true
	oracle.CheckOn(t, oracle.Processors(t), relax.With("", args(0)), sum.With("", args(0)), failing)
}
