package par

import "cmp"

// insertionRun is the longest run that is sorted by insertion, and that needs no make.
const insertionRun = 32

// A pair has its value first, because Go pads a struct that ends in an empty field.
type pair[K numericKey, V any] struct {
	val V
	key K
}

func sortSerially[K numericKey](keys []K) {
	sortPairsSerially(keys, make([]struct{}, len(keys)))
}

// sortPairsSerially is SortPairs inside a par loop. Working on a copy gives it the same
// panic when vals is short, and the same result when vals overlaps keys.
func sortPairsSerially[K numericKey, V any](keys []K, vals []V) {
	n := len(keys)
	if n <= insertionRun {
		var pairs [insertionRun]pair[K, V]
		zip(pairs[:n], keys, vals)
		insertionSort(pairs[:n])
		unzip(keys, vals, pairs[:n])
		return
	}
	pairs := make([]pair[K, V], 2*n)
	zip(pairs[:n], keys, vals)
	for lo := 0; lo < n; lo += insertionRun {
		insertionSort(pairs[lo:min(lo+insertionRun, n)])
	}
	// Each round merges from one half of pairs into the other.
	from := 0
	for length := insertionRun; length < n; length *= 2 {
		for lo := 0; lo < n; lo += 2 * length {
			merge(pairs, n-from+lo, from+lo, from+min(lo+length, n), from+min(lo+2*length, n))
		}
		from = n - from
	}
	unzip(keys, vals, pairs[from:from+n])
}

func zip[K numericKey, V any](pairs []pair[K, V], keys []K, vals []V) {
	for i := range pairs {
		pairs[i] = pair[K, V]{vals[i], keys[i]}
	}
}

func unzip[K numericKey, V any](keys []K, vals []V, pairs []pair[K, V]) {
	for i, p := range pairs {
		keys[i], vals[i] = p.key, p.val
	}
}

func insertionSort[K numericKey, V any](pairs []pair[K, V]) {
	for i, p := range pairs {
		place := i
		for ; place > 0 && cmp.Less(p.key, pairs[place-1].key); place-- {
			pairs[place] = pairs[place-1]
		}
		pairs[place] = p
	}
}

// merge puts the runs from lo to mid and from mid to hi in order at to.
func merge[K numericKey, V any](pairs []pair[K, V], to, lo, mid, hi int) {
	left, right := lo, mid
	for i := range hi - lo {
		if left == mid || right < hi && cmp.Less(pairs[right].key, pairs[left].key) {
			pairs[to+i] = pairs[right]
			right++
		} else {
			pairs[to+i] = pairs[left]
			left++
		}
	}
}
