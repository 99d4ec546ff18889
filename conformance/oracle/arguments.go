package oracle

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/sinter-go/sinter/internal/values"
)

// A Source makes the arguments for one call. Two with the same size make the same ones.
type Source struct {
	*rand.Rand
	// N is the length of slices, and M that of the rows in them.
	N, M int
	// Wild draws floats and integers from the whole of their range, special values included.
	// Otherwise they are small and dyadic, so that sums are exact in any order.
	Wild bool
}

// Make returns a random T. A top-level int is N.
func Make[T any](s *Source) T { return s.argument(reflect.TypeFor[T]()).Interface().(T) }

// Indices returns N numbers below limit, or zeros if that is not positive.
func Indices[T ~int | ~int32 | ~uint8](s *Source, limit int) []T {
	indices := make([]T, s.N)
	for i := range indices {
		indices[i] = T(s.IntN(max(limit, 1)))
	}
	return indices
}

// OneBad returns N copies of good, one of them replaced.
func OneBad[T any](s *Source, good, bad T) []T {
	all := slices.Repeat([]T{good}, s.N)
	if s.N > 0 {
		all[s.IntN(s.N)] = bad
	}
	return all
}

func (s *Source) argument(t reflect.Type) reflect.Value {
	if t == reflect.TypeFor[int]() {
		return reflect.ValueOf(s.N)
	}
	v := reflect.New(t).Elem()
	s.fill(v, s.N)
	return v
}

var specialFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, math.Inf(1), math.Inf(-1), math.NaN(), 0.49999999999999994,
	math.MaxFloat64, math.SmallestNonzeroFloat64, math.MaxFloat32, math.SmallestNonzeroFloat32, 1 << 52, 1<<52 + 1, 1 << 24,
}

func (s *Source) float() float64 {
	switch {
	case !s.Wild:
		return float64(s.IntN(33)-16) / 4
	case s.IntN(3) == 0:
		return specialFloats[s.IntN(len(specialFloats))]
	}
	return math.Ldexp(s.NormFloat64(), s.IntN(40)-20)
}

func (s *Source) bits(width int) uint64 {
	switch {
	case !s.Wild:
		return uint64(s.IntN(41) - 20)
	case s.IntN(2) == 0:
		least := uint64(1) << (width - 1)
		return []uint64{0, 1, 2, math.MaxUint64, least, least - 1, least + 1, uint64(width), uint64(width - 1)}[s.IntN(9)]
	}
	return uint64(int64(s.Uint64()) >> s.IntN(64))
}

func (s *Source) fill(v reflect.Value, length int) {
	switch v = values.Settable(v); {
	case v.CanInt():
		v.SetInt(int64(s.bits(v.Type().Bits())))
	case v.CanUint():
		v.SetUint(s.bits(v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(s.float())
	case v.CanComplex():
		v.SetComplex(complex(s.float(), s.float()))
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(s.IntN(2) == 0)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.fill(v.Elem(), length)
	case reflect.Struct:
		for i := range v.NumField() {
			s.fill(v.Field(i), length)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		length = s.M
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			s.fill(v.Index(i), length)
		}
	}
}

// SharingArguments makes random arguments for a function, in which a slice is often the one before
// it of the same type, or that one shifted by an element.
func SharingArguments(function any) func(*Source) []any {
	return func(s *Source) (args []any) {
		longer := *s
		longer.N++
		var backing reflect.Value
		for param := range reflect.TypeOf(function).Ins() {
			if param.Kind() != reflect.Slice {
				args = append(args, s.argument(param).Interface())
				continue
			}
			if !backing.IsValid() || backing.Type() != param || s.IntN(3) == 0 {
				backing = longer.argument(param)
			}
			start := s.IntN(3) / 2
			args = append(args, backing.Slice(start, start+s.N).Interface())
		}
		return args
	}
}
