package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestAWriteThatTheAnalysisMissed(t *testing.T) {
	between := oracle.Case{Plain: hiddenWritesBetweenSteps, Twin: hiddenWritesBetweenStepsOn}
	setting := func(index int) func(*oracle.Source) []any {
		return func(s *oracle.Source) []any { return []any{ints(s), intsOf(s, 9), oracle.Indices[int](s, 8), index} }
	}
	byAlias := oracle.Case{Plain: hiddenWritesByAlias, Twin: hiddenWritesByAliasOn, Sizes: sizes[1:]}
	check(t,
		oracle.Case{Plain: hiddenWrites, Twin: hiddenWritesOn},
		between.With("to a valid index", setting(8)),
		failing(between.With("to an invalid index", setting(9))),
		byAlias.With("to the scalar", func(s *oracle.Source) []any {
			other := []int{2}
			return []any{ints(s), intsOf(s, 9), oracle.Indices[int](s, 9), other, &other[0], 5}
		}),
		failing(byAlias.With("to an index", func(s *oracle.Source) []any {
			at := oracle.Indices[int](s, 9)
			return []any{ints(s), intsOf(s, 9), at, at[s.N/2:], new(2), 9}
		})))
}
