package conformance

import "github.com/sinter-go/sinter/par"

//sinter:compile
func prefixSums(dst, src []float64) float64 {
	return par.Scan(dst, src)
}

type depth float32

func sortDepths(keys []depth) { par.Sort(keys) }

//sinter:compile
func sortedThroughHelper(keys []depth) {
	sortDepths(keys)
}

type labelled struct {
	name  string
	codes [2]uint64
}

//sinter:compile
func sortLabelled(keys []uint64, vals []labelled) {
	par.SortPairs(keys, vals)
}

//sinter:compile
func sortWords(words []string, vals []int) {
	par.SortPairs(words, vals)
	par.Sort(words[len(words)/2:])
}

//sinter:compile
func algorithmsInside(keys [][]float64, vals [][]int16) (total int16) {
	for i := range par.N(len(keys)) {
		par.SortPairs(keys[i], vals[i])
		total += par.Scan(vals[i], vals[i])
		par.Sort(vals[i])
	}
	return total
}

//sinter:compile
func copyAndClear(dst, src []complex64) int {
	n := copy(dst, src)
	clear(src[:n/3])
	return n
}

//sinter:compile
func copyWithinTemporary(x []int16, corner *[3]int16) []int16 {
	t := make([]int16, len(x)+2)
	copy(t, x)
	copy(t[2:], t)
	copy(corner[:], t)
	copy(corner[1:], corner[:])
	return t
}
