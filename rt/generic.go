package rt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter"
)

// A generic twin picks its compiled instance with the functions below. Only reflection can ask for an underlying type.

// Identical reports whether A and B are one type.
func Identical[A, B any]() bool { return reflect.TypeFor[A]() == reflect.TypeFor[B]() }

// SameUnderlying reports whether A and B have one underlying type.
func SameUnderlying[A, B any]() bool {
	a, b := reflect.TypeFor[A](), reflect.TypeFor[B]()
	return a.Kind() == b.Kind() && (a.Kind() <= reflect.Complex128 || a.ConvertibleTo(b))
}

// SameLayout reports whether code that only copies and compares an A can treat it as a B.
func SameLayout[A, B any]() bool { return sameLayout(reflect.TypeFor[A](), reflect.TypeFor[B](), nil) }

func sameLayout(a, b reflect.Type, enclosing [][2]reflect.Type) bool {
	if a.Kind() != b.Kind() || a.Size() != b.Size() {
		return false
	}
	if a == b || a.Kind() <= reflect.Complex128 || slices.Contains(enclosing, [2]reflect.Type{a, b}) {
		return true
	}
	enclosing = append(enclosing, [2]reflect.Type{a, b})
	switch a.Kind() {
	case reflect.Array, reflect.Pointer, reflect.Slice:
		return sameLayout(a.Elem(), b.Elem(), enclosing)
	case reflect.Map:
		return sameLayout(a.Key(), b.Key(), enclosing) && sameLayout(a.Elem(), b.Elem(), enclosing)
	case reflect.Interface:
		return a.Implements(b) && b.Implements(a)
	case reflect.Struct:
		same := a.NumField() == b.NumField()
		for i := 0; same && i < a.NumField(); i++ {
			x, y := a.Field(i), b.Field(i)
			// Comparison skips blank fields.
			same = x.Offset == y.Offset && (x.Name == "_") == (y.Name == "_") && sameLayout(x.Type, y.Type, enclosing)
		}
		return same
	}
	return true
}

// Asserts reports whether an interface that holds a Dynamic passes the assertion to T.
func Asserts[Dynamic, T any]() bool {
	dynamic, t := reflect.TypeFor[Dynamic](), reflect.TypeFor[T]()
	return dynamic == t || t.Kind() == reflect.Interface && dynamic.Implements(t)
}

// As returns p as the type that the twin has found it to have.
func As[To, From any](p *From) *To { return (*To)(unsafe.Pointer(p)) }

// Like returns p with the type of its first argument, which generated code cannot spell.
func Like[T any](_ *T, p unsafe.Pointer) *T { return (*T)(p) }

// Retyped returns v as such a type, whose underlying type is U.
func Retyped[T, U any](_ *T, v U) T { return *As[T](&v) }

// NewLike is new for such a type.
func NewLike[T any](*T) *T { return new(T) }

// TypeName spells T.
func TypeName[T any]() string { return reflect.TypeFor[T]().String() }

// NoInstance is the error of a twin that has none for its type arguments.
func NoInstance(function string, typeArgs ...string) error {
	return fmt.Errorf("%w: %s for %s; use it with that somewhere in its package or its tests, or mark a function that calls it, and run sinter gen",
		sinter.ErrNotCompiled, function, strings.Join(typeArgs, ", "))
}
