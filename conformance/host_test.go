package conformance

import (
	"errors"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestHostCode(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: observed, Twin: observedOn},
		{Plain: callback, Twin: callbackOn, Args: func(s *oracle.Source) []any {
			return []any{floats(s), func(x []float64) bool {
				slices.Reverse(x)
				return len(x) == 0 || x[0] < 9
			}}
		}},
		{Plain: recovered, Twin: recoveredOn},
		{Plain: deferred, Twin: deferredOn},
		{Plain: recursive, Twin: recursiveOn, Args: func(s *oracle.Source) []any { return []any{floats(s), 4} }},
		{Plain: hostConstructs, Twin: hostConstructsOn},
		{Plain: library, Twin: libraryOn},
	}...)
}

func TestOwnErrorIsShared(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		x := slices.Repeat([]float64{50}, 10)
		if log, err := observedOn(t.Context(), target.Device, x, slices.Clone(x)); len(log) != 1 || !errors.Is(err, errTooLarge) {
			t.Errorf("%s: got %q, %v", target.Name, log, err)
		}
	}
}
