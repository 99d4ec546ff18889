package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestPanicsBecomeErrors(t *testing.T) {
	gatherAt := func(label string, index int) oracle.Case {
		return oracle.Case{Plain: gather, Twin: gatherOn, Label: label, Args: func(s *oracle.Source) []any {
			return []any{floats(s), make([]float64, 4, 100), oracle.OneBad(s, 3, index)}
		}}
	}
	cases := []oracle.Case{
		{Plain: pastTheEnd, Twin: pastTheEndOn},
		{Plain: chain, Twin: chainOn, Args: func(s *oracle.Source) []any { return []any{floats(s), floats(s)[:s.N/2], floats(s), 1.0} }},
		gatherAt("inside the capacity", 4), gatherAt("negative", -1), gatherAt("valid in 32 bits", math.MinInt+2),
		{Plain: gather, Twin: gatherOn, Label: "one in a million", Sizes: []int{1 << 20}, Args: func(s *oracle.Source) []any {
			return []any{make([]float64, s.N), []float64{1}, oracle.OneBad(s, 0, 1)}
		}},
		{Plain: unusedResult, Twin: unusedResultOn, Args: func(s *oracle.Source) []any { return []any{oracle.OneBad(s, 1, 0)} }},
		{Plain: negativeShift, Twin: negativeShiftOn, Args: func(s *oracle.Source) []any { return []any{oracle.OneBad(s, 70, -1)} }},
		{Plain: explicitPanic, Twin: explicitPanicOn, Args: func(s *oracle.Source) []any { return []any{oracle.OneBad[float32](s, 1, 100.1)} }},
		{Plain: ownCheckFirst, Twin: ownCheckFirstOn},
		{Plain: pastTheRow, Twin: pastTheRowOn, Args: func(s *oracle.Source) []any {
			a := denseGrid(s)
			if s.N > 0 {
				a[s.N/2] = a[s.N/2][:s.M-1]
			}
			return []any{a, s.M}
		}},
		{Plain: wrappingStride, Twin: wrappingStrideOn, Args: func(s *oracle.Source) []any { return []any{floats(s), math.MaxInt/2 + 1} }},
		{Plain: narrowIndex, Twin: narrowIndexOn, ManyFail: true, Args: func(s *oracle.Source) []any { return []any{make([]float64, 300), int8(120)} }},
		{Plain: farRange, Twin: farRangeOn, Args: func(s *oracle.Source) []any { return []any{floats(s), math.MinInt, math.MaxInt} }},
		{Plain: farRange, Twin: farRangeOn, Label: "at the top", Args: func(s *oracle.Source) []any { return []any{floats(s), math.MaxInt - 40, math.MaxInt} }},
		{Plain: badSlice, Twin: badSliceOn},
		{Plain: badMake, Twin: badMakeOn, Args: func(s *oracle.Source) []any { return []any{oracle.OneBad(s, 2, -1)} }},
		{Plain: nilElement, Twin: nilElementOn, Args: func(s *oracle.Source) []any { return []any{floats(s), oracle.OneBad(s, &node{}, nil)} }},
		{Plain: intoPointer, Twin: intoPointerOn, Args: func(s *oracle.Source) []any { return []any{(*summary)(nil), floats(s)} }},
		{Plain: intoElement, Twin: intoElementOn, Args: func(s *oracle.Source) []any { return []any{[]float64{}, floats(s)} }},
		{Plain: sparse.multiply, Twin: sparse.multiplyOn, Label: "bad column", Sizes: []int{9, 1031}, Args: func(s *oracle.Source) []any {
			a := randomSparse(s)
			a.column[len(a.column)/2] = int32(s.N)
			return []any{a, floats(s), floats(s)}
		}},
		{Plain: sparse.multiply, Twin: sparse.multiplyOn, Label: "bad row", Sizes: []int{9, 1031}, Args: func(s *oracle.Source) []any {
			a := randomSparse(s)
			a.start[s.N/2] = -3
			return []any{a, floats(s), floats(s)}
		}},
		{Plain: faultInPlainCall, Twin: faultInPlainCallOn},
		{Plain: faultInHostCode, Twin: faultInHostCodeOn},
	}
	for i := range cases {
		cases[i].Panics = true
	}
	oracle.Check(t, cases...)
}

func TestFailureWritesNothingOutsideTheArguments(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		memory := make([]float64, 300)
		if err := farRangeOn(t.Context(), target.Device, memory[100:200], 1, 151); err == nil {
			t.Errorf("%s: no error", target.Name)
		}
		if outside := slices.Concat(memory[:100], memory[200:]); slices.Max(outside) != 0 {
			t.Errorf("%s wrote outside the slice", target.Name)
		}
	}
}
