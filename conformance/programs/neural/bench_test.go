package neural

import (
	"context"
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
)

func BenchmarkStep32(b *testing.B) { benchmarkStep[float32](b) }
func BenchmarkStep64(b *testing.B) { benchmarkStep[float64](b) }

func benchmarkStep[T tensor.Float](b *testing.B) {
	b.Helper()
	const width, samples = 256, 500
	plain, compiled, batch := trainer[T](width), trainer[T](width), spirals[T](samples)
	compare(b, func() { plain.Step(batch) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := compiled.StepOn(ctx, dev, batch)
		return err
	})
}

func compare(b *testing.B, plain func(), twin func(context.Context, *sinter.Device) error) {
	b.Helper()
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			plain()
		}
	})
	b.Run("cpu", func(b *testing.B) {
		dev, err := sinter.Open("cpu")
		if err != nil {
			b.Fatal(err)
		}
		for err == nil && b.Loop() {
			err = twin(b.Context(), dev)
		}
		if err := errors.Join(err, dev.Close()); err != nil {
			b.Fatal(err)
		}
	})
}
