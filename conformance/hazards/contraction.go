package hazards

import "github.com/sinter-go/sinter/par"

func difference[T float32 | float64](a, b, c, d T) T { return a*b - c*d }

// CancellingProducts is given y and z equal, which the compiler cannot know.
//
//sinter:compile
func CancellingProducts(out [][5]float64, x, y, z []float64, a, b float64) (sum float64) {
	products := make([]float64, len(x))
	for i := range par.N(len(x)) {
		products[i] = x[i] * y[i]
	}
	for i := range par.N(len(x)) {
		r := &out[i]
		r[0] = x[i]*y[i] - x[i]*y[i] //nolint:staticcheck // The point is that they are equal.
		r[1] = difference(x[i], y[i], x[i], z[i])
		r[2] = float64(difference(float32(x[i]), float32(y[i]), float32(x[i]), float32(z[i])))
		r[3] = -products[i] + x[i]*z[i] + (a*a - b*b)
		r[4] = imag(complex(x[i], y[i]) * complex(x[i], -z[i]))
		sum += x[i]*y[i] - x[i]*z[i]
	}
	return sum
}

// ContractedDifferences shares a helper with a function that may not contract. A conversion forbids that here too.
//
//sinter:compile fma
func ContractedDifferences(allowed, forbidden, x, y, z []float64) {
	for i := range par.N(len(x)) {
		allowed[i] = difference(x[i], y[i], x[i], z[i])
		forbidden[i] = float64(x[i]*y[i]) - float64(x[i]*z[i])
	}
}
