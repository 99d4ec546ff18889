// Package nested holds the cases for child loops whose lengths come from the data, and for recursion under par loops.
package nested

import (
	"math"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// rowSums reduces into its parent, which goes on to reduce into the function.
//
//sinter:compile
func rowSums(starts []int, values []int32, sums []int) (total int) {
	for row := range par.N(len(starts) - 1) {
		sum := row
		for k := range par.Range(starts[row], starts[row+1]) {
			sum += int(values[k])
		}
		sums[row] = sum
		total += sum * row
	}
	return total
}

//sinter:compile
func floatSums(starts []int, values, sums []float64) (total float64) {
	for row := range par.N(len(starts) - 1) {
		sum := 0.0
		for k := range par.Range(starts[row], starts[row+1]) {
			sum += values[k]
		}
		sums[row] = sum
		total += sum
	}
	return total
}

// rowExtremes has ties, which must go as they do in plain Go whichever piece they fall in.
//
//sinter:compile
func rowExtremes(rows [][]int8, found [][3]int) {
	for i := range par.N(len(rows)) {
		row := rows[i]
		least, most, first, last, odd := int8(math.MaxInt8), float32(-200), -1, -1, -1
		for k := range par.N(len(row)) {
			if row[k] < least {
				least, first = row[k], k
			}
			if float32(row[k]) >= most {
				most, last = float32(row[k]), k
			}
			if row[k]%64 == 1 {
				odd = k
			}
		}
		found[i] = [3]int{first, last, odd}
	}
}

// smooth has child loops under a condition and in a plain loop, which use an array of the parent's.
//
//sinter:compile
func smooth(starts []int, values []int32, weights [][4]int32) {
	for row := range par.N(len(starts) - 1) {
		if row%5 == 4 {
			continue
		}
		own, part := weights[row], values[starts[row]:starts[row+1]]
		for pass := range 2 + row%3 {
			var most int32
			for k := range par.N(len(part)) {
				most = max(most, part[k])
			}
			if most%7 == 0 {
				break
			}
			own[pass] ^= most
			for k := range par.N(len(part)) {
				part[k] = part[k]/2 + own[k%4]
			}
		}
		weights[row] = own
	}
}

// threeDeep reduces through both levels.
//
//sinter:compile
func threeDeep(groups, starts []int, values []int32, sums, best []int) {
	for g := range par.N(len(groups) - 1) {
		total, most, at := 0, 0, -1
		for row := range par.Range(groups[g], groups[g+1]) {
			sum := 0
			for k := range par.Range(starts[row], starts[row+1]) {
				sum += int(values[k]) % 3
				total += g
			}
			total += sum
			if sum > most {
				most, at = sum, row
			}
		}
		sums[g], best[g] = total, at
	}
}

// scatter has two axes of parents, whose children share elements.
//
//sinter:compile
func scatter(counts [][]int, own [][4]int, seen []int32) {
	for i := range par.N(len(counts)) {
		for j := range par.N(len(counts[0])) {
			for k := range par.N(counts[i][j]) {
				own[i*len(counts[0])+j][k%4] += k
				atomic.AddInt32(&seen[(i+j+k)%len(seen)], 1)
			}
		}
	}
}

// firstLongest must find the first of equal rows, so its parents keep their children.
//
//sinter:compile
func firstLongest(starts []int, values []int32) (at int) {
	most := -1
	for row := range par.N(len(starts) - 1) {
		count := 0
		for k := range par.Range(starts[row], starts[row+1]) {
			count += int(values[k] & 1)
		}
		if count%3 > most {
			most, at = count%3, row
		}
	}
	return at
}

//sinter:compile
func iterate(starts []int, x, y []int32, steps int) {
	for range steps {
		for row := range par.N(len(starts) - 1) {
			for k := range par.Range(starts[row], starts[row+1]) {
				y[k] = 3*x[k] + int32(row)
			}
		}
		x, y = y, x
	}
}

func sumsUnlessBroken(starts []int, values []int32, sums []int) {
	defer func() { _ = recover() }()
	rowSums(starts, values, sums)
	clear(sums)
}

// afterAFailure launches again once a launch has failed with parents paused.
//
//sinter:compile
func afterAFailure(broken, starts []int, values []int32, sums []int) int {
	sumsUnlessBroken(broken, values, make([]int, len(broken)))
	return rowSums(starts, values, sums)
}

// neverSliced must not read ahead through a slice that it never takes.
//
//sinter:compile
func neverSliced(frontier, starts []int, values, sums []int32, from int) {
	for i := range par.N(len(sums)) {
		if sums[i] > 100 {
			row := frontier[from : from+len(sums)][i]
			for k := range par.Range(starts[row], starts[row+1]) {
				sums[i] += values[k]
			}
		}
	}
}

//sinter:compile
func products(starts, columns []int32, x, y []int) (total int) {
	for i := range par.N(len(y)) {
		sum := i
		for k := range par.Range(starts[i], starts[i+1]) {
			sum += x[columns[k]]
		}
		y[i], total = sum, total+sum*x[i]
	}
	return total
}
