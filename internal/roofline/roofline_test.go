package roofline

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// Without a GPU, cuda is the test driver, whose kernels NVRTC compiles as it would for one.
func TestEveryRateIsMeasured(t *testing.T) {
	for _, name := range []string{"cpu", "cuda"} {
		if devicetest.Open(t, name) == nil {
			continue
		}
		roof, err := Measure(name, []float64{0, 3e6})
		if err != nil {
			t.Fatal(err)
		}
		for _, rate := range []float64{roof.Flops, roof.SingleFlops, roof.Bandwidth(0), roof.Bandwidth(3e6), roof.Bandwidth(1e12)} {
			if !(rate > 0) || math.IsInf(rate, 0) {
				t.Errorf("%s: %+v", name, roof)
			}
		}
	}
}
