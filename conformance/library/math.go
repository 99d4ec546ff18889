package library

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// arguments serve every function of floats. A complex function takes X+Yi, and then Z+Wi.
type arguments struct {
	X, Y, Z, W float64
	N          int
}

type arithmeticResults struct {
	Abs, Ceil, Floor, Logb, Round, RoundToEven, Sqrt, Trunc   float64
	Copysign, Dim, Hypot, Max, Min, Mod, Nextafter, Remainder float64
	FMA, Float64frombits, Inf, Ldexp, NaN, Pow10              float64
	Float32frombits, Nextafter32                              float32
	Float32bits                                               uint32
	Float64bits                                               uint64
	Ilogb                                                     int
	IsInf, IsNaN, Signbit                                     bool
	Frexp                                                     floatAndInt
	Modf                                                      [2]float64
}

//sinter:compile
func arithmetic(out []arithmeticResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, x, y, n := &out[i], in[i].X, in[i].Y, in[i].N
		r.Abs, r.Ceil, r.Floor, r.Logb = math.Abs(x), math.Ceil(x), math.Floor(x), math.Logb(x)
		r.Round, r.RoundToEven, r.Sqrt, r.Trunc = math.Round(x), math.RoundToEven(x), math.Sqrt(x), math.Trunc(x)
		r.Copysign, r.Dim, r.Hypot = math.Copysign(x, y), math.Dim(x, y), math.Hypot(x, y)
		r.Max, r.Min, r.Mod = math.Max(x, y), math.Min(x, y), math.Mod(x, y)
		r.Nextafter, r.Remainder = math.Nextafter(x, y), math.Remainder(x, y)
		r.FMA, r.Inf, r.NaN = math.FMA(x, y, in[i].Z), math.Inf(n), math.NaN()
		r.Ldexp, r.Pow10, r.Ilogb = math.Ldexp(x, n), math.Pow10(n), math.Ilogb(x)
		r.IsInf, r.IsNaN, r.Signbit = math.IsInf(x, n), math.IsNaN(x), math.Signbit(x)
		r.Nextafter32 = math.Nextafter32(float32(x), float32(y))
		r.Frexp.Float, r.Frexp.Int = math.Frexp(x)
		r.Modf[0], r.Modf[1] = math.Modf(x)
		// A conversion may change the payload of a NaN.
		if r.Float64bits = math.Float64bits(x); !r.IsNaN {
			r.Float32bits = math.Float32bits(float32(x))
		}
		r.Float64frombits, r.Float32frombits = math.Float64frombits(r.Float64bits>>1), math.Float32frombits(uint32(r.Float64bits))
	}
}

type floatAndInt struct {
	Float float64
	Int   int
}

type circularResults struct {
	Acos, Asin, Atan, Cos, Sin, Tan, Atan2 float64
	Sincos                                 [2]float64
}

//sinter:compile
func circular(out []circularResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, x := &out[i], in[i].X
		r.Acos, r.Asin, r.Atan = math.Acos(x), math.Asin(x), math.Atan(x)
		r.Cos, r.Sin, r.Tan = math.Cos(x), math.Sin(x), math.Tan(x)
		r.Atan2 = math.Atan2(x, in[i].Y)
		r.Sincos[0], r.Sincos[1] = math.Sincos(x)
	}
}

type exponentialResults struct {
	Acosh, Asinh, Atanh, Cbrt, Cosh, Exp, Exp2, Expm1 float64
	Log, Log10, Log1p, Log2, Sinh, Tanh, Pow          float64
}

//sinter:compile
func exponential(out []exponentialResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, x := &out[i], in[i].X
		r.Acosh, r.Asinh, r.Atanh, r.Cbrt = math.Acosh(x), math.Asinh(x), math.Atanh(x), math.Cbrt(x)
		r.Cosh, r.Exp, r.Exp2, r.Expm1 = math.Cosh(x), math.Exp(x), math.Exp2(x), math.Expm1(x)
		r.Log, r.Log10, r.Log1p, r.Log2 = math.Log(x), math.Log10(x), math.Log1p(x), math.Log2(x)
		r.Sinh, r.Tanh = math.Sinh(x), math.Tanh(x)
		r.Pow = math.Pow(x, in[i].Y)
	}
}

type statisticalResults struct {
	Erf, Erfc, Erfcinv, Erfinv, Gamma float64
	Lgamma                            floatAndInt
}

//sinter:compile
func statistical(out []statisticalResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, x := &out[i], in[i].X
		r.Erf, r.Erfc, r.Erfcinv = math.Erf(x), math.Erfc(x), math.Erfcinv(x)
		r.Erfinv, r.Gamma = math.Erfinv(x), math.Gamma(x)
		r.Lgamma.Float, r.Lgamma.Int = math.Lgamma(x)
	}
}

type besselResults struct {
	J0, Y1 float64
}

//sinter:compile
func bessel(out []besselResults, in []arguments) {
	for i := range par.N(len(in)) {
		out[i] = besselResults{math.J0(in[i].X), math.Y1(in[i].X)}
	}
}

// With an order that varies, Jn and Yn would be twice the size.
const order = -7

type moreBesselResults struct {
	scalar
	J1, Jn, Y0, Yn float64
}

//sinter:compile
func moreBessel(out []moreBesselResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, x := &out[i], in[i].X
		r.visit()
		r.J1, r.Jn, r.Y0, r.Yn = math.J1(x), math.Jn(order, x), math.Y0(x), math.Yn(order, x)
	}
}
