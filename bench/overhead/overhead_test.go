package overhead

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

type work func(context.Context, *sinter.Device) error

// open keeps the arrays on a device that records into a folder, or into none.
func open(b *testing.B, name, folder string, arrays ...any) *sinter.Device {
	b.Setenv(record.Variable, folder)
	dev, err := sinter.Open(name)
	if err != nil {
		b.Skip(err)
	}
	kept, err := dev.Keep(arrays...)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		if err := errors.Join(kept.Release(), dev.Close()); err != nil {
			b.Error(err)
		}
	})
	return dev
}

// compare times pairs of runs in alternating order, and reports the median of their ratios.
func compare(b *testing.B, name string, launches int, run work, arrays ...any) {
	devices := [2]*sinter.Device{open(b, name, "", arrays...), open(b, name, b.TempDir(), arrays...)}
	var ratios, plain []float64
	for pair := 0; b.Loop(); pair++ {
		var seconds [2]float64
		for _, side := range []int{pair % 2, 1 - pair%2} {
			start := time.Now()
			if err := run(b.Context(), devices[side]); err != nil {
				b.Fatal(err)
			}
			seconds[side] = time.Since(start).Seconds()
		}
		ratios, plain = append(ratios, seconds[1]/seconds[0]), append(plain, seconds[0])
	}
	median := func(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }
	b.ReportMetric(100*(median(ratios)-1), "%overhead")
	b.ReportMetric(1e6*median(plain)/float64(launches), "µs/launch")
}

func BenchmarkProfiling(b *testing.B) {
	const steps = 50
	for name, points := range map[string]int{"cpu": 1 << 20, "go": 1 << 17, "opencl": 1 << 18} {
		x := make([]float64, points)
		b.Run(name+"/one launch a call", func(b *testing.B) {
			compare(b, name, steps, func(ctx context.Context, dev *sinter.Device) (err error) {
				for i := 0; i < steps && err == nil; i++ {
					err = iterateOn(ctx, dev, x, 1)
				}
				return err
			}, x)
		})
		b.Run(name+"/time loop", func(b *testing.B) {
			compare(b, name, steps, func(ctx context.Context, dev *sinter.Device) error { return iterateOn(ctx, dev, x, steps) }, x)
		})
	}
	u, v := sinter.Make2[float64](1000, 1000), sinter.Make2[float64](1000, 1000)
	b.Run("cpu/tiled in time", func(b *testing.B) {
		compare(b, "cpu", steps, func(ctx context.Context, dev *sinter.Device) error { return smoothOn(ctx, dev, u, v, steps) }, u, v)
	})
}
