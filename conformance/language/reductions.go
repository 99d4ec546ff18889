package language

import "github.com/sinter-go/sinter/par"

type toggle bool

var lastSeen int

//sinter:compile
func guardedReductions(k, table []int, masks []uint, flags [][]toggle) (best, at int, valid bool) {
	valid, lastSeen = true, -1
	for i := range par.N(len(k)) {
		if k[i] > best && table[k[i]-1]%2 == 0 {
			best, at = k[i], i
		}
		valid = valid && k[i] >= 0 && k[i] < len(table)
		valid = valid && table[k[i]] != 99
		masks[k[i]&1] &= uint(k[i]) | 5
		switch k[i] {
		case 3:
			lastSeen = i
		case 4:
			lastSeen = 0
		}
	}
	for i := range par.N(len(flags)) {
		for j := range par.Range(1, len(flags[i])) {
			flags[i][0] = flags[i][0] || toggle(collatzSteps(k[i]) > j)
		}
	}
	return best, at + lastSeen, valid
}

//sinter:compile
func recoversBetweenLoops(y []float64, k []int) (stage int) {
	defer func() { _ = recover() }()
	for i := range par.N(len(k)) {
		y[i]++
	}
	stage = 1
	for i := range par.N(len(k)) {
		_ = 1 / k[i]
	}
	stage = 2
	for i := range par.N(len(k)) {
		y[i] = 0
	}
	return stage
}

//sinter:compile
func recoverOutOfReach(x []float64) (got any) {
	defer func() { got = recover() }()
	defer func() {
		func() {
			shift(x, 1)
			_ = recover()
		}()
	}()
	panic("through")
}

//sinter:compile
func leastInRows(least, at, k []int, masks []uint16, valid *bool) {
	for i := range par.N(len(k)) {
		for j := range par.N(4) {
			if e := k[i] + j; e < least[i] {
				least[i], at[len(k)-1-i] = e, 30+j
			}
			masks[i] &= uint16(j)
		}
		for range par.N(k[i]) {
			for j := range par.N(2) {
				masks[i] &= uint16(j)
			}
		}
		for j := range par.N(k[i]) {
			masks[i] += uint16(j)
		}
		*valid = *valid && k[-1-i] > 0
	}
}

// markBins would fail for an odd k, but that bin is marked from the start.
//
//sinter:compile
func markBins(k []int) [2]bool {
	marked := [2]bool{1: true}
	for i := range par.N(len(k)) {
		bin := k[i] & 1
		marked[bin] = marked[bin] || 40/(1-bin) == 2*k[i]
	}
	return marked
}
