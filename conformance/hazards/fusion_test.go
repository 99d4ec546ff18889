package hazards

import (
	"fmt"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestFusingPastAReduction(t *testing.T) {
	check(t,
		oracle.Case{Plain: pastReductions, Twin: pastReductionsOn},
		oracle.Case{Plain: aroundReduction, Twin: aroundReductionOn})
}

func TestFusingPastANeighbour(t *testing.T) {
	cases := []oracle.Case{
		{Plain: pastDistantNeighbour, Twin: pastDistantNeighbourOn},
		{Plain: pastRowEnds, Twin: pastRowEndsOn, Args: func(s *oracle.Source) []any { return []any{ints(s), ints(s), s.M} }},
	}
	for by := range 3 {
		cases = append(cases, oracle.Case{Plain: pastNeighbours, Twin: pastNeighboursOn, Label: fmt.Sprint("by ", by),
			Args: func(s *oracle.Source) []any { return []any{ints(s), ints(s), ints(s), by} }})
	}
	check(t, cases...)
}

func TestUpdatingAFusedTemporary(t *testing.T) {
	check(t, oracle.Case{Plain: updatesTemporary, Twin: updatesTemporaryOn, Args: func(s *oracle.Source) []any { return []any{ints(s), ints(s), s.M} }})
}
