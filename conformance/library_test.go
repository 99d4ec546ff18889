package conformance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// allowedULPs is the bound that docs/language.md states.
func allowedULPs(function string) float64 {
	if function == "Pow" || function == "Gamma" {
		return 64
	}
	return 4
}

// distance is in units of want's last place. Near the zeros of a function, where Go's own library
// loses relative accuracy, it is in those of 1.
func distance(function string, got, want float64) float64 {
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	scale := math.Abs(want)
	if slices.Contains([]string{"Acos", "Cos", "Sin", "Tan", "J0", "J1", "Y0", "Y1", "Log2"}, function) {
		scale = max(scale, 1)
	}
	return math.Abs(got-want) / (math.Nextafter(scale, math.Inf(1)) - scale)
}

func TestLibraryFunctionsStayWithinTheirBound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	specials := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2, -3, math.Inf(1), math.Inf(-1), math.NaN()}
	var xs, ys []float64
	for _, x := range specials {
		for _, y := range specials {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	for range 20_000 {
		xs = append(xs, math.Ldexp(2*random.Float64()-1, random.IntN(12)-6))
		ys = append(ys, 20*random.Float64()-10)
	}
	want := make([][len(libraryFunctions)]float64, len(xs))
	libraryValues(want, xs, ys)
	for _, target := range oracle.Targets(t) {
		got := make([][len(libraryFunctions)]float64, len(xs))
		if err := libraryValuesOn(t.Context(), target.Device, got, xs, ys); err != nil {
			t.Fatal(err)
		}
		if stats := target.Stats(); target.GPU && (stats.Launches != 2 || stats.HostLaunches != 1) {
			t.Errorf("%s: %+v, want one launch on the device and one on the host", target.Name, stats)
		}
		for f, function := range libraryFunctions {
			worst, at := 0.0, 0
			for i := range xs {
				if d := distance(function, got[i][f], want[i][f]); d > worst || math.IsNaN(d) {
					worst, at = d, i
				}
			}
			if !(worst <= allowedULPs(function)) {
				t.Errorf("%s: %s(%v, %v) is %v ULPs from plain Go", target.Name, function, xs[at], ys[at], worst)
			}
		}
	}
}
