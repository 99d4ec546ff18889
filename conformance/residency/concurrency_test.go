package residency

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/sinter-go/sinter"
)

func TestKeptByManyGoroutines(t *testing.T) {
	const goroutines, share, rounds = 8, 500, 5
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		// Their arrays are neighbours, and all keep the one that they read.
		all, ones := make([]float64, goroutines*share), slices.Repeat([]float64{1}, share)
		var group sync.WaitGroup
		for x := range slices.Chunk(all, share) {
			group.Go(func() {
				for range rounds {
					kept, err := dev.Keep(x, ones)
					if err == nil {
						err = errors.Join(addToOn(t.Context(), dev, x, ones, 0, share), withCallbackOn(t.Context(), dev, x, 1, func() { x[0]++ }), kept.Pull())
						x[0]--
						err = errors.Join(err, kept.Push(), incrementOn(t.Context(), dev, x), kept.Release())
					}
					if err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		wantEqual(t, all, slices.Repeat([]float64{4 * rounds}, len(all)))
	})
}

func TestCancellingOneCallSparesAnother(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error, 1)
		go func() { ended <- IncrementForeverOn(ctx, dev, ramp(10, 0)) }()
		for dev.Stats().Launches < 3 && len(ended) == 0 {
			runtime.Gosched()
		}
		x, calls := ramp(length, 0), 0
		must(t, withCallbackOn(t.Context(), dev, x, 4, func() {
			if calls++; calls == 2 {
				cancel()
			}
		}))
		wantEqual(t, x, ramp(length, 5))
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled call returns %v", err)
		}
	})
}
