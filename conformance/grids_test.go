package conformance

import (
	"github.com/sinter-go/sinter"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func grid(s *oracle.Source) [][]float64 { return oracle.Make[[][]float64](s) }

func denseGrid(s *oracle.Source) [][]float64 {
	dense := sinter.Make2[float64](s.N, s.M)
	for i, row := range grid(s) {
		copy(dense[i], row)
	}
	return dense
}

func TestGrids(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: jacobi, Twin: jacobiOn, Launches: 3},
		{Plain: flatGrid, Twin: flatGridOn, Launches: 1},
		{Plain: fiveDimensions, Twin: fiveDimensionsOn, Launches: 1},
		{Plain: raggedRows, Twin: raggedRowsOn},
		{Plain: plainInnerLoops, Twin: plainInnerLoopsOn},
		{Plain: teams, Twin: teamsOn, Launches: 1},
		{Plain: tiles, Twin: tilesOn},
		{Plain: eliminate, Twin: eliminateOn},
		{Plain: scaledByFirst, Twin: scaledByFirstOn, Sizes: []int{1, 3}, Args: func(s *oracle.Source) []any {
			s.M = 500
			return []any{grid(s), s.M}
		}},
		{Plain: gridsThatOutlive, Twin: gridsThatOutliveOn, Args: func(s *oracle.Source) []any { return []any{s.N, make([][]int, 3)} }},
		{Plain: redBlack, Twin: redBlackOn},
		{Plain: slicesInStructs, Twin: slicesInStructsOn},
	}...)
}

func TestRowsAnywhere(t *testing.T) {
	arranged := func(label string, overlaps bool, arrange func(a, b [][]float64)) oracle.Case {
		return oracle.Case{Plain: jacobi, Twin: jacobiOn, Label: label, Overlaps: overlaps, Sizes: []int{5, 17, 130}, Args: func(s *oracle.Source) []any {
			a, b := denseGrid(s), denseGrid(s)
			arrange(a, b)
			return []any{a, b}
		}}
	}
	oracle.Check(t,
		arranged("dense", false, func(_, _ [][]float64) {}),
		arranged("one replaced", false, func(a, _ [][]float64) { a[2] = make([]float64, len(a[2])+3) }),
		arranged("swapped", false, func(a, b [][]float64) { a[1], b[3] = b[3], a[1] }),
		arranged("repeated", true, func(_, b [][]float64) { b[3] = b[1] }),
		arranged("shared", true, func(a, b [][]float64) { b[2] = a[3] }),
		arranged("the same", true, func(a, b [][]float64) { copy(b, a) }),
		oracle.Case{Plain: raggedRows, Twin: raggedRowsOn, Args: func(s *oracle.Source) []any {
			a := grid(s)
			for i := range a {
				if a[i] = a[i][:s.IntN(s.M)]; i%5 == 0 {
					a[i] = nil
				}
			}
			return []any{a, grid(s)}
		}},
	)
}

func TestRowsRearrangedBetweenLaunches(t *testing.T) {
	for _, target := range oracle.Targets(t) {
		for way := range 3 {
			got, want, before := sinter.Make2[float64](40, 9), sinter.Make2[float64](40, 9), target.Stats().Fallbacks
			rearranged(want, way)
			err := rearrangedOn(t.Context(), target.Device, got, way)
			if err != nil || !slices.EqualFunc(got, want, slices.Equal) || target.Stats().Fallbacks != before+1 {
				t.Errorf("%s, way %d: got %v and %+v", target.Name, way, err, target.Stats())
			}
		}
	}
}
