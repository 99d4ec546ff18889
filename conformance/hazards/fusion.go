package hazards

import (
	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

type tally struct{ most int }

func (t *tally) below(k int) int { return t.most - k }

//sinter:compile
func pastReductions(x []float64, k []int, t *tally, cell *[1]int) (total int) {
	sum, least, at, n := 0.0, 1000, -1, len(x)
	for i := range par.N(n) {
		sum += x[i]
	}
	for i := range par.N(n) {
		x[i] /= sum
		t.most = max(t.most, k[i]+i%50)
	}
	for i := range par.N(n) {
		if k[i] = t.below(k[i]); k[i] < least {
			least, at = k[i], i
		}
	}
	next := at + 1
	for i := range par.N(n) {
		if i != next {
			cell[0] += k[i]
		}
	}
	for i := range par.N(n) {
		total += k[i] ^ cell[0]
	}
	// Another operator on the same variable.
	for i := range par.N(n) {
		total *= k[i] | 1
	}
	return total
}

// aroundReduction may fuse, as long as each loop sees the variable as it was in its turn.
//
//sinter:compile
func aroundReduction(k []int, s int) (first, second int) {
	for i := range par.N(len(k)) {
		k[i] += s
	}
	for i := range par.N(len(k)) {
		s += k[i]
	}
	first, s = s, 5
	for i := range par.N(len(k)) {
		s -= 3 * k[i]
	}
	return first, s
}

//sinter:compile
func pastNeighbours(a, b, c []int, by int) {
	n := len(a) - 2
	for i := range par.N(n) {
		b[i] = 3*a[i] + 1
	}
	for i := range par.N(n) {
		c[i] = b[i+1]
	}
	for i := range par.N(n) {
		b[i] += c[n-1-i] + a[i]
	}
	// This overwrites what the next iteration of the last loop read.
	for i := range par.N(n) {
		a[i+1] = 5 * b[i]
	}
	// This overwrites what the next one wrote, unless by is 1.
	for i := range par.N(n) {
		a[i+by] = b[i] - i
	}
}

// pastDistantNeighbour has a harmless loop between the two that conflict, over an array that is never seen.
//
//sinter:compile
func pastDistantNeighbour(a, b []int) {
	t := make([]int, len(a))
	for i := range par.N(len(a)) {
		t[i] = 3*a[i] + 1
	}
	for i := range par.N(len(a)) {
		b[i]++
	}
	for i := range par.N(len(a)) {
		b[i] += t[i] * t[i/2]
	}
}

// pastRowEnds reads one element to the right, which at the end of a row is in the next.
//
//sinter:compile
func pastRowEnds(a, b []int, width int) {
	rows := (len(a) - 1) / width
	for i := range par.N(rows) {
		for j := range par.N(width) {
			b[i*width+j] = 3*a[i*width+j] + 1
		}
	}
	for i := range par.N(rows) {
		for j := range par.N(width) {
			a[i*width+j] = b[i*width+j+1]
		}
	}
}

// updatesTemporary adds into elements that fusion turns into a variable, of which each lane needs its own.
//
//sinter:compile
func updatesTemporary(a, b []int, width int) {
	rows := len(a) / width
	t := sinter.Make2[int](rows, width)
	for i := range par.N(rows) {
		for j := range par.N(width) {
			t[i][j] -= 3
			if b[i*width+j] > 0 {
				t[i][j] += b[i*width+j]
			}
		}
	}
	for i := range par.N(rows) {
		for j := range par.N(width) {
			a[i*width+j] = t[i][j]
		}
	}
}
