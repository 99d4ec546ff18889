package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestAStaleElementInARegister(t *testing.T) {
	offset := oracle.Case{Plain: rereadsAtOffset, Twin: rereadsAtOffsetOn}
	check(t, oracle.Case{Plain: rereads, Twin: rereadsOn, Sizes: fewerSizes},
		overlapping(offset.With("the same element", func(s *oracle.Source) []any { return []any{ints(s), ints(s), 0} })),
		offset.With("another element", func(s *oracle.Source) []any { return []any{ints(s), ints(s), s.N / 2} }))
}

func TestOneArrayPassedTwice(t *testing.T) {
	var cases []oracle.Case
	for _, way := range []struct {
		label    string
		to, from int
	}{{"the same", 0, 0}, {"written ahead", 1, 0}, {"read ahead", 0, 1}, {"written a vector ahead", 8, 0}} {
		cut := func(s *oracle.Source) (to, from []int) {
			x := intsOf(s, s.N+8)
			return x[way.to:][:s.N], x[way.from:][:s.N]
		}
		shifted := way.to != way.from
		cases = append(cases,
			oracle.Case{Plain: blendArguments, Twin: blendArgumentsOn, Label: way.label, Overlaps: shifted, Args: func(s *oracle.Source) []any {
				to, from := cut(s)
				return []any{to, from}
			}},
			oracle.Case{Plain: (*buffers).blend, Twin: (*buffers).blendOn, Label: way.label, Overlaps: shifted, Args: func(s *oracle.Source) []any {
				to, from := cut(s)
				return []any{&buffers{to, from}}
			}})
	}
	chosen := oracle.Case{Plain: blendChosen, Twin: blendChosenOn, Overlaps: true}
	check(t, append(cases,
		oracle.Case{Plain: blendArguments, Twin: blendArgumentsOn, Label: "sharing one element", Overlaps: true, Args: func(s *oracle.Source) []any {
			x := intsOf(s, 2*s.N)
			return []any{x[:s.N], x[max(s.N-1, 0):]}
		}},
		chosen.With("the same", func(s *oracle.Source) []any { return []any{ints(s), 0} }),
		chosen.With("written ahead", func(s *oracle.Source) []any { return []any{ints(s), 1} }))...)
}
