// Package values compares and saves the arguments and results of functions, whatever their types. That takes reflection.
package values

import (
	"fmt"
	"math"
	"reflect"
)

// A Tolerance is how far floats may differ. With the zero value they must have the same bits, any NaN standing for any other.
type Tolerance struct {
	// Double and Single are the errors allowed in a float64 and a float32, relative to its size.
	Double, Single float64
	// Floor is the least size that a number counts as having. With ByNeighbours it counts as large as any in its slice or array.
	Floor        float64
	ByNeighbours bool
}

// Difference describes where got first departs from want, as a path and the two values, or returns "".
func Difference(got, want reflect.Value, tolerance Tolerance) string {
	return comparer{tolerance, map[[2]reference]bool{}}.difference(got, want)
}

type comparer struct {
	Tolerance
	// begun holds the pairs of pointers that are, or have been, compared. It ends cycles.
	begun map[[2]reference]bool
}

func (c comparer) difference(got, want reflect.Value) string {
	if got.CanFloat() {
		return c.ofFloats(got.Float(), want.Float(), got.Type().Bits())
	}
	switch got.Kind() {
	case reflect.Complex64, reflect.Complex128:
		g, w, bits := got.Complex(), want.Complex(), got.Type().Bits()/2
		c.Floor = max(c.Floor, size(want))
		return unless(c.ofFloats(real(g), real(w), bits)+c.ofFloats(imag(g), imag(w), bits) == "", g, w)
	case reflect.Func, reflect.Chan:
	case reflect.Pointer, reflect.Interface:
		if got.IsNil() || want.IsNil() || got.Elem().Type() != want.Elem().Type() {
			return unless(got.IsNil() && want.IsNil(), got, want)
		} else if got.Kind() == reflect.Interface || !isOpaque(got.Type()) && c.begins(got, want) {
			return c.difference(got.Elem(), want.Elem())
		}
	case reflect.Struct:
		for i := range got.NumField() {
			if d := c.difference(got.Field(i), want.Field(i)); d != "" {
				return "." + got.Type().Field(i).Name + d
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		return c.ofElements(got, want)
	default:
		return unless(got.Equal(want), got, want)
	}
	return ""
}

func (c comparer) begins(got, want reflect.Value) bool {
	pair := [2]reference{referenceOf(got), referenceOf(want)}
	isNew := !c.begun[pair]
	c.begun[pair] = true
	return isNew
}

func (c comparer) ofElements(got, want reflect.Value) string {
	switch refers := got.Kind() != reflect.Array; {
	case got.Len() != want.Len() || refers && got.IsNil() != want.IsNil():
		return fmt.Sprintf(" has length %d, want %d (or only one is nil)", got.Len(), want.Len())
	case refers && leadsOn(got.Type().Elem()) && !c.begins(got, want):
		return ""
	case got.Kind() == reflect.Map:
		return c.ofMaps(got, want)
	}
	for i := 0; i < want.Len() && c.ByNeighbours; i++ {
		c.Floor = max(c.Floor, size(want.Index(i)))
	}
	for i := range got.Len() {
		if d := c.difference(got.Index(i), want.Index(i)); d != "" {
			return fmt.Sprintf("[%d]%s", i, d)
		}
	}
	return ""
}

func (c comparer) ofMaps(got, want reflect.Value) string {
	for key, value := range want.Seq2() {
		if own := got.MapIndex(key); !own.IsValid() {
			return fmt.Sprintf("[%v] is missing", key)
		} else if d := c.difference(own, value); d != "" {
			return fmt.Sprintf("[%v]%s", key, d)
		}
	}
	return ""
}

// size returns 0 for all but a finite number.
func size(v reflect.Value) (x float64) {
	if v.CanFloat() {
		x = math.Abs(v.Float())
	} else if v.CanComplex() {
		x = max(math.Abs(real(v.Complex())), math.Abs(imag(v.Complex())))
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

func (c comparer) ofFloats(got, want float64, bits int) string {
	same, allowed := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want), c.Double
	if bits == 32 {
		allowed = c.Single
	}
	return unless(same || allowed > 0 && !math.IsInf(want, 0) && math.Abs(got-want) <= allowed*max(math.Abs(want), c.Floor), got, want)
}

func unless[T any](same bool, got, want T) string {
	if same {
		return ""
	}
	return fmt.Sprintf(" = %v, want %v", got, want)
}
