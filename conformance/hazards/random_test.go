package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestRandomNumbers(t *testing.T) {
	check(t, oracle.Case{Plain: draws, Twin: drawsOn, Wild: true})

	// Every device gives plain Go's numbers, so it is enough that those do not repeat.
	const streams, seeds = 10_000, 3
	seen := map[uint64]bool{}
	for seed := range uint64(seeds) {
		out := make([][2]uint64, streams)
		draws(out, seed)
		for _, pair := range out {
			seen[pair[0]], seen[pair[1]] = true, true
		}
	}
	if len(seen) != 2*streams*seeds {
		t.Errorf("%d of %d numbers are distinct", len(seen), 2*streams*seeds)
	}
}
