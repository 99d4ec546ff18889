package residency

import (
	"testing"

	"github.com/sinter-go/sinter"
)

func TestSingleElementsMoveSingly(t *testing.T) {
	const steps = 20
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, want := ramp(length, 0), ramp(length, 0)
		seen, err := pokeBetweenLaunchesOn(t.Context(), dev, x, steps)
		if wantSeen := pokeBetweenLaunches(want, steps); err != nil || seen != wantSeen {
			t.Errorf("got %v, %v, want %v", seen, err, wantSeen)
		}
		wantEqual(t, x, want)
		if got := dev.Stats(); max(got.BytesIn, got.BytesOut) > arrayBytes+8*steps || got.Waits > steps+1 {
			t.Errorf("%d steps on %d bytes cost %+v", steps, arrayBytes, got)
		}
	})
}

func TestAHostLoopGetsAnArrayInFewPieces(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, want := ramp(length, 0), ramp(length, 0)
		must(t, walkAfterLaunchOn(t.Context(), dev, x))
		walkAfterLaunch(want)
		wantEqual(t, x, want)
		if got := dev.Stats(); max(got.BytesIn, got.BytesOut) > 2*arrayBytes || got.Waits > 20 {
			t.Errorf("a walk along %d bytes costs %+v", arrayBytes, got)
		}
	})
}

// meddler returns a function that changes x by what it sees there.
func meddler(x []float64) func() { return func() { x[0] += x[len(x)-1] } }

func checkCallbacks(t *testing.T, dev *sinter.Device, x []float64, pull func() error) {
	want := ramp(len(x), 0)
	must(t, withCallbackOn(t.Context(), dev, x, 3, meddler(x)))
	withCallback(want, 3, meddler(want))
	must(t, withDeferredOn(t.Context(), dev, x, meddler(x)))
	withDeferred(want, meddler(want))
	// The device must see the last change too.
	must(t, incrementOn(t.Context(), dev, x))
	increment(want)
	must(t, pull())
	wantEqual(t, x, want)
}

func TestCallbacksSeeAndChangeArrays(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		checkCallbacks(t, dev, ramp(length, 0), func() error { return nil })
	})
}

func TestKeptArraysAreSeenAndChangedByCallbacks(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(length, 0)
		checkCallbacks(t, dev, x, keep(t, dev, x).Pull)
	})
}

func TestACallbackMayCallTheDevice(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(length, 0)
		must(t, withCallbackOn(t.Context(), dev, x, 3, func() { must(t, incrementOn(t.Context(), dev, x)) }))
		wantEqual(t, x, ramp(length, 7))
	})
}

func TestNothingIsPrintedAfterAFailingLoop(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		if text := printed(t, func() {
			wantError(t, PrintIfPositiveOn(t.Context(), dev, ramp(length, -1)), "host.go:", "not positive")
		}); text != "" {
			t.Errorf("a failing call prints %q", text)
		}
		if text := printed(t, func() { must(t, PrintIfPositiveOn(t.Context(), dev, ramp(length, 0))) }); text != "all positive\n" {
			t.Errorf("the next call prints %q", text)
		}
	})
}

func TestAFunctionRecoversFromAKernelsFault(t *testing.T) {
	good, bad := ramp(length, 0), ramp(length, -1)
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		count := make([]float64, 1)
		must(t, CountPositiveOn(t.Context(), dev, [][]float64{bad, good, bad, bad, good, good, bad}, count))
		wantEqual(t, count, []float64{3})
	})
}
