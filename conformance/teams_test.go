package conformance

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

// teamCounts are few, because these cases also run on a simulator. Their rows have from 1 to 36 elements.
var teamCounts = []int{0, 1, 5, 17, 28}

// checkTeams also requires one launch, which is what makes the loops a team.
func checkTeams(t *testing.T, cases ...oracle.Case) {
	t.Helper()
	for i := range cases {
		if cases[i].Sizes == nil {
			cases[i].Sizes = teamCounts
		}
		cases[i].Launches = 1
	}
	oracle.Check(t, cases...)
}

// rowCases runs a function on short rows, and on rows with more elements than any team has members.
// rest makes the arguments that follow the rows.
func rowCases(plain, twin any, rest func(*oracle.Source) []any) []oracle.Case {
	args := func(s *oracle.Source) []any { return append([]any{grid(s)}, rest(s)...) }
	return []oracle.Case{
		{Plain: plain, Twin: twin, Args: args},
		{Plain: plain, Twin: twin, Label: "wide", Sizes: []int{3}, Args: func(s *oracle.Source) []any {
			s.M = 1100
			return args(s)
		}},
	}
}

func nothingElse(*oracle.Source) []any { return nil }

func intPerRow(s *oracle.Source) []any { return []any{make([]int, s.N)} }

func raggedGrid(s *oracle.Source) []any {
	a := grid(s)
	for i := range a {
		if a[i] = a[i][:s.IntN(s.M+1)]; i%5 == 3 {
			a[i] = nil
		}
	}
	return []any{a}
}

func TestTeamsWithTiles(t *testing.T) {
	checkTeams(t,
		oracle.Case{Plain: tiledProduct, Twin: tiledProductOn, Sizes: []int{0, 1, 17}, Args: func(s *oracle.Source) []any {
			b := oracle.Source{Rand: s.Rand, N: s.M, M: s.N + 3}
			return []any{sinter.Make2[float64](s.N, b.M), grid(s), denseGrid(&b), b.M}
		}},
		oracle.Case{Plain: tiledTranspose, Twin: tiledTransposeOn, Args: func(s *oracle.Source) []any {
			return []any{make([]float32, s.N*s.M), slices.Concat(oracle.Make[[][]float32](s)...), s.N, s.M}
		}},
		oracle.Case{Plain: rotatedBricks, Twin: rotatedBricksOn, Sizes: []int{59, 60, 330}},
	)
}

func TestTeamsWithScratchOfAnySize(t *testing.T) {
	mirrored := func(label string, width int, sizes ...int) oracle.Case {
		return oracle.Case{Plain: mirroredThroughScratch, Twin: mirroredThroughScratchOn, Label: label, Sizes: sizes,
			Args: func(s *oracle.Source) []any { return []any{floats(s), floats(s), width} }}
	}
	checkTeams(t,
		oracle.Case{Plain: nestedScratch, Twin: nestedScratchOn, Args: func(s *oracle.Source) []any { return []any{grid(s), s.M} }},
		mirrored("empty", 0, 2), mirrored("small", 45), mirrored("above 48 KB", 7000, 2), mirrored("above any scratchpad", 70_000, 2),
		oracle.Case{Plain: rotatedRows, Twin: rotatedRowsOn, Label: "ragged", Args: raggedGrid},
		oracle.Case{Plain: rotatedRows, Twin: rotatedRowsOn, Label: "one long row", Sizes: []int{5}, Args: func(s *oracle.Source) []any {
			a := grid(s)
			a[2] = floats(&oracle.Source{Rand: s.Rand, N: 9000})
			return []any{a}
		}},
		oracle.Case{Plain: scratchStartsZeroed, Twin: scratchStartsZeroedOn, Sizes: []int{1, 5, 130},
			Args: func(s *oracle.Source) []any { return []any{make([]int, s.N), s.M} }},
	)
}

func TestTeamsWithSerialParts(t *testing.T) {
	checkTeams(t, slices.Concat(
		rowCases(serialBetweenLoops, serialBetweenLoopsOn, func(s *oracle.Source) []any {
			return []any{oracle.Make[[]int](s), floats(s)}
		}),
		rowCases(packedPositives, packedPositivesOn, func(s *oracle.Source) []any { return []any{grid(s), make([]int32, s.N)} }),
		rowCases(teamsThatLeaveEarly, teamsThatLeaveEarlyOn, func(s *oracle.Source) []any {
			return []any{oracle.Make[[]bool](s), make([]int, s.N)}
		}),
	)...)
}

func TestTeamsInPlainLoops(t *testing.T) {
	checkTeams(t, slices.Concat(
		[]oracle.Case{{Plain: treeSums, Twin: treeSumsOn, Wild: true, Sizes: []int{0, 1, 64, 330}}},
		rowCases(swappedSweeps, swappedSweepsOn, nothingElse),
		rowCases(dampedUntilConverged, dampedUntilConvergedOn, intPerRow),
	)...)
}

func TestTeamsThatReduce(t *testing.T) {
	checkTeams(t, slices.Concat(
		rowCases(twoTeamReductions, twoTeamReductionsOn, func(s *oracle.Source) []any { return []any{floats(s), floats(s)} }),
		rowCases(leastOfEachRowAndOfAll, leastOfEachRowAndOfAllOn, intPerRow),
		rowCases(teamSumsIntoTotals, teamSumsIntoTotalsOn, nothingElse),
		[]oracle.Case{
			{Plain: teamSumsIntoTotals, Twin: teamSumsIntoTotalsOn, Label: "ragged", Args: raggedGrid},
			{Plain: teamHistograms, Twin: teamHistogramsOn, Args: func(s *oracle.Source) []any {
				s.M *= 9
				return []any{make([]int, 16), make([]int32, s.N), oracle.Make[[][]uint8](s)}
			}},
		},
	)...)
}

func TestTeamsThatFail(t *testing.T) {
	spoiled := func(label string, panics bool, spoil func(from []int, rounds *int)) oracle.Case {
		return oracle.Case{Plain: teamThatFails, Twin: teamThatFailsOn, Label: label, Panics: panics, Sizes: []int{1, 5},
			Args: func(s *oracle.Source) []any {
				s.M *= 9
				from, rounds := sinter.Make2[int](s.N, s.M), slices.Repeat([]int{2}, s.N)
				spoil(from[s.N/2], &rounds[s.N/2])
				return []any{grid(s), from, rounds}
			}}
	}
	checkTeams(t,
		spoiled("in one inner iteration", true, func(from []int, _ *int) { from[len(from)-2] = len(from) }),
		spoiled("in the serial part", true, func(_ []int, rounds *int) { *rounds = -1 }),
		spoiled("nowhere", false, func([]int, *int) {}),
	)
}
