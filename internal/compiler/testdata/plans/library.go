package plans

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func waves(x []float64) { // want: 1 | vectorised | !one lane at a time | !stays in the loop
	for i := range par.N(len(x)) {
		x[i] = math.Sin(x[i]) + math.Pow(x[i], 5) + math.Pow(x[i], -0.5) + math.Hypot(x[i], 2)
	}
}

// If the source of Sinh were in the kernel, it would call Exp there.
//
//sinter:compile
func stretch(x []float64, angle float64) { // want: 1 | !one lane at a time
	for range 3 {
		angle *= 2
		for i := range par.N(len(x)) {
			x[i] *= math.Sinh(math.Cosh(angle))
		}
	}
}
