//go:build linux

package endurance

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

// A workload is the arguments of weigh, and its result in plain Go.
type workload struct {
	x         []int
	at, wrong []int32
	want      int
}

// threadedLength makes a launch worth several threads, and smallLength does not.
const threadedLength, smallLength = 20_000, 100

func newWorkload(length, seed int) workload {
	w := workload{x: make([]int, length), at: make([]int32, length)}
	for i := range length {
		w.x[i], w.at[i] = i%7+seed, int32(length-1-i)
	}
	w.wrong = slices.Clone(w.at)
	w.wrong[length/2] = -1
	w.want = weigh(w.x, w.at)
	return w
}

func (w workload) succeed(ctx context.Context, dev *sinter.Device) error {
	got, err := weighOn(ctx, dev, w.x, w.at)
	if err == nil && got != w.want {
		return fmt.Errorf("got %d, want %d", got, w.want)
	}
	return err
}

const kindsOfCall = 4

// call makes one call, which ends in a different way from turn to turn. It returns an error only if that goes wrong.
// Its context can be cancelled and outlives the call, so that a watcher which is left behind stays reachable.
func (w workload) call(ctx context.Context, dev *sinter.Device, turn int) error {
	switch turn % kindsOfCall {
	case 1:
		_, err := weighOn(ctx, dev, w.x, w.wrong)
		if _, ok := errors.AsType[*sinter.PanicError](err); !ok {
			return fmt.Errorf("a wrong index gives %w", err)
		}
		return nil
	case 2:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if err := AdvanceAroundOn(ctx, dev, make([]int, smallLength), func() { cancel(); runtime.Gosched() }); !errors.Is(err, context.Canceled) {
			// The call may finish before it learns.
			return err
		}
		return nil
	case 3:
		kept, err := dev.Keep(w.x, w.at)
		if err != nil {
			return err
		}
		return errors.Join(w.succeed(ctx, dev), kept.Release())
	}
	return w.succeed(ctx, dev)
}

func (w workload) repeat(t testing.TB, dev *sinter.Device, calls int) {
	t.Helper()
	for turn := range calls {
		if err := w.call(t.Context(), dev, turn); err != nil {
			t.Fatalf("call %d: %v", turn, err)
		}
	}
}

// reopen opens more devices like dev, one after another. Each is closed with arrays still kept.
func reopen(t testing.TB, dev *sinter.Device, times int) {
	t.Helper()
	x := make([]int, threadedLength)
	for turn := range times {
		other, err := sinter.Open(dev.String())
		must(t, err)
		_, err = other.Keep(x)
		// PoCL takes a hundred times as long to load a kernel as to open.
		if err == nil && (dev.String() != "opencl" || turn%25 == 0) {
			err = advanceOn(t.Context(), other, x, 1)
		}
		must(t, errors.Join(err, other.Close()))
	}
}

func wantUsable(t testing.TB, dev *sinter.Device) {
	t.Helper()
	must(t, newWorkload(threadedLength, 0).succeed(t.Context(), dev))
}
