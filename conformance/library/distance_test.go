package library

import (
	"math"
	"reflect"
)

// distance returns how many of the bound's units lie between got and want, in the worst of their parts.
// It is infinite where they differ in an integer, in being NaN, or in the sign of a zero.
func (b bound) distance(got, want reflect.Value, a arguments) float64 {
	worst := 0.0
	switch {
	case got.CanFloat():
		worst = b.floatDistance(got.Float(), want.Float(), got.Kind(), a)
	case got.CanComplex():
		g, w := got.Complex(), want.Complex()
		worst = max(b.floatDistance(real(g), real(w), reflect.Float64, a), b.floatDistance(imag(g), imag(w), reflect.Float64, a))
	case got.Kind() == reflect.Array:
		for i := range got.Len() {
			worst = max(worst, b.distance(got.Index(i), want.Index(i), a))
		}
	case got.Kind() == reflect.Struct:
		for i := range got.NumField() {
			worst = max(worst, b.distance(got.Field(i), want.Field(i), a))
		}
	case !got.Equal(want):
		worst = math.Inf(1)
	}
	return worst
}

func (b bound) floatDistance(got, want float64, kind reflect.Kind, a arguments) float64 {
	switch {
	case math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want) || b.except != nil && b.except(a):
		return 0
	case b.ulps == 0 || got == want || math.IsNaN(got) || math.IsNaN(want) || isSpecial(a.X) && isSpecial(a.Y) && isSpecial(want):
		return math.Inf(1)
	}
	// An infinity counts as the largest number, so a result may round either way at the threshold.
	finite := func(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }
	magnitude := math.Abs(want)
	if b.floor != nil {
		magnitude = max(magnitude, b.floor(a))
	}
	unit := math.Ldexp(1, math.Ilogb(max(finite(magnitude), smallestNormal))-52)
	if kind == reflect.Float32 {
		unit = max(unit*(1<<29), math.SmallestNonzeroFloat32)
	}
	units := math.Abs(finite(got)-finite(want)) / unit
	if b.growth != nil {
		units /= b.growth(a)
	}
	if math.IsNaN(units) {
		return math.Inf(1)
	}
	return units
}

// isSpecial reports whether x is one of the values that special cases take and give, and that allow no error.
func isSpecial(x float64) bool {
	return x == 0 || math.Abs(x) == 1 || math.IsInf(x, 0) || math.IsNaN(x)
}
