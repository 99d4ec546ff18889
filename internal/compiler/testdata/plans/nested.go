package plans

import (
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func expand(starts, to, frontier, next []int32, count *atomic.Int32) { // want: 1 | share its iterations out evenly | prefetches the rows of its later iterations | takes the places for a batch
	for i := range par.N(len(frontier)) {
		for e := range par.Range(starts[frontier[i]], starts[frontier[i]+1]) {
			next[count.Add(1)-1] = to[e]
		}
	}
}

//sinter:compile
func productAndDot(starts, columns []int32, values, x, y []float64) (dot float64) { // want: 1 | 2 loops fused | share its iterations out evenly | it is short | about as long for every parent
	for i := range par.N(len(y)) {
		sum := 0.0
		for k := range par.Range(starts[i], starts[i+1]) {
			sum += values[k] * x[columns[k]]
		}
		y[i] = sum
	}
	for i := range par.N(len(y)) {
		dot += x[i] * y[i]
	}
	return dot
}

//sinter:compile
func ownHistograms(starts []int, values []uint8, most []int) { // want: 1 | however long: it writes an array that belongs to the parent
	for i := range par.N(len(most)) {
		var bins [16]int
		for k := range par.Range(starts[i], starts[i+1]) {
			bins[values[k]%16]++
		}
		most[i] = bins[i%16]
	}
}

func countBelow(first []int, node int, count *int) {
	*count++
	for child := range par.Range(first[node], first[node+1]) {
		countBelow(first, child, count)
	}
}

//sinter:compile
func subtreeSizes(first, sizes []int) { // want: 1 | recursion runs in strands | stay in one strand, because they change a variable of their caller's
	for node := range par.N(len(sizes)) {
		count := 0
		countBelow(first, node, &count)
		sizes[node] = count
	}
}
