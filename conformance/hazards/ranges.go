package hazards

import "github.com/sinter-go/sinter/par"

// twoRanges marks each index of each range. x[0] stands for the index origin.
//
//sinter:compile
func twoRanges(x []int, origin, lo, hi, otherLo, otherHi int) (count int) {
	for i := range par.Range(lo, hi) {
		x[i-origin] += i/4 + i%4 + i>>1
	}
	for i := range par.Range(otherLo, otherHi) {
		x[i-origin] *= 3
		count++
	}
	return count
}

// box has a positive product of extents also when both are negative.
//
//sinter:compile
func box(top, bottom, left, right int) (points, sum int) {
	for i := range par.Range(top, bottom) {
		for j := range par.Range(left, right) {
			points++
			sum += i * (j ^ 5)
		}
	}
	return points, sum
}

// narrowRanges may have more iterations than their type can count.
//
//sinter:compile
func narrowRanges(lo, hi int8, from, to uint64) (sum int, mixed uint64) {
	for i := range par.Range(lo, hi) {
		sum += int(i) + 1000
	}
	for i := range par.Range(from, to) {
		mixed += i / 3
	}
	return sum, mixed
}

//sinter:compile
func VastRange(n int64) (sum int64) {
	for i := range par.N(n) {
		sum += i
	}
	return sum
}
