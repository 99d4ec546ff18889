//go:build linux

package endurance

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
)

// A longCall ends at once for n = 1, which compiles its kernels, and for n = forever only by cancellation.
type longCall struct {
	name string
	run  func(ctx context.Context, dev *sinter.Device, n int) error
}

const forever = math.MaxInt

func errorOf(_ uint64, err error) error { return err }

func runEndlessInside(ctx context.Context, dev *sinter.Device, n int) error {
	return EndlessInsideOn(ctx, dev, slices.Repeat([]uint64{uint64(1 - n/forever)}, 1000))
}

var longCalls = []longCall{
	{"flat", func(ctx context.Context, dev *sinter.Device, n int) error {
		return errorOf(FlatLoopOn(ctx, dev, n))
	}},
	{"endless-inside", runEndlessInside},
	{"long-inside", func(ctx context.Context, dev *sinter.Device, n int) error {
		return CountedInsideOn(ctx, dev, make([]uint64, 100_000), n)
	}},
	{"few-long", func(ctx context.Context, dev *sinter.Device, n int) error {
		return CountedInsideOn(ctx, dev, make([]uint64, 3), n)
	}},
	{"all-pairs", func(ctx context.Context, dev *sinter.Device, n int) error {
		return AllPairsOn(ctx, dev, make([]uint64, min(n, 1<<18)), make([]uint64, min(n, 1<<20)))
	}},
	{"tiny-launches", func(ctx context.Context, dev *sinter.Device, n int) error {
		return advanceOn(ctx, dev, make([]int, 8), n)
	}},
	{"large-launches", func(ctx context.Context, dev *sinter.Device, n int) error {
		return advanceOn(ctx, dev, make([]int, 1<<19), n)
	}},
	{"host-arithmetic", func(ctx context.Context, dev *sinter.Device, n int) error {
		return errorOf(HostArithmeticOn(ctx, dev, n))
	}},
	{"nested", func(ctx context.Context, dev *sinter.Device, n int) error {
		return errorOf(NestedLoopsOn(ctx, dev, 5, n))
	}},
	{"teams", func(ctx context.Context, dev *sinter.Device, n int) error {
		return TeamLoopsOn(ctx, dev, make([]uint64, 5), max(n, 64))
	}},
}

// algorithms take too long to compile for the tests, and are time loops like any other.
func algorithms(length int) []longCall {
	keys := make([]uint32, length)
	for i := range keys {
		keys[i] = uint32(mix(uint64(i)) >> 32)
	}
	return []longCall{
		{"sort", func(ctx context.Context, dev *sinter.Device, n int) error { return SortsOn(ctx, dev, keys, n) }},
		{"scan", func(ctx context.Context, dev *sinter.Device, n int) error { return ScansOn(ctx, dev, keys, n) }},
	}
}

// cancelAfter returns how long a call takes to end once it is cancelled.
func cancelAfter(t testing.TB, delay time.Duration, call func(context.Context) error) time.Duration {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	wait := start(t, func() error { return call(ctx) })
	// The clock starts when the cancellation is due, so that a goroutine kept from making it counts too.
	due := time.Now().Add(delay)
	time.Sleep(delay)
	cancel()
	if err := wait(); !errors.Is(err, context.Canceled) {
		t.Fatalf("the cancelled call returns %v", err)
	}
	return time.Since(due)
}

// occupy keeps one kernel running on the device until the function that it returns is called.
func occupy(t testing.TB, dev *sinter.Device) (vacate func()) {
	t.Helper()
	must(t, runEndlessInside(t.Context(), dev, 1))
	ctx, cancel := context.WithCancel(t.Context())
	before := dev.Stats()
	wait := start(t, func() error { return runEndlessInside(ctx, dev, forever) })
	eventually(t, func() string {
		if now := dev.Stats(); now.Launches == before.Launches || now.Waits == before.Waits && !isProcessor(dev) {
			return "the endless kernel does not start"
		}
		return ""
	})
	return func() {
		t.Helper()
		cancel()
		if err := wait(); !errors.Is(err, context.Canceled) {
			t.Fatalf("the endless call returns %v", err)
		}
	}
}

func TestCancellationEndsEveryKindOfLoop(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		for _, long := range longCalls {
			t.Run(long.name, func(t *testing.T) {
				must(t, long.run(t.Context(), dev, 1))
				cancelAfter(t, 20*time.Millisecond, func(ctx context.Context) error { return long.run(ctx, dev, forever) })
				wantUsable(t, dev)
			})
		}
	})
}

func TestCancellationDoesNotWaitForAnotherCall(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		must(t, advanceOn(t.Context(), dev, make([]int, 8), 1))
		vacate := occupy(t, dev)
		cancelAfter(t, 5*time.Millisecond, func(ctx context.Context) error { return advanceOn(ctx, dev, make([]int, 8), forever) })
		vacate()
		wantUsable(t, dev)
	})
}

func BenchmarkCancellation(b *testing.B) {
	report := func(b *testing.B, call func(context.Context) error) {
		var worst time.Duration
		for trial := range 6 * b.N {
			worst = max(worst, cancelAfter(b, time.Duration(10+trial%6*9)*time.Millisecond, call))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(worst.Seconds()*1e3, "worst-ms")
	}
	onEachDevice(b, func(b *testing.B, dev *sinter.Device) {
		length := 1 << 23
		if isTestDriver(dev) {
			length = 1 << 16
		}
		for _, long := range slices.Concat(longCalls, algorithms(length)) {
			b.Run(long.name, func(b *testing.B) {
				must(b, long.run(b.Context(), dev, 1))
				report(b, func(ctx context.Context) error { return long.run(ctx, dev, forever) })
			})
		}
		b.Run("behind-another", func(b *testing.B) {
			must(b, advanceOn(b.Context(), dev, make([]int, 8), 1))
			defer occupy(b, dev)()
			report(b, func(ctx context.Context) error { return advanceOn(ctx, dev, make([]int, 8), forever) })
		})
	})
}
