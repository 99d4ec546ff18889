package oracle

import (
	"fmt"
	"math"
	"reflect"
)

// difference describes where got departs from want, or returns "". Floats must have the same bits,
// any NaN standing for any other, unless tolerance allows a relative error.
func difference(got, want reflect.Value, tolerance float64) string {
	switch {
	case got.CanFloat():
		return floatDifference(got.Float(), want.Float(), tolerance)
	case got.CanComplex():
		g, w := got.Complex(), want.Complex()
		return floatDifference(real(g), real(w), tolerance) + floatDifference(imag(g), imag(w), tolerance)
	}
	switch got.Kind() {
	case reflect.Func:
	case reflect.Pointer, reflect.Interface:
		if got.IsNil() || want.IsNil() || got.Elem().Type() != want.Elem().Type() {
			return unless(got.IsNil() && want.IsNil(), got, want)
		}
		return difference(got.Elem(), want.Elem(), tolerance)
	case reflect.Struct:
		for i := range got.NumField() {
			if d := difference(got.Field(i), want.Field(i), tolerance); d != "" {
				return "." + got.Type().Field(i).Name + d
			}
		}
	case reflect.Slice, reflect.Array:
		if got.Len() != want.Len() || got.Kind() == reflect.Slice && got.IsNil() != want.IsNil() {
			return fmt.Sprintf(" has length %d, want %d (or only one is nil)", got.Len(), want.Len())
		}
		for i := range got.Len() {
			if d := difference(got.Index(i), want.Index(i), tolerance); d != "" {
				return fmt.Sprintf("[%d]%s", i, d)
			}
		}
	default:
		return unless(got.Kind() != reflect.Map && got.Equal(want) || fmt.Sprint(got) == fmt.Sprint(want), got, want)
	}
	return ""
}

func floatDifference(got, want, tolerance float64) string {
	same := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
	return unless(same || tolerance > 0 && math.Abs(got-want) <= tolerance*max(math.Abs(want), 1), got, want)
}

func unless[T any](same bool, got, want T) string {
	if same {
		return ""
	}
	return fmt.Sprintf(" = %v, want %v", got, want)
}
