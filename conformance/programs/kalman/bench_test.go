package kalman

import (
	"context"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
)

const benchTargets, benchScans = 10_000, 50

func BenchmarkSimulate(b *testing.B) {
	oracle.Benchmark(b, func() { Simulate(radar, benchTargets, benchScans, 1) }, func(ctx context.Context, dev *sinter.Device) error {
		_, _, _, err := SimulateOn(ctx, dev, radar, benchTargets, benchScans, 1)
		return err
	})
}

func BenchmarkTrack(b *testing.B) {
	bank, echoes, _ := Simulate(radar, benchTargets, benchScans, 1)
	ignore := func(Report) {}
	oracle.Benchmark(b, func() { slices.Clone(bank).Track(radar, echoes, ignore) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := slices.Clone(bank).TrackOn(ctx, dev, radar, echoes, ignore)
		return err
	})
}

func BenchmarkReplay(b *testing.B) {
	bank, echoes, _ := Simulate(radar, benchTargets, benchScans, 1)
	oracle.Benchmark(b, func() { slices.Clone(bank).Replay(radar, echoes) }, func(ctx context.Context, dev *sinter.Device) error {
		_, err := slices.Clone(bank).ReplayOn(ctx, dev, radar, echoes)
		return err
	})
}
