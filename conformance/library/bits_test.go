package library

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestBits(t *testing.T) {
	in := wordArguments()
	sizes := []int{len(in)}
	oracle.Check(t,
		oracle.Case{Plain: bitPatterns, Twin: bitPatternsOn, Sizes: sizes, Args: func(*oracle.Source) []any {
			return []any{make([]patternResults, len(in)), in}
		}},
		oracle.Case{Plain: longArithmetic, Twin: longArithmeticOn, Sizes: sizes, Args: func(*oracle.Source) []any {
			return []any{make([]longResults, len(in)), in}
		}},
	)
}

func TestDivisionPanics(t *testing.T) {
	failing := func(function, why string, bad words) oracle.Case {
		c := oracle.Case{Plain: divide, Twin: divideOn, Panics: true, Sizes: []int{19}}
		return c.With(function+" "+why, func(s *oracle.Source) []any {
			in := make([]words, s.N)
			for i := range in {
				in[i] = words{1, uint64(i), 7}
			}
			in[s.N/2] = bad
			return []any{make([]uint64, s.N), in, function}
		})
	}
	var cases []oracle.Case
	for _, width := range []string{"", "32", "64"} {
		cases = append(cases,
			failing("Div"+width, "by zero", words{1, 2, 0}),
			failing("Div"+width, "overflows", words{7, 2, 7}),
			failing("Rem"+width, "by zero", words{1, 2, 0}),
		)
	}
	oracle.Check(t, cases...)
}
