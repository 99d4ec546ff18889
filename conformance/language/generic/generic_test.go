package generic

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

type (
	kelvin  float64
	profile []kelvin
)

func (k kelvin) String() string { return fmt.Sprint(float64(k), "K") }

func TestGenericEntryPoints(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: Report[[]float32], Twin: ReportOn[[]float32], Label: "float32", Launches: 2, Sizes: []int{0, 9, 67}},
		{Plain: Report[[]float64], Twin: ReportOn[[]float64], Label: "float64", Launches: 2},
		{Plain: Report[profile], Twin: ReportOn[profile], Label: "named", Launches: 2},
		{Plain: (*Field[int32]).Total, Twin: (*Field[int32]).TotalOn, Label: "int32", Launches: 1},
		{Plain: (*Field[complex64]).Total, Twin: (*Field[complex64]).TotalOn, Label: "complex64", Launches: 1},
		{Plain: Map[Line], Twin: MapOn[Line], Label: "value", Launches: 1},
		{Plain: Map[*Line], Twin: MapOn[*Line], Label: "pointer", Launches: 1},
	}...)
}

func TestMissingInstanceIsAnError(t *testing.T) {
	err := MapOn(t.Context(), oracle.Targets(t)[0].Device, []float64{1}, Table{})
	if !errors.Is(err, sinter.ErrNotCompiled) || !strings.Contains(err.Error(), "Map for generic.Table") {
		t.Errorf("got %v, want an error that names the function and the type", err)
	}
}
