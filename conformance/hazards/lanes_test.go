package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestIdleLanes(t *testing.T) {
	guards := oracle.Case{Plain: guarded, Twin: guardedOn, Launches: 1}
	loops := func(label string, steps, each, inner int) oracle.Case {
		return oracle.Case{Plain: neverRuns, Twin: neverRunsOn, Label: label, Args: func(s *oracle.Source) []any {
			return []any{ints(s), []int(nil), (*point)(nil), 0, steps, each * s.N, inner}
		}}
	}
	check(t,
		guards.With("with a short slice", func(s *oracle.Source) []any {
			return []any{make([][5]int, s.N), ints(s), intsOf(s, s.N/3), []int{}, 0, (*point)(nil)}
		}),
		guards.With("all idle", func(s *oracle.Source) []any {
			return []any{make([][5]int, s.N), make([]int, s.N), []int(nil), []int(nil), 0, (*point)(nil)}
		}),
		oracle.Case{Plain: decidedByTheStart, Twin: decidedByTheStartOn, Args: func(s *oracle.Source) []any {
			return []any{ints(s), intsOf(s, 20), true}
		}},
		loops("no steps", 0, 1, 1), loops("no iterations", 2, 0, 1), loops("no inner iterations", 2, 1, 0), failing(loops("all run", 2, 1, 1)))
}
