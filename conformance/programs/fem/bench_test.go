package fem

import (
	"context"
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
)

// benchCells makes 384,000 tetrahedra.
const benchCells = 40

func BenchmarkPattern(b *testing.B) {
	m := UnitCube(benchCells, 0.1)
	compare(b, func() { Pattern(m) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PatternOn(ctx, dev, m)
		return err
	})
}

func BenchmarkPoisson(b *testing.B) {
	m := UnitCube(benchCells, 0.1)
	compare(b, func() { _, _ = Poisson(m, 1e-8) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PoissonOn(ctx, dev, m, 1e-8)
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
