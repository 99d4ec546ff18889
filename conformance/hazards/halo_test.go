package hazards

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

// The members are threads. The targets that cut loops into the smallest chunks give each fewer rows than the radius.
func TestAHaloWiderThanAMembersShare(t *testing.T) {
	const rows = 10
	check(t, oracle.Case{Plain: wideStencil, Twin: wideStencilOn, Sizes: fewerSizes, Args: func(s *oracle.Source) []any {
		return []any{sinter.View2(intsOf(s, rows*s.N), rows, s.N), sinter.Make2[int](rows, s.N), s.N}
	}})
}
