package library

import (
	"math/cmplx"

	"github.com/sinter-go/sinter/par"
)

type complexExponentialResults struct {
	scalar
	Conj, Exp, Log, Log10, Sqrt, Inf, NaN, Pow, Rect complex128
	Abs, Phase                                       float64
	Polar                                            [2]float64
	IsInf, IsNaN                                     bool
}

//sinter:compile
func complexExponential(out []complexExponentialResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, z := &out[i], complex(in[i].X, in[i].Y)
		r.visit()
		r.Conj, r.Exp, r.Log = cmplx.Conj(z), cmplx.Exp(z), cmplx.Log(z)
		r.Log10, r.Sqrt, r.Abs = cmplx.Log10(z), cmplx.Sqrt(z), cmplx.Abs(z)
		r.Phase, r.IsInf, r.IsNaN = cmplx.Phase(z), cmplx.IsInf(z), cmplx.IsNaN(z)
		r.Inf, r.NaN = cmplx.Inf(), cmplx.NaN()
		r.Pow, r.Rect = cmplx.Pow(z, complex(in[i].Z, in[i].W)), cmplx.Rect(real(z), imag(z))
		r.Polar[0], r.Polar[1] = cmplx.Polar(z)
	}
}

type complexSineResults struct {
	scalar
	Cos, Cosh, Sin, Sinh complex128
}

//sinter:compile
func complexSines(out []complexSineResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, z := &out[i], complex(in[i].X, in[i].Y)
		r.visit()
		r.Cos, r.Cosh, r.Sin, r.Sinh = cmplx.Cos(z), cmplx.Cosh(z), cmplx.Sin(z), cmplx.Sinh(z)
	}
}

type complexTangentResults struct {
	scalar
	Cot, Tan, Tanh complex128
}

//sinter:compile
func complexTangents(out []complexTangentResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, z := &out[i], complex(in[i].X, in[i].Y)
		r.visit()
		r.Cot, r.Tan, r.Tanh = cmplx.Cot(z), cmplx.Tan(z), cmplx.Tanh(z)
	}
}

type complexInverseResults struct {
	scalar
	Acos, Acosh, Asin, Asinh, Atan, Atanh complex128
}

//sinter:compile
func complexInverses(out []complexInverseResults, in []arguments) {
	for i := range par.N(len(in)) {
		r, z := &out[i], complex(in[i].X, in[i].Y)
		r.visit()
		r.Acos, r.Acosh, r.Asin = cmplx.Acos(z), cmplx.Acosh(z), cmplx.Asin(z)
		r.Asinh, r.Atan, r.Atanh = cmplx.Asinh(z), cmplx.Atan(z), cmplx.Atanh(z)
	}
}
