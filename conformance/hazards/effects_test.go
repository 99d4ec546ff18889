package hazards

import (
	"bytes"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestEffectsOutOfOrder(t *testing.T) {
	callsBack := oracle.Case{Plain: callsBackBetween, Twin: callsBackBetweenOn}
	doing := func(label string, change func(*settings)) oracle.Case {
		return callsBack.With(label, func(s *oracle.Source) []any {
			shared := &settings{ints(s), 1}
			return []any{shared, func() { change(shared) }}
		})
	}
	check(t,
		oracle.Case{Plain: printsBetween, Twin: printsBetweenOn, Args: func(s *oracle.Source) []any {
			return []any{new(bytes.Buffer), ints(s), s.N, s.N}
		}},
		doing("changes the elements", func(s *settings) { slices.Reverse(s.x) }),
		doing("changes the amount", func(s *settings) { s.by = len(s.x) }),
		doing("replaces the slice", func(s *settings) { s.x = slices.Clone(s.x[len(s.x)/2:]) }))

	// What is printed before a failure must appear, and nothing after it.
	for _, target := range oracle.Targets(t) {
		for _, c := range []struct {
			first, second int
			want          string
		}{{10, 9, "start\n"}, {9, 10, "start\nbetween [1 1 1]\n"}} {
			var got bytes.Buffer
			if err := printsBetweenOn(t.Context(), target.Device, &got, make([]int, 9), c.first, c.second); err == nil || got.String() != c.want {
				t.Errorf("%s prints %q and returns %v, want %q and an error", target.Name, &got, err, c.want)
			}
		}
	}
}
