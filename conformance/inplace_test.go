package conformance

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

func matrices(s *oracle.Source) []any { return []any{oracle.Make[[]int](s), 1 + s.M%7} }

func TestUpdatesInPlace(t *testing.T) {
	oracle.Check(t,
		oracle.Case{Plain: butterflies, Twin: butterfliesOn},
		oracle.Case{Plain: intoParents, Twin: intoParentsOn},
		oracle.Case{Plain: eliminateEach, Twin: eliminateEachOn, Args: matrices},
	)
}

func TestTeamsThatUpdateInPlace(t *testing.T) {
	checkTeams(t, oracle.Case{Plain: eliminateInScratch, Twin: eliminateInScratchOn, Sizes: []int{0, 64, 130}, Args: matrices},
		oracle.Case{Plain: addedToSwapped, Twin: addedToSwappedOn})
}

func TestHostCodeBetweenLaunches(t *testing.T) {
	sizes := []int{1, 2, 17, 130}
	arranged := func(label string, arrange func(s *oracle.Source, u, v [][]float64)) oracle.Case {
		return oracle.Case{Plain: betweenLaunches, Twin: betweenLaunchesOn, Label: label, Sizes: sizes, Args: func(s *oracle.Source) []any {
			u, v := grid(s), denseGrid(s)
			arrange(s, u, v)
			return []any{u, v, make([]float64, 3), s.M}
		}}
	}
	shared := arranged("sharing a row", func(s *oracle.Source, u, v [][]float64) { v[s.N-1] = v[0] })
	shared.Overlaps = true
	oracle.Check(t, arranged("apart", func(*oracle.Source, [][]float64, [][]float64) {}), shared,
		oracle.Case{Plain: carriedBetweenLaunches, Twin: carriedBetweenLaunchesOn, Sizes: sizes, Args: func(s *oracle.Source) []any { return []any{grid(s), s.M} }})
}

func TestHostCodeBetweenLaunchesStaysOnTheDevice(t *testing.T) {
	const n, steps = 40, 20
	for _, target := range oracle.GPUs(t) {
		err := betweenLaunchesOn(t.Context(), target.Device, sinter.Make2[float64](n, n), sinter.Make2[float64](n, n), make([]float64, steps), n)
		if stats := target.Stats(); err != nil || stats.Waits > 2 || stats.Launches > 6*steps || stats.BytesIn > 3*8*n*n {
			t.Errorf("%s: %v, %+v", target.Name, err, stats)
		}
	}
}
