package bezier

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestChordsStayNearTheirCurves(t *testing.T) {
	const tolerance = 1e-4
	curves := []Curve{{To: Point{1, 1}, Control: Point{0.5, 0.5}}}
	for i := range 30 {
		curves = append(curves, Curve{Control: Point{0.3, math.Pow(float64(i)/30, 4)}, To: Point{1, 0}})
	}
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		start := make([]int, len(curves)+1)
		total, err := PlanOn(t.Context(), dev, start, curves, tolerance)
		demotest.Must(t, err)
		points, plain := make([]Point, total), make([]Point, total)
		demotest.Must(t, TessellateOn(t.Context(), dev, points, start, curves))
		if Tessellate(plain, start, curves); start[1] != 2 {
			t.Errorf("a straight curve has %d points", start[1])
		}
		for i, curve := range curves {
			own := points[start[i]:start[i+1]]
			for k, p := range own {
				demotest.WantPlainGo(t, []float64{p.X, p.Y}, []float64{plain[start[i]+k].X, plain[start[i]+k].Y})
				if middle := curve.At((float64(k) - 0.5) / float64(len(own)-1)); k > 0 && math.Hypot((own[k-1].X+p.X)/2-middle.X, (own[k-1].Y+p.Y)/2-middle.Y) > tolerance {
					t.Fatalf("chord %d of curve %d strays from it", k, i)
				}
			}
		}
	})
}
