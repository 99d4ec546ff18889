package fem

import (
	"context"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

// benchCells makes 384,000 tetrahedra.
const benchCells = 40

func BenchmarkPattern(b *testing.B) {
	m := UnitCube(benchCells, 0.1)
	oracle.Benchmark(b, func() { Pattern(m) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PatternOn(ctx, dev, m)
		return err
	})
}

func BenchmarkPoisson(b *testing.B) {
	m := UnitCube(benchCells, 0.1)
	oracle.Benchmark(b, func() { _, _ = Poisson(m, 1e-8) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PoissonOn(ctx, dev, m, 1e-8)
		return err
	})
}
