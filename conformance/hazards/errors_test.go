package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestALostError(t *testing.T) {
	const million = 1_000_003
	c := oracle.Case{Plain: failsQuietly, Twin: failsQuietlyOn, Panics: true}
	var cases []oracle.Case
	// The caller's thread starts with the first iterations, and the last ones are a partial vector.
	for _, failure := range []struct {
		label string
		way   uint8
		at    int
	}{{"an index", 1, million - 1}, {"a division", 2, million / 2}, {"a panic", 4, 0}} {
		rare := c.With(failure.label+" in a million", func(s *oracle.Source) []any {
			ways := make([]uint8, s.N)
			ways[failure.at] = failure.way
			return []any{ways, []int{1}}
		})
		rare.Sizes = []int{million}
		cases = append(cases, rare, c.With(failure.label, func(s *oracle.Source) []any { return []any{oracle.OneBad(s, 0, failure.way), []int{1}} }))
	}
	c.Panics = false
	check(t, append(cases, c.With("and none afterwards", func(s *oracle.Source) []any { return []any{make([]uint8, s.N), []int{1}} }))...)
}
