package host

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

var sizes = []int{0, 9}

func TestPrivateTypes(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: checkpoint, Twin: checkpointOn, Launches: 1, Sizes: sizes},
		{Plain: privateTypes, Twin: privateTypesOn, Launches: 1, Sizes: sizes},
		{Plain: leftToPlainGo, Twin: leftToPlainGoOn, Sizes: sizes},
	}...)
}

func TestLocalTypes(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: localNames, Twin: localNamesOn, Launches: 1, Sizes: sizes},
		{Plain: genericLocals[float64], Twin: genericLocalsOn[float64], Launches: 1, Sizes: sizes},
		{Plain: sharedLocal[int], Twin: sharedLocalOn[int], Launches: 1, Sizes: sizes},
	}...)
}

func TestLinesOfFaults(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: faultInClosure, Twin: faultInClosureOn, Panics: true, Args: func(s *oracle.Source) []any { return []any{s.N} }, Sizes: []int{1, 2, 3}},
		{Plain: deferredNil, Twin: deferredNilOn, Panics: true, Sizes: sizes},
	}...)
}
