package neural

import (
	"context"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
)

func BenchmarkStep32(b *testing.B) { benchmarkStep[float32](b) }
func BenchmarkStep64(b *testing.B) { benchmarkStep[float64](b) }

func benchmarkStep[T tensor.Float](b *testing.B) {
	b.Helper()
	const width, samples = 256, 500
	plain, compiled, batch := trainer[T](width), trainer[T](width), spirals[T](samples)
	oracle.Benchmark(b, func() { plain.Step(batch) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := compiled.StepOn(ctx, dev, batch)
		return err
	})
}
