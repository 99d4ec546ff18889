package hazards

import "github.com/sinter-go/sinter/par"

func counted(calls *int, result bool) bool {
	*calls = 3**calls + 1
	return result
}

func mustBePositive(k int) int {
	if k <= 0 {
		panic("not positive")
	}
	return k
}

// guarded is given a zero, a nil pointer and an empty slice, which only idle lanes would use.
//
//sinter:compile
func guarded(out [][5]int, k, short, empty []int, zero int, never *point) (effects int) {
	for i := range par.N(len(k)) {
		r, v := &out[i], k[i]
		if v != 0 {
			r[0] = 100/v + 100%v
		}
		if v > 1000 {
			r[0] = v/zero + 7/zero + never.y + empty[0] + empty[i] + v<<(zero-1)
		}
		if i >= len(short) || short[i] > 0 && short[short[i]%len(short)] > 0 {
			r[1] = 1
		}
		if v > 0 && mustBePositive(v) > 3 || v >= 0 && 1<<v > 2 {
			r[2] = 1
		}
		if counted(&r[3], v > 0) && counted(&r[3], v%2 == 0) || counted(&r[3], v < -5) && counted(&r[3], true) {
			effects++
		}
		// Lanes that have left this loop hold a zero divisor and an index of -1.
		for j := min(v, len(short)); j > 0; j-- {
			r[4] += short[j-1] + 60/j
		}
		if i+1 == len(k) {
			continue
		}
		r[4] += k[i+1]
	}
	return effects
}

// neverRuns has the same invariant faults under a time loop, a par loop and an inner loop, any of which may be empty.
//
//sinter:compile
func neverRuns(out, empty []int, never *point, zero, steps, n, inner int) {
	for range steps {
		for i := range par.N(n) {
			out[i]++
			for j := range inner {
				out[i] += 7/zero + never.y + empty[3] + empty[j] + len(empty[2:]) + 1<<(zero-1)
			}
		}
	}
}

// decidedByTheStart has faults that only the variables' values before the loop keep from happening.
//
//sinter:compile
func decidedByTheStart(k, table []int, found bool) (best, quotient int, _ bool) {
	for i := range par.N(len(k)) {
		if k[i] > best {
			best, quotient = k[i], 1000/k[i]+table[k[i]-1]
		}
		found = found || table[-k[i]-100] > 0
	}
	return best, quotient, found
}
