package report

import (
	"math"
	"slices"
)

// Samples holds one figure per round.
type Samples []float64

// Median is NaN when there are no samples.
func (s Samples) Median() float64 { return s.quantile(0.5) }

// Spread is the interquartile range as a fraction of the median, which one disturbed round does
// not move. It is NaN when there are too few samples to tell.
func (s Samples) Spread() float64 {
	if len(s) < 2 {
		return math.NaN()
	}
	return (s.quantile(0.75) - s.quantile(0.25)) / s.Median()
}

func (s Samples) quantile(q float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(s))
	position := q * float64(len(s)-1)
	below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
	return below + (above-below)*(position-math.Floor(position))
}

// geometricMean is NaN when there are no values or one of them is NaN.
func geometricMean(values []float64) float64 {
	logs := 0.0
	for _, v := range values {
		logs += math.Log(v)
	}
	return math.Exp(logs / float64(len(values)))
}
