package hazards

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestNestedSlices(t *testing.T) {
	// Each starts from dense rows. Their memory is compared too, so a store to where a row used to be is seen.
	arranged := func(label string, arrange func(to, from [][]int, middle int)) oracle.Case {
		return oracle.Case{Plain: addRows, Twin: addRowsOn, Label: label, Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
			memory := intsOf(s, 2*s.N*s.M)
			rows := sinter.View2(memory, 2*s.N, s.M)
			if s.N > 0 {
				arrange(rows[:s.N], rows[s.N:], s.N/2)
			}
			return []any{rows[:s.N], rows[s.N:], s.M, memory}
		}}
	}
	check(t,
		arranged("a written row replaced", func(to, _ [][]int, middle int) { to[middle] = make([]int, len(to[0])) }),
		arranged("a read row replaced", func(_, from [][]int, middle int) { from[middle] = make([]int, len(from[0])+3) }),
		arranged("the middle reversed", func(to, _ [][]int, middle int) { slices.Reverse(to[min(1, middle) : len(to)-1]) }),
		arranged("a read row repeated", func(_, from [][]int, middle int) { from[middle] = from[0] }),
		overlapping(arranged("a written row repeated", func(to, _ [][]int, middle int) { to[middle] = to[0] })),
		overlapping(arranged("a row in both", func(to, from [][]int, middle int) { from[middle] = to[0] })),
		failing(arranged("a nil row", func(_, from [][]int, middle int) { from[middle] = nil })),
		oracle.Case{Plain: addRows, Twin: addRowsOn, Label: "padded", Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
			memory := intsOf(s, s.N*(2*s.M+3))
			var to, from [][]int
			for both := range slices.Chunk(memory, 2*s.M+3) {
				to, from = append(to, both[:s.M]), append(from, both[s.M+1:][:s.M])
			}
			return []any{to, from, s.M, memory}
		}},
		oracle.Case{Plain: addWholeRows, Twin: addWholeRowsOn, Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
			cube := sinter.View3(intsOf(s, s.N*3*s.M), s.N, 3, s.M)
			if s.N > 3 {
				cube[1], cube[2][1], cube[s.N-2][0] = nil, nil, intsOf(s, 50)
			}
			return []any{cube}
		}})
}
