package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestAHoistedAllocation(t *testing.T) {
	check(t,
		oracle.Case{Plain: freshInEachIteration, Twin: freshInEachIterationOn, Args: func(s *oracle.Source) []any {
			return []any{ints(s), oracle.Indices[uint8](s, 256), 1 + s.M%8}
		}},
		oracle.Case{Plain: freshInEachStep, Twin: freshInEachStepOn})
}
