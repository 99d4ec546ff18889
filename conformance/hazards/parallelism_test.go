package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestParallelismLostWithoutAWord(t *testing.T) {
	way := func(name string, launches int64) oracle.Case {
		return oracle.Case{Plain: buried, Twin: buriedOn, Label: name, Launches: launches,
			Args: func(s *oracle.Source) []any { return []any{ints(s), name} }}
	}
	check(t, way("under an if", 1), way("in a helper", 1), way("in a method", 1), way("in a method value", 1),
		way("in a closure", 2), way("in a recursion", 2), way("beside a defer", 1), way("in a range over a map", 1))
}
