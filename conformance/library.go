package conformance

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// libraryFunctions names the columns that libraryValues fills.
var libraryFunctions = [...]string{
	"Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cbrt", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Exp2", "Expm1", "Gamma",
	"Log", "Log10", "Log1p", "Log2", "Sin", "Sinh", "Tan", "Tanh", "Atan2", "Hypot", "Pow", "J0", "J1", "Y0", "Y1",
}

//sinter:compile
func libraryValues(out [][len(libraryFunctions)]float64, xs, ys []float64) {
	for i := range par.N(len(xs)) {
		x, y := xs[i], ys[i]
		out[i] = [len(libraryFunctions)]float64{
			math.Acos(x), math.Acosh(x), math.Asin(x), math.Asinh(x), math.Atan(x), math.Atanh(x), math.Cbrt(x),
			math.Cos(x), math.Cosh(x), math.Erf(x), math.Erfc(x), math.Exp(x), math.Exp2(x), math.Expm1(x),
			math.Gamma(x), math.Log(x), math.Log10(x), math.Log1p(x), math.Log2(x),
			math.Sin(x), math.Sinh(x), math.Tan(x), math.Tanh(x),
			math.Atan2(x, y), math.Hypot(x, y), math.Pow(x, y),
		}
	}
	// A GPU leaves these to the host, so they have a loop of their own.
	for i := range par.Range(1, len(xs)+1) {
		x, rest := xs[i-1], out[i-1][len(libraryFunctions)-4:]
		rest[0], rest[1], rest[2], rest[3] = math.J0(x), math.J1(x), math.Y0(x), math.Y1(x)
	}
}
