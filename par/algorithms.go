package par

import (
	"cmp"
	"slices"
)

// Number is any type that Scan can sum.
type Number interface {
	Integer | ~float32 | ~float64 | ~complex64 | ~complex128
}

// Scan stores the exclusive prefix sums of src in dst and returns the sum of all of src.
// dst may be src. It panics if dst is shorter than src.
func Scan[T Number](dst, src []T) (total T) {
	for i, v := range src {
		dst[i] = total
		total += v
	}
	return total
}

// Sort puts keys in ascending order, NaNs first. It is stable: NaNs keep their order, and so do -0 and +0.
func Sort[K cmp.Ordered](keys []K) {
	// No other keys can be equal and yet be told apart.
	var zero K
	var nans, zeros []K
	for _, key := range keys {
		if key != key {
			nans = append(nans, key)
		} else if key == zero {
			zeros = append(zeros, key)
		}
	}
	slices.Sort(keys)
	firstZero, _ := slices.BinarySearch(keys, zero)
	copy(keys, nans)
	copy(keys[firstZero:], zeros)
}

// SortPairs sorts keys as Sort does and moves each of vals with its key. It is stable.
// It panics if vals is shorter than keys.
func SortPairs[K cmp.Ordered, V any](keys []K, vals []V) {
	type pair struct {
		key   K
		place int
		val   V
	}
	pairs := make([]pair, len(keys))
	for i, key := range keys {
		pairs[i] = pair{key, i, vals[i]}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.key, b.key), a.place-b.place)
	})
	for i, p := range pairs {
		keys[i], vals[i] = p.key, p.val
	}
}
