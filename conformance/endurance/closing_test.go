//go:build linux

package endurance

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sinter-go/sinter"
)

func wantError(t *testing.T, action string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s returns %v, want %v", action, got, want)
	}
}

func wantAdvanced(t *testing.T, got []int, steps int) {
	t.Helper()
	want := make([]int, len(got))
	if advance(want, steps); !slices.Equal(got, want) {
		t.Errorf("got %v..., want %v after %d steps", got[:3], want[0], steps)
	}
}

func TestCloseLetsARunningCallFinish(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]int, threadedLength)
		must(t, AdvanceAroundOn(t.Context(), dev, x, func() {
			wantError(t, "Close from another goroutine", start(t, dev.Close)(), nil)
			wantError(t, "a new call", advanceOn(t.Context(), dev, x, 1), sinter.ErrClosed)
		}))
		wantAdvanced(t, x, 2)
	})
}

// Close has returned by the time that the other call ends, so the kept arrays must be back before then.
func TestCloseDuringACallPullsKeptArraysAtOnce(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]int, smallLength)
		must(t, AdvanceAroundOn(t.Context(), dev, make([]int, smallLength), func() {
			_, err := dev.Keep(x)
			must(t, errors.Join(err, advanceOn(t.Context(), dev, x, 3), dev.Close()))
			wantAdvanced(t, x, 3)
			clear(x)
		}))
		wantAdvanced(t, x, 0)
	})
}

func TestACallCanBeCancelledAfterClose(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		vacate := occupy(t, dev)
		wantError(t, "Close", start(t, dev.Close)(), nil)
		vacate()
	})
}

func TestCloseAmongManyCalls(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		var group sync.WaitGroup
		for g := range 8 {
			group.Go(func() {
				w := newWorkload(threadedLength, g)
				var err error
				for turn := 0; err == nil; turn++ {
					if err = w.succeed(t.Context(), dev); turn == 5 && g < 2 {
						wantError(t, "Close", dev.Close(), nil)
					}
				}
				wantError(t, "the last call", err, sinter.ErrClosed)
			})
		}
		group.Wait()
	})
}

func TestAClosedDeviceRefusesWork(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]int, smallLength)
		kept, err := dev.Keep(x)
		must(t, errors.Join(err, advanceOn(t.Context(), dev, x, 1), dev.Close()))
		before := dev.Stats()
		_, err = dev.Keep(x)
		wantError(t, "Keep", err, sinter.ErrClosed)
		wantError(t, "a call", advanceOn(t.Context(), dev, x, 1), sinter.ErrClosed)
		wantError(t, "Pull", kept.Pull(), sinter.ErrClosed)
		wantError(t, "Push", kept.Push(), sinter.ErrClosed)
		wantError(t, "Release", kept.Release(), sinter.ErrClosed)
		wantError(t, "a second Close", dev.Close(), nil)
		if wantAdvanced(t, x, 1); dev.Stats() != before {
			t.Errorf("the totals went from %+v to %+v", before, dev.Stats())
		}
	})
}

func TestACallThatCannotStartDoesNothing(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		x := make([]int, smallLength)
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		wantError(t, "a call with a cancelled context", advanceOn(cancelled, dev, x, 1), context.Canceled)
		var noContext context.Context
		for advice, err := range map[string]error{
			"context.Background": advanceOn(noContext, dev, x, 1),
			"sinter.Open":        advanceOn(t.Context(), nil, x, 1),
		} {
			if err == nil || !strings.Contains(err.Error(), advice) {
				t.Errorf("got %v, want an error that mentions %s", err, advice)
			}
		}
		if wantAdvanced(t, x, 0); dev.Stats() != (sinter.Stats{}) {
			t.Errorf("the totals are %+v", dev.Stats())
		}
	})
}

func TestADeviceThatWasNeverOpenedIsHarmless(t *testing.T) {
	for _, dev := range []*sinter.Device{nil, {}} {
		if _, err := dev.Keep([]int{1}); err == nil || advanceOn(t.Context(), dev, nil, 1) == nil {
			t.Error("it accepts work")
		}
		if dev.Close() != nil || dev.Stats() != (sinter.Stats{}) || dev.String() != "" {
			t.Errorf("it is called %q and has the totals %+v, or does not close", dev, dev.Stats())
		}
	}
}
