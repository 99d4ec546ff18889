package conformance

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// withLarge is a few of the usual sizes, and one at which every thread has work.
var withLarge = []int{0, 1, 2, 3, 17, 33, 67, 130, 1031, 9001, 150_001}

func TestAtomics(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: atomicCounters, Twin: atomicCountersOn, Launches: 1, Sizes: withLarge, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int32](s), &tally{unseen: 1<<32 - 1}}
		}},
		{Plain: atomicSlots, Twin: atomicSlotsOn, Launches: 1, Wild: true, Args: func(s *oracle.Source) []any {
			return []any{oracle.Make[[][]int64](s), make([]int64, s.M)}
		}},
		{Plain: unionFind, Twin: unionFindOn, Launches: 2, Sizes: withLarge, Args: func(s *oracle.Source) []any {
			return []any{oracle.Indices[int32](s, s.N), oracle.Indices[int32](s, s.N)}
		}},
		{Plain: lastOneIn, Twin: lastOneInOn, Launches: 1, Sizes: withLarge},
	}...)
}

func TestPaddedAtomicsAreRightOrRefused(t *testing.T) {
	if bits.UintSize == 64 {
		oracle.Check(t, oracle.Case{Plain: atomicAfterPadding, Twin: atomicAfterPaddingOn})
		return
	}
	for _, target := range oracle.Targets(t) {
		if err := atomicAfterPaddingOn(t.Context(), target.Device, []*padded{{}}); err == nil || !strings.Contains(err.Error(), "32-bit") {
			t.Errorf("%s: got %v", target.Name, err)
		}
	}
}
