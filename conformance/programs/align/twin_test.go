package align

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestTwinsMatchPlainGo(t *testing.T) {
	oracle.Check(t,
		oracle.Case{Plain: (*Database).Search, Twin: (*Database).SearchOn, Sizes: []int{0, 5, 70}, Args: func(s *oracle.Source) []any {
			query := randomBases(10+s.M, 0)
			return []any{planted(query, s.N, 40), string(query), usualGaps, 20}
		}},
		oracle.Case{Plain: Pair, Twin: PairOn, Sizes: []int{0, 1, 9, 70}, Args: func(s *oracle.Source) []any {
			return []any{randomBases(s.N, 1), randomBases(s.N/2+s.M, 2), Gaps{Open: 4, Extend: 1}}
		}},
	)
}
