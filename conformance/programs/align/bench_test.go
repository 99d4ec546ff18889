package align

import (
	"context"
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
)

func BenchmarkSearch(b *testing.B) {
	query := string(randomBases(150, 0))
	db := planted([]byte(query), 2000, 300)
	compare(b, func() { db.Search(query, usualGaps, 10) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := db.SearchOn(ctx, dev, query, usualGaps, 10)
		return err
	})
}

func BenchmarkPair(b *testing.B) {
	query, target := randomBases(4000, 1), randomBases(5000, 2)
	compare(b, func() { Pair(query, target, usualGaps) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := PairOn(ctx, dev, query, target, usualGaps)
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
