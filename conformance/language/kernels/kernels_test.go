package kernels

import (
	"fmt"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestPanics(t *testing.T) {
	var cases []oracle.Case
	for form := 1; form <= panicForms; form++ {
		args := func(s *oracle.Source) []any { return []any{oracle.OneBad(s, 0, form)} }
		label, sizes := fmt.Sprint(form), []int{1, 67}
		cases = append(cases,
			oracle.Case{Plain: panics, Twin: panicsOn, Label: label, Args: args, Sizes: sizes, Panics: true},
			oracle.Case{Plain: recovered, Twin: recoveredOn, Label: label, Args: args, Sizes: sizes})
	}
	oracle.Check(t, append(cases, oracle.Case{
		Plain: panicsWithOwnTypes[state], Twin: panicsWithOwnTypesOn[state], Panics: true, Sizes: []int{1, 67},
		Args: func(s *oracle.Source) []any { return []any{oracle.OneBad[state](s, 0, 3)} },
	})...)
}

func TestKnownFunctions(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: functionsInFields, Twin: functionsInFieldsOn},
		{Plain: functionsInKernel, Twin: functionsInKernelOn, Launches: 1},
		{Plain: replacedFunctions, Twin: replacedFunctionsOn, Launches: 1},
	}...)
}

func TestLibrary(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: medians, Twin: mediansOn, Launches: 1},
		{Plain: areas[square], Twin: areasOn[square], Launches: 1},
		{Plain: areas[float64], Twin: areasOn[float64], Launches: 1},
		{Plain: bytesAndStrings, Twin: bytesAndStringsOn, Launches: 1, Args: func(s *oracle.Source) []any {
			word := func() string { return []string{"", "a", "ab", "aba", "b", "世b"}[s.IntN(6)] }
			words, raw := make([]string, s.N), make([][]byte, s.N)
			for i := range words {
				words[i], raw[i] = word(), []byte(word())
			}
			return []any{make([][4]int, s.N), words, raw}
		}},
	}...)
}
