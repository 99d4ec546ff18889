package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// glimpse returns each function's least time over a few runs.
func (s *Search) glimpse(program string) (Times, error) {
	least := Times{}
	for range glimpses {
		times, err := s.Subject.Run(program, s.limit)
		if err != nil {
			return nil, err
		}
		for f, seconds := range times {
			least[f] = min(cmp.Or(least[f], math.Inf(1)), seconds)
		}
	}
	return least, nil
}

// match returns the median speed-up of each of the functions in which the challenger wins. It ends once all have lost twice.
func (s *Search) match(challenger, champion string, functions []Function, pairs int) (Times, error) {
	ratios, losses := map[Function][]float64{}, map[Function]int{}
	for _, f := range functions {
		ratios[f] = nil
	}
	for pair := 0; pair < pairs && len(ratios) > 0; pair++ {
		var times [2]Times
		for _, side := range []int{pair % 2, 1 - pair%2} {
			var err error
			if times[side], err = s.Subject.Run([]string{challenger, champion}[side], s.limit); err != nil {
				return nil, err
			}
		}
		for f := range ratios {
			ours, theirs := times[0][f], times[1][f]
			if ratios[f] = append(ratios[f], theirs/ours); ours == 0 || ours >= theirs {
				losses[f]++
			}
		}
		maps.DeleteFunc(ratios, func(f Function, _ []float64) bool { return losses[f] > 1 })
	}
	speedups := Times{}
	for f, list := range ratios {
		if median := slices.Sorted(slices.Values(list))[(len(list)-1)/2]; median >= leastGain {
			speedups[f] = median
		}
	}
	return speedups, nil
}
