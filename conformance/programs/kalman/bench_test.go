package kalman

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

const benchTargets, benchScans = 10_000, 50

func BenchmarkSimulate(b *testing.B) {
	compare(b, func() { Simulate(radar, benchTargets, benchScans, 1) }, func(ctx context.Context, dev *sinter.Device) error {
		_, _, _, err := SimulateOn(ctx, dev, radar, benchTargets, benchScans, 1)
		return err
	})
}

func BenchmarkTrack(b *testing.B) {
	bank, echoes, _ := Simulate(radar, benchTargets, benchScans, 1)
	ignore := func(Report) {}
	compare(b, func() { slices.Clone(bank).Track(radar, echoes, ignore) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := slices.Clone(bank).TrackOn(ctx, dev, radar, echoes, ignore)
		return err
	})
}

func BenchmarkReplay(b *testing.B) {
	bank, echoes, _ := Simulate(radar, benchTargets, benchScans, 1)
	compare(b, func() { slices.Clone(bank).Replay(radar, echoes) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := slices.Clone(bank).ReplayOn(ctx, dev, radar, echoes)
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
