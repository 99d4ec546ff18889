package residency

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

func TestKeptArraysMoveOnlyWhenAsked(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(length, 0)
		kept := keep(t, dev, x)
		wantMoved(t, dev, 0, 0, func() error { return incrementOn(t.Context(), dev, x[10:20]) })
		wantMoved(t, dev, 0, 80, kept.Pull)
		wantEqual(t, x[9:21], slices.Concat([]float64{10}, ramp(10, 11), []float64{21}))

		must(t, incrementOn(t.Context(), dev, x))
		copy(x, ramp(length, 100))
		wantMoved(t, dev, arrayBytes, 0, kept.Push)
		wantMoved(t, dev, 0, 0, func() error { return incrementOn(t.Context(), dev, x) })
		wantMoved(t, dev, 0, arrayBytes, kept.Release)
		wantEqual(t, x, ramp(length, 101))
		wantMoved(t, dev, arrayBytes, arrayBytes, func() error { return incrementOn(t.Context(), dev, x) })
	})
}

func raggedRows() (rows [][]float64) {
	for i := range 40 {
		rows = append(rows, ramp(i%7*5, float64(i)))
	}
	return append(rows, nil)
}

func TestKeptRowsMayBeSwappedBetweenCalls(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		rows, want := raggedRows(), raggedRows()
		kept, call := keep(t, dev, rows), func() error {
			addRowNumbers(want)
			return addRowNumbersOn(t.Context(), dev, rows)
		}
		must(t, call())
		wantMoved(t, dev, 0, 0, call)
		for _, r := range [][][]float64{rows, want} {
			r[1], r[4] = r[4], r[1]
		}
		if got := cost(t, dev, call); got.BytesIn > 4*headerBytes || got.BytesOut != 0 {
			t.Errorf("after a swap a call costs %+v, want only headers to move", got)
		}
		// A new row is not kept, so it comes back at once.
		rows[2], want[2] = ramp(100, 0), ramp(100, 0)
		must(t, call())
		wantEqual(t, rows[2], want[2])
		must(t, kept.Release())
		wantEqualRows(t, rows, want)
	})
}

func TestKeptPartOfAnArray(t *testing.T) {
	const lo, hi, rest = 1000, 3000, arrayBytes - 8*2000
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, want := ramp(length, 0), ramp(length, 0)
		kept := keep(t, dev, x[lo:hi])
		for range 2 {
			wantMoved(t, dev, rest, rest, func() error { return incrementOn(t.Context(), dev, x) })
			increment(want)
			wantEqual(t, x[hi:], want[hi:])
			x[0], want[0] = -5, -5
		}
		wantMoved(t, dev, 0, 8*(hi-lo), kept.Release)
		wantEqual(t, x, want)
	})
}

func TestKeptTwiceOver(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(300, 0)
		first := keep(t, dev, x[:200])
		must(t, incrementOn(t.Context(), dev, x))
		// The second Keep must not replace what the device has computed.
		second := keep(t, dev, x[100:])
		wantMoved(t, dev, 0, 0, func() error { return incrementOn(t.Context(), dev, x) })
		must(t, first.Release())
		wantEqual(t, x[:200], ramp(200, 2))
		wantMoved(t, dev, 800, 800, func() error { return incrementOn(t.Context(), dev, x) })
		must(t, second.Release())
		wantEqual(t, x, ramp(300, 3))
	})
}

func TestKeptArraysArePulledByClose(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(length, 0)
		keep(t, dev, x)
		must(t, incrementOn(t.Context(), dev, x))
		must(t, dev.Close())
		wantEqual(t, x, ramp(length, 1))
	})
}
