package plans

import (
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func evenlySplit(y, x []float64) { // want: 1 | !several GPUs
	for i := range par.Range(1, len(y)) {
		y[i] = x[i-1]
	}
}

//sinter:compile
func countedApart(counts []int, keys []int, total *atomic.Int64) { // want: 1 | each may need all that the index at members.go:19 could name | !runs on one
	for i := range par.N(len(keys)) {
		counts[keys[i]]++
		total.Add(1)
	}
}

//sinter:compile
func ticketed(places []int64, next *atomic.Int64) { // want: 1 | it runs on one where they would share an element: what the update at members.go:27 does
	for i := range par.N(len(places)) {
		places[i] = next.Add(1)
	}
}

//sinter:compile
func rowsReplaced(rows [][]int) { // want: 1 | it is not split, and each host runs all of it
	for i := range par.N(len(rows)) {
		rows[i] = make([]int, i)
	}
}
