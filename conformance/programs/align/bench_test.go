package align

import (
	"context"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

func BenchmarkSearch(b *testing.B) {
	query := string(randomBases(150, 0))
	db := planted([]byte(query), 2000, 300)
	oracle.Benchmark(b, func() { db.Search(query, usualGaps, 10) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := db.SearchOn(ctx, dev, query, usualGaps, 10)
		return err
	})
}

func BenchmarkPair(b *testing.B) {
	query, target := randomBases(4000, 1), randomBases(5000, 2)
	oracle.Benchmark(b, func() { Pair(query, target, usualGaps) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PairOn(ctx, dev, query, target, usualGaps)
		return err
	})
}
