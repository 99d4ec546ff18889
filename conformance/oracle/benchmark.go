package oracle

import (
	"context"
	"errors"
	"testing"

	"github.com/sinter-go/sinter"
)

// Benchmark times a plain function, and then its twin on the cpu device.
func Benchmark(b *testing.B, plain func(), twin func(context.Context, *sinter.Device) error) {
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
