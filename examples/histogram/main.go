// Histogram counts normally distributed samples into bins, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/histogram -samples 50000000 -bins 1000
//
// The loops are in histogram.go.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
	"github.com/sinter-go/sinter/par"
)

// reach is how many standard deviations the bins cover on either side of the mean.
const reach = 3

// The limits keep the arrays within a few gigabytes.
const (
	maxSamples = 250_000_000
	maxBins    = 100_000_000
)

type options struct{ samples, bins int }

func main() {
	var o options
	flag.IntVar(&o.samples, "samples", 10_000_000, "`number` of samples")
	flag.IntVar(&o.bins, "bins", 256, "`number` of bins")
	demo.Main("histogram", &o)
}

func (o options) Validate() error {
	return cmp.Or(demo.InRange("samples", o.samples, 1, maxSamples), demo.InRange("bins", o.bins, 1, maxBins))
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	samples := normalSamples(o.samples)
	counts, plainCounts := make([]int32, o.bins), make([]int32, o.bins)
	var outside, plainOutside int
	times, err := demo.CompareKept(dev, []any{counts, samples}, func() (err error) {
		outside, err = HistogramOn(ctx, dev, counts, samples, -reach, reach)
		return err
	}, func() error {
		plainOutside = Histogram(plainCounts, samples, -reach, reach)
		return nil
	})
	if err != nil {
		return "", err
	}
	if !slices.Equal(counts, plainCounts) || outside != plainOutside {
		return "", errors.New("the counts differ from plain Go's")
	}
	return fmt.Sprintf("samples: %d\nbins: %d\nin the fullest bin: %d\nbeyond %d standard deviations: %d\n%v",
		o.samples, o.bins, slices.Max(counts), reach, outside, times), nil
}

func normalSamples(n int) []float64 {
	samples, random := make([]float64, n), par.NewRand(1, 0)
	for i := range samples {
		samples[i] = random.NormFloat64()
	}
	return samples
}
