package par

import (
	"math"
	"math/bits"
)

const (
	gpuSortRun = 256
	cpuSortRun = 1 << 13
	// A digit has fewer bits on a GPU, where each short run has a count for every digit.
	gpuDigitBits = 6
	cpuDigitBits = 8
	// Up to these lengths, comparing every pair of keys is faster than the launches of a radix sort.
	gpuShortSort = 2048
	cpuShortSort = 96
)

type numericKey interface {
	Integer | ~float32 | ~float64
}

// rank returns a number that is in the same order as key: NaNs first, and -0 with +0.
// Low bits that are zero in keys stay zero, so that no pass is spent on them.
func rank[K numericKey](key K) uint64 {
	const middle = 1 << 63
	one, beyondFloat32 := K(1), int32(1<<24+1)
	switch {
	case one/2 == 0 && -one > 0:
		return uint64(key)
	case one/2 == 0:
		return uint64(key) + middle
	case int32(K(beyondFloat32)) != beyondFloat32:
		return floatRank(uint64(math.Float32bits(float32(key))), 1<<31, 0xff<<23)
	}
	return floatRank(math.Float64bits(float64(key)), middle, 0x7ff<<52)
}

func floatRank(float, sign, infinity uint64) uint64 {
	magnitude := float &^ sign
	switch {
	case magnitude > infinity:
		return 0
	case float&sign != 0:
		return sign - magnitude
	}
	return sign + magnitude
}

func sortInParallel[K numericKey](keys []K) {
	sortApart(keys, make([]struct{}, len(keys)))
}

func sortPairsInParallel[K numericKey, V any](keys []K, vals []V) {
	if n := len(keys); len(vals) < n || overlap(keys, vals[:n]) {
		SortPairs(keys, vals)
	} else {
		sortApart(keys, vals[:n])
	}
}

// A table is keys and as many values.
type table[K numericKey, V any] struct {
	keys []K
	vals []V
}

// sortApart sorts keys and vals, which have one length and do not overlap.
func sortApart[K numericKey, V any](keys []K, vals []V) {
	n := len(keys)
	if n < 2 {
		return
	}
	gpu := onGPU()
	given, spare := table[K, V]{keys, vals}, table[K, V]{make([]K, n), make([]V, n)}
	inSpare := true
	if n <= cpuShortSort || gpu && n <= gpuShortSort {
		sortByCounting(spare, given)
	} else {
		inSpare = sortByDigits(given, spare, gpu)
	}
	if inSpare {
		for i := range N(n) {
			keys[i], vals[i] = spare.keys[i], spare.vals[i]
		}
	}
}

// sortByCounting puts each pair after as many others as must come before it.
func sortByCounting[K numericKey, V any](to, from table[K, V]) {
	for i := range N(len(from.keys)) {
		own, place := rank(from.keys[i]), 0
		for j := range N(len(from.keys)) {
			if other := rank(from.keys[j]); other < own || other == own && j < i {
				place++
			}
		}
		to.keys[place], to.vals[place] = from.keys[i], from.vals[i]
	}
}

// sortByDigits is a radix sort of given, from the lowest bit that varies to the highest.
// It reports whether the result is in spare.
func sortByDigits[K numericKey, V any](given, spare table[K, V], gpu bool) (inSpare bool) {
	n := len(given.keys)
	least, most, used := uint64(math.MaxUint64), uint64(0), uint64(0)
	for i := range N(n) {
		r := rank(given.keys[i])
		least, most = min(least, r), max(most, r)
		used |= r
	}
	if least == most {
		return false
	}
	low, high, widest := bits.TrailingZeros64(used), bits.Len64(most-least), cpuDigitBits
	if gpu {
		widest = gpuDigitBits
	}
	width, length := pieces(high-low, pieces(high-low, widest)), runLength(n, gpu, gpuSortRun, cpuSortRun)
	places := make([]int, pieces(n, length)<<width)
	from, to := given, spare
	for shift := low; shift < high; shift += width {
		p := pass{least, uint(shift), 1 << width, pieces(n, length), length}
		countDigits(p, places, from.keys[:n])
		scanInPlace(places, gpu)
		distribute(p, places, table[K, V]{to.keys[:n], to.vals[:n]}, table[K, V]{from.keys[:n], from.vals[:n]})
		from, to, inSpare = to, from, !inSpare
	}
	return inSpare
}

// A pass orders keys by one digit. It keeps a number for each digit and run of keys, by digit and then by run.
type pass struct {
	least                uint64
	shift                uint
	digits, runs, length int
}

// digit is a byte, so that it needs no check as an index.
func (p pass) digit(rank uint64) uint8 {
	return uint8((rank-p.least)>>(p.shift&63)) & uint8(p.digits-1)
}

func countDigits[K numericKey](p pass, counts []int, keys []K) {
	for run := range N(p.runs) {
		var count [1 << cpuDigitBits]int
		for j := range p.length {
			i := run*p.length + j
			if i >= len(keys) {
				break
			}
			count[p.digit(rank(keys[i]))]++
		}
		for d := range p.digits {
			counts[d*p.runs+run] = count[d]
		}
	}
}

func distribute[K numericKey, V any](p pass, places []int, to, from table[K, V]) {
	for run := range N(p.runs) {
		var next [1 << cpuDigitBits]int
		for d := range p.digits {
			next[d] = places[d*p.runs+run]
		}
		for j := range p.length {
			i := run*p.length + j
			if i >= len(from.keys) {
				break
			}
			key := from.keys[i]
			d := p.digit(rank(key))
			place := next[d]
			next[d]++
			to.keys[place], to.vals[place] = key, from.vals[i]
		}
	}
}
