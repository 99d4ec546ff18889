package language

import (
	"iter"
	"slices"

	"github.com/sinter-go/sinter/par"
)

func collatzSteps(n int) int {
	steps := 0
	if n < 1 {
		goto done
	}
	goto test
again:
	steps++
	if n%2 == 0 {
		n /= 2
		goto test
	}
	n = 3*n + 1
test:
	if n != 1 {
		goto again
	}
done:
	return steps
}

//sinter:compile
func gotosInKernel(out, k []int) {
	for i := range par.N(len(k)) {
		tries := 0
	retry:
		digit := (k[i] + tries) % 5
		tries++
	halve:
		rest := digit / 2
		if rest > 1 {
			digit = rest
			goto halve
		}
		for j := range 4 {
			switch {
			case digit == 1 && j == 2 && tries < 3:
				goto retry
			case digit < 0:
				goto skip
			}
		}
		out[i] += tries
	skip:
		out[i] += collatzSteps(k[i]) + rest
	}
}

//sinter:compile
func gotosOnHost(x []float64) (rounds int) {
round:
	largest := 0.0
	for i := range par.N(len(x)) {
		x[i] /= 2
		largest = max(largest, x[i])
	}
	if rounds++; largest > 0.1 {
		goto round
	}
	return rounds
}

type ring int

// neighbours yields from two places, and has work to do after its consumer stops.
func (r ring) neighbours(i int, finished *int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for d := 1; d <= 2; d++ {
			if !yield((i+d)%int(r), 1/float64(d)) || !yield((i+2*int(r)-d)%int(r), -1) {
				break
			}
		}
		*finished++
	}
}

func firstLarge(x []float64, i int, finished *int) float64 {
	for j := range ring(len(x)).neighbours(i, finished) {
		for k, weight := range ring(len(x)).neighbours(j, finished) {
			if x[k] > 3 {
				return weight * x[k]
			}
		}
	}
	return -1
}

//sinter:compile
func iteratorsInKernel(out, x []float64, finished []int) {
	for i := range par.N(len(x)) {
		sum, count := 0.0, 0
	rounds:
		for range 2 {
			for j, weight := range ring(len(x)).neighbours(i, &count) {
				switch {
				case x[j] < -3:
					continue rounds
				case x[j] == 0:
					break rounds
				case x[j] == 1:
					continue
				}
				sum += weight * x[j]
			}
		}
		for v := range slices.Values(x[:min(i, 3)]) {
			sum += v
		}
		out[i] = sum + firstLarge(x, i, &count)
		finished[i] = count
	}
}

func interior(n int) iter.Seq[int] { return par.Range(1, n-1) }

func cells(a [][]float64) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		for i := range par.N(len(a)) {
			for j := range par.N(len(a[i])) {
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

func sumOver(indices iter.Seq[int], x []float64) (s float64) {
	for i := range indices {
		s += x[i]
	}
	return s
}

//sinter:compile
func parallelIterators(a [][]float64, y, x []float64) float64 {
	inside := interior(len(x))
	for i := range inside {
		y[i] = x[i-1] + x[i+1]
	}
	for i, j := range cells(a) {
		a[i][j] += y[i]
	}
	return sumOver(inside, y) + float64(len(slices.Collect(inside)))
}
