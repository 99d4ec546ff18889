package main

import "github.com/sinter-go/sinter/par"

//go:generate go tool sinter gen

// Histogram counts the samples in each of len(counts) equal bins from lo up to hi, and returns how many fall in none.
//
// Iterations share the bins, yet the source needs no atomics: Sinter sees the accumulation and makes it safe.
//
//sinter:compile
func Histogram(counts []int32, samples []float64, lo, hi float64) (outside int) {
	for bin := range par.N(len(counts)) {
		counts[bin] = 0
	}
	binsPerUnit := float64(len(counts)) / (hi - lo)
	for i := range par.N(len(samples)) {
		if x := samples[i]; x >= lo && x < hi {
			// Rounding can carry a sample just below hi past the last bin.
			counts[min(int((x-lo)*binsPerUnit), len(counts)-1)]++
		} else {
			outside++
		}
	}
	return outside
}
