package host

import (
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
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

func TestOldLanguageVersion(t *testing.T) {
	oracle.Check(t, oracle.Case{Plain: sharedLoopVariables, Twin: sharedLoopVariablesOn, Launches: 3, Sizes: sizes})
}

type (
	inches int8
	box    struct{ w, h inches }
	boxes  []box
)

func (b box) Length() float64 { return float64(b.w + b.h) }

func TestInstancesThatOnlyTestsUse(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: rotate[[][2]int], Twin: rotateOn[[][2]int], Label: "unnamed", Sizes: sizes},
		{Plain: rotate[boxes], Twin: rotateOn[boxes], Label: "declared", Sizes: sizes},
		{Plain: rotate[[]any], Twin: rotateOn[[]any], Label: "interface", Sizes: sizes, Args: func(s *oracle.Source) []any { return []any{[]any{"a", s.N}} }},
	}...)
}

func TestNoInstanceAtAll(t *testing.T) {
	if _, err := measureOn(t.Context(), oracle.Targets(t)[0].Device, box{}); !errors.Is(err, sinter.ErrNotCompiled) {
		t.Errorf("got %v, want ErrNotCompiled", err)
	}
	if got := measure(box{1, 2}); got != 3 {
		t.Errorf("the plain function gives %v, want 3", got)
	}
}
