package ensembles

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// runsOf returns instances that differ in size and in length.
func runsOf(s *oracle.Source) []Run {
	runs := make([]Run, s.N)
	for k := range runs {
		runs[k] = Run{Points: 1 + s.IntN(12)*s.IntN(4), Steps: s.IntN(9), Rate: s.Float64() / 4}
	}
	return runs
}

func TestSimulationsMatchPlainGo(t *testing.T) {
	ints := func(s *oracle.Source) []any { return []any{runsOf(s), make([]int, s.N)} }
	cases := []oracle.Case{
		{Plain: rods, Twin: rodsOn, Args: func(s *oracle.Source) []any { return []any{runsOf(s), make([]float64, s.N), make([]int, s.N)} }},
		{Plain: plates, Twin: platesOn, Args: func(s *oracle.Source) []any { return []any{runsOf(s), make([]float64, s.N)} }},
		{Plain: automata, Twin: automataOn, Args: ints},
		{Plain: renewals, Twin: renewalsOn, Args: ints},
		{Plain: leapfrog, Twin: leapfrogOn, Args: ints},
		{Plain: ragged, Twin: raggedOn, Args: ints},
		{Plain: hierarchies, Twin: hierarchiesOn, Args: ints},
		{Plain: walks, Twin: walksOn, Args: func(s *oracle.Source) []any { return []any{runsOf(s), sinter.Make2[int](s.N, 5)} }},
		{Plain: ownStates, Twin: ownStatesOn, Args: func(s *oracle.Source) []any {
			return []any{sinter.Make2[int](s.N, 40), sinter.Make2[int](s.N, 40), slices.Repeat([]int{3}, s.N)}
		}},
	}
	for i := range cases {
		cases[i].Sizes, cases[i].Launches = []int{0, 1, 7, 40}, 1
	}
	oracle.CheckOn(t, oracle.Targets(t), cases...)
}

func launchesOf(t *testing.T, dev *sinter.Device, runs []Run) int64 {
	t.Helper()
	got, want, before := make([]int, len(runs)), make([]int, len(runs)), dev.Stats()
	if renewals(runs, want); renewalsOn(t.Context(), dev, runs, got) != nil || !slices.Equal(got, want) {
		t.Fatalf("%d instances of %+v differ from plain Go's", len(runs), runs[0])
	}
	if after := dev.Stats(); after.HostLaunches != before.HostLaunches || after.Fallbacks != before.Fallbacks {
		t.Errorf("they did not run on the device: %+v", after)
	}
	return dev.Stats().Launches - before.Launches
}

func TestLaunchesFollowNeitherInstancesNorSteps(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		for _, c := range []struct{ instances, steps int }{{1, 2}, {64, 2}, {2, 300}, {10_000, 1}} {
			if n := launchesOf(t, dev, slices.Repeat([]Run{{Points: 20, Steps: c.steps}}, c.instances)); n != 1 {
				t.Errorf("%+v: %d launches", c, n)
			}
		}
	}, "go", "cpu", "opencl")
}

func TestTeamsTakeTheNextInstance(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		// These are more than the groups of the test driver.
		runs := make([]Run, 700)
		for k := range runs {
			runs[k] = Run{Points: 1 + k%5, Steps: k % 3}
		}
		if n := launchesOf(t, dev, runs); n != 1 {
			t.Errorf("%d launches", n)
		}
	}, "cuda")
}

func TestAFewLargeInstancesEachHaveTheWholeDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		if n := launchesOf(t, dev, slices.Repeat([]Run{{Points: 1 << 19, Steps: 3}}, 2)); n < 2*3 {
			t.Errorf("%d launches for two instances of three steps", n)
		}
	}, "cpu", "opencl")
}
