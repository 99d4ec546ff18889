package conformance

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// libraryFunctions names the columns that libraryValues fills.
var libraryFunctions = [...]string{
	"Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cbrt", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Exp2", "Expm1", "Gamma",
	"J0", "J1", "Log", "Log10", "Log1p", "Log2", "Sin", "Sinh", "Tan", "Tanh", "Y0", "Y1", "Atan2", "Hypot", "Pow",
}

//sinter:compile
func libraryValues(out [][len(libraryFunctions)]float64, xs, ys []float64) {
	for i := range par.N(len(xs)) {
		x, y := xs[i], ys[i]
		out[i] = [...]float64{
			math.Acos(x), math.Acosh(x), math.Asin(x), math.Asinh(x), math.Atan(x), math.Atanh(x), math.Cbrt(x),
			math.Cos(x), math.Cosh(x), math.Erf(x), math.Erfc(x), math.Exp(x), math.Exp2(x), math.Expm1(x),
			math.Gamma(x), math.J0(x), math.J1(x), math.Log(x), math.Log10(x), math.Log1p(x), math.Log2(x),
			math.Sin(x), math.Sinh(x), math.Tan(x), math.Tanh(x), math.Y0(x), math.Y1(x),
			math.Atan2(x, y), math.Hypot(x, y), math.Pow(x, y),
		}
	}
}
