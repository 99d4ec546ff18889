package report

import (
	"slices"
	"strings"
	"testing"
)

func timed(impl Implementation, seconds float64) Measurement {
	return Measurement{Implementation: impl, Seconds: Samples{seconds, seconds}}
}

// wantRows ignores how the cells are aligned.
func wantRows(t *testing.T, text string, rows ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(text) {
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	for _, row := range rows {
		if !slices.Contains(got, row) {
			t.Errorf("no row %q in\n%s", row, text)
		}
	}
}

func TestSpeedIsOverTheFastestUnfusedPeerAndLeavesOutEmptyLaunches(t *testing.T) {
	r := Report{Workloads: []Workload{
		{Name: "a", Measurements: []Measurement{
			timed(PlainGo, 9), timed(Sinter, 1), timed(OpenMP, 3), timed(Kokkos, 2), timed(RAJA, 4), timed(Tuned, 0.9),
		}},
		{Name: "b", Measurements: []Measurement{timed(PlainGo, 4), timed(Sinter, 1), timed(OpenMP, 8), timed(Tuned, 0.4)}},
		{Name: "empty", EmptyLaunches: 1000, Measurements: []Measurement{timed(Sinter, 0.0005), timed(OpenMP, 0.002)}},
	}}
	wantRows(t, r.String(),
		"a 9.00x kokkos 2.00x 90% -",
		"b 4.00x openmp 8.00x 40% -",
		"geometric mean 6.00x 4.00x 60%",
		"empty 500.0 ns 2.00 µs 25.0%")
}

func TestBandwidthShareUsesTheTrafficOfEachForm(t *testing.T) {
	w := Workload{
		UnfusedBytes: 12e9, FusedBytes: 4e9, Bandwidth: 10e9,
		Measurements: []Measurement{timed(Sinter, 0.5), timed(OpenMP, 2), timed(Tuned, 0.4)},
	}
	wantRows(t, new(Report).measurementTable(w).String(),
		"sinter 500.00 ms 0.0% 8.0 GB/s 80% -",
		"openmp 2.00 s 0.0% 6.0 GB/s 60% -",
		"tuned 400.00 ms 0.0% 10.0 GB/s 100% -")
}

func TestAcceleratorRatios(t *testing.T) {
	sinter := timed(Sinter, 1)
	sinter.Calls, sinter.Launches, sinter.CopiedBytes = 10, 30, 80
	r := Report{Accelerator: true, Workloads: []Workload{
		{Name: "a", UnfusedBytes: 12e9, FusedBytes: 4e9, Bandwidth: 5e9, Measurements: []Measurement{
			sinter, timed(FusionOff, 4), timed(CUDA, 3), timed(FusedCUDA, 0.9), timed(Torch, 2),
		}},
		{Name: "b", Measurements: []Measurement{sinter, timed(FusionOff, 1), timed(CUDA, 12), timed(FusedCUDA, 0.4)}},
		{Name: "empty", EmptyLaunches: 1000, Measurements: []Measurement{timed(Sinter, 0.003), timed(FusionOff, 1), timed(CUDA, 0.002)}},
	}}
	wantRows(t, r.String(),
		"fusion-off 4.00 s 0.0% 3.0 GB/s 60%",
		"cuda 3.00 s 0.0% 4.0 GB/s 80%",
		"cuda-fused 900.00 ms 0.0% 4.4 GB/s 89%",
		"torch 2.00 s 0.0% 2.0 GB/s 40%",
		"device copy 5.0 GB/s 100%",
		"a 3 0.0 0.000 0 8",
		"empty 3.00 µs 2.00 µs 150.0%",
		"workload over fusion off over unfused CUDA of hand-fused CUDA over torch.compile of bandwidth",
		"a 4.00x 3.00x 90% 2.00x 80%",
		"b 1.00x 12.00x 40% - -",
		"geometric mean 2.00x 6.00x 60% -")
}

func TestResources(t *testing.T) {
	sinter, openMP := timed(Sinter, 1), timed(OpenMP, 1)
	sinter.Calls, sinter.Launches, sinter.Allocations = 10, 600, 30
	sinter.FirstCallPeakBytes, sinter.PeakBytes = 100e6, 150e6
	openMP.PeakBytes = 96e6
	r := Report{IdleGoBytes: 4e6, Workloads: []Workload{{Name: "a", Measurements: []Measurement{sinter, openMP}}}}
	wantRows(t, r.String(), "a 60 3.0 0.050 0 1.50x 1.00x")
}

func TestWhatWasNotMeasuredPrintsAsADash(t *testing.T) {
	r := Report{Workloads: []Workload{
		{Name: "a", Measurements: []Measurement{timed(Sinter, 1)}},
		{Name: "b", Measurements: []Measurement{timed(Sinter, 1), timed(RAJA, 2)}},
		{Name: "c"},
	}}
	text := r.String()
	wantRows(t, text, "a - - - - -", "b - raja 2.00x - -", "geometric mean - - -")
	if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Errorf("a non-number is printed:\n%s", text)
	}
}

func TestEachSuiteHasItsOwnMean(t *testing.T) {
	var r Report
	for i, suite := range []string{"one", "one", "two", "two"} {
		r.Workloads = append(r.Workloads, Workload{Name: "w", Suite: suite, Measurements: []Measurement{timed(Sinter, 1), timed(OpenMP, float64(int(1)<<(2*i)))}})
	}
	wantRows(t, r.String(), "Sinter's speed: one", "geometric mean - 2.00x -", "Sinter's speed: two", "geometric mean - 32.00x -")
}

func TestTechniquesAreWorthWhatTheirAbsenceCosts(t *testing.T) {
	layout, blocking := Without("layout"), Without("blocking")
	r := Report{Variants: []Implementation{layout, blocking}, Workloads: []Workload{
		{Name: "a", FusedBytes: 3e9, Measurements: []Measurement{timed(Sinter, 2), timed(layout, 3), timed(blocking, 1)}},
	}}
	wantRows(t, r.String(), "workload no layout no blocking", "a 1.50x 0.50x", "no layout 3.00 s 0.0% 1.0 GB/s - -")
}

func TestGrowthIsPerPoint(t *testing.T) {
	small, large := timed(Sinter, 1), timed(Sinter, 12)
	small.PeakBytes, large.PeakBytes = 8e8+5e6, 4e9+5e6
	r := Report{IdleGoBytes: 5e6, Workloads: []Workload{{Name: "a", Measurements: []Measurement{small},
		Growth: &Growth{Points: 1e8, GrownPoints: 1e9, Grown: Workload{Measurements: []Measurement{large}}},
	}}}
	wantRows(t, r.String(), "a 10.00x 10.00 ns 12.00 ns 1.20x 8.0 4.0 0.50x")
}

func TestTheHeadlineAndTheChartCoverEverySuite(t *testing.T) {
	r := Report{Workloads: []Workload{
		{Name: "slow", Suite: "x", Measurements: []Measurement{timed(Sinter, 2), timed(OpenMP, 1)}},
		{Name: "fast", Suite: "y", Measurements: []Measurement{timed(Sinter, 1), timed(OpenMP, 9), timed(RAJA, 8)}},
		{Name: "alone", Suite: "y", Measurements: []Measurement{timed(Sinter, 1)}},
	}}
	wantRows(t, r.String(), "Over the fastest peer on 2 workloads: geometric mean 2.00x, least 0.50x (slow)")
	// A doubling is 88 wide, and a loss goes to the left.
	if chart := r.Chart(); !strings.Contains(chart, `<rect x="164" y="44" width="264"`) || !strings.Contains(chart, `<rect x="76" y="62" width="88"`) {
		t.Error(chart)
	}
}
