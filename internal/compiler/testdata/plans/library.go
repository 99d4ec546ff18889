package plans

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func waves(x []float64) { // want: 1 | vectorised | !computed one lane at a time | !stays in the loop
	for i := range par.N(len(x)) {
		x[i] = math.Sin(x[i]) + math.Pow(x[i], 5) + math.Pow(x[i], -0.5) + math.Hypot(x[i], 2)
	}
}

// If the source of Sinh were in the kernel, it would call Exp there.
//
//sinter:compile
func stretch(x []float64, angle float64) { // want: 1 | !computed one lane at a time
	for range 3 {
		angle *= 2
		for i := range par.N(len(x)) {
			x[i] *= math.Sinh(math.Cosh(angle))
		}
	}
}

//sinter:compile
func explodes(x []float64) { // want: 0 | too large once its calls are inlined
	for i := range par.N(len(x)) {
		x[i] = times16(times16(times16(times16(times16(half)))))(x[i])
	}
}

func half(x float64) float64 { return x / 2 }

func times16(f func(float64) float64) func(float64) float64 {
	twice := func(g func(float64) float64) func(float64) float64 {
		return func(x float64) float64 {
			if x > 0 {
				x = g(x)
			}
			return g(x + 1)
		}
	}
	return twice(twice(twice(twice(f))))
}
