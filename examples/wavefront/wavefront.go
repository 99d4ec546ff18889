// Package wavefront finds edit distances by a chain of calls, each of which does one anti-diagonal of the table and then starts the next.
package wavefront

import "github.com/sinter-go/sinter/par"

// A Pair is two strings to compare.
type Pair struct{ A, B []byte }

// Distances sets each distance to the fewest insertions, deletions and substitutions that turn its pair's A into B.
// The calls for one pair run in a few launches, however many there are.
//
//sinter:compile
func Distances(distance []int32, pairs []Pair) {
	width := 0
	for i := range par.N(len(pairs)) {
		width = max(width, len(pairs[i].A)+1)
	}
	diagonals := make([]int32, 3*width*len(pairs))
	for i := range par.N(len(pairs)) {
		own := diagonals[3*width*i:]
		Sweep(&distance[i], pairs[i].A, pairs[i].B, own[:width], own[width:2*width], own[2*width:3*width], 0)
	}
}

// Sweep does diagonal d and all after it. Element i of a diagonal is the distance between a[:i] and b[:d-i].
func Sweep(distance *int32, a, b []byte, older, old, now []int32, d int) {
	for i := range par.Range(max(1, d-len(b)), min(len(a)+1, d)) {
		change := older[i-1]
		if a[i-1] != b[d-i-1] {
			change++
		}
		now[i] = min(change, old[i-1]+1, old[i]+1)
	}
	if now[0] = int32(d); d <= len(a) {
		now[d] = int32(d)
	}
	if d == len(a)+len(b) {
		*distance = now[len(a)]
		return
	}
	Sweep(distance, a, b, old, now, older, d+1)
}
