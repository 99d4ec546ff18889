package rt

import (
	"cmp"
	"math/bits"
	"unsafe"

	"github.com/sinter-go/sinter/par"
)

// The operations below never panic, so that generated code may evaluate them ahead of their checks.

// Div is a / b, or 0 when b is 0.
func Div[T par.Integer](a, b T) T {
	if b == 0 {
		return 0
	}
	return a / b
}

// Rem is a % b, or 0 when b is 0.
func Rem[T par.Integer](a, b T) T {
	if b == 0 {
		return 0
	}
	return a % b
}

// FitsInt is always true on a 64-bit machine, where an index that does not fit turns negative.
func FitsInt[T int64 | uint64](index T) bool { return bits.UintSize == 64 || T(int(index)) == index }

// Element is the address of element i of n at base. Out of range it is base,
// because the collector must never see a pointer outside its object.
func Element(base unsafe.Pointer, i, n int, size uintptr) unsafe.Pointer {
	if uint(i) >= uint(n) || base == nil {
		return base
	}
	return unsafe.Add(base, uintptr(i)*size)
}

// Field is the address offset bytes into base, or nil when base is nil.
func Field(base unsafe.Pointer, offset uintptr) unsafe.Pointer {
	if base == nil {
		return nil
	}
	return unsafe.Add(base, offset)
}

// Select is a if cond holds, and otherwise b.
func Select[T any](cond bool, a, b T) T {
	if cond {
		return a
	}
	return b
}

// Min is the built-in min, which the user's package may have redefined.
func Min[T cmp.Ordered](a, b T) T { return min(a, b) }

// Max is the built-in max, which the user's package may have redefined.
func Max[T cmp.Ordered](a, b T) T { return max(a, b) }

// Append is the built-in append, which the user's package may have redefined.
func Append[T any](list []T, items ...T) []T { return append(list, items...) }

// Dynamic hides a constant from the Go compiler, which rejects constant arithmetic that overflows.
func Dynamic[T any](v T) T { return v }

// Make returns the address of n zeroed elements.
func Make[T any](n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]T, max(n, 0))))
}

// Remake is Make in the memory of buffer, if that is large enough.
func Remake[T any](buffer *[]T, n int) unsafe.Pointer {
	if n = max(n, 0); n >= len(*buffer) {
		*buffer = make([]T, n+1)
	} else {
		clear((*buffer)[:n])
	}
	return unsafe.Pointer(unsafe.SliceData(*buffer))
}
