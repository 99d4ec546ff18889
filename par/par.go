// Package par is Sinter's language: loops whose iterations may run in any order or at once.
//
// Everything here is ordinary Go and runs serially. That serial run is the meaning of a program;
// "sinter gen" compiles functions that use these loops into twins that give the same answer faster.
package par

import "iter"

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// N yields 0, 1, ..., n-1, and nothing when n <= 0.
// Ranging over it promises that the iterations may run in any order or at once.
func N[T Integer](n T) iter.Seq[T] {
	return Range(0, n)
}

// Range yields lo, lo+1, ..., hi-1, and nothing when hi <= lo.
// Ranging over it promises that the iterations may run in any order or at once.
func Range[T Integer](lo, hi T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := lo; i < hi; i++ {
			if !yield(i) {
				return
			}
		}
	}
}
