package residency

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

const headerBytes = 24

func TestWriteOnlyArraysAreNotUploaded(t *testing.T) {
	const rows, columns = 30, 50
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x := ramp(length, 0)
		wantMoved(t, dev, 0, arrayBytes, func() error { return FillOn(t.Context(), dev, x, 3) })
		wantEqual(t, x, slices.Repeat([]float64{3}, length))

		want, scattered := sinter.Make2[float64](rows, columns), make([][]float64, rows)
		fillGrid(want, columns)
		for i := range scattered {
			scattered[i] = ramp(columns, 0)
		}
		for _, grid := range [][][]float64{sinter.Make2[float64](rows, columns), scattered} {
			wantMoved(t, dev, rows*headerBytes, 8*rows*columns, func() error { return fillGridOn(t.Context(), dev, grid, columns) })
			wantEqualRows(t, grid, want)
		}
		// What a loop leaves of each row must survive.
		must(t, fillGridOn(t.Context(), dev, scattered, columns-1))
		wantEqualRows(t, scattered, want)
	})
}

func TestWriteOnlyRaggedRowsAreNotUploaded(t *testing.T) {
	const lo, hi = 3, 30
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		rows, want := raggedRows(), raggedRows()
		fillRows(want, lo, hi)
		written := int64(8 * len(slices.Concat(rows[lo:hi]...)))
		wantMoved(t, dev, (hi-lo)*headerBytes, written, func() error { return fillRowsOn(t.Context(), dev, rows, lo, hi) })
		wantEqualRows(t, rows, want)
	})
}

func TestOnlyTheFootprintMoves(t *testing.T) {
	const lo, hi = 1001, 1101
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, y, want := ramp(length, 0), ramp(length, 5), ramp(length, 5)
		addTo(want, x, lo, hi)
		// Both go in, and only y comes out.
		wantMoved(t, dev, 2*8*(hi-lo), 8*(hi-lo), func() error { return addToOn(t.Context(), dev, y, x, lo, hi) })
		wantEqual(t, y, want)
	})
}

func TestTemporariesMoveNothing(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		for _, n := range []int{3, length} {
			wantMoved(t, dev, 0, 0, func() error {
				got, err := onlyTemporariesOn(t.Context(), dev, n, 3)
				if want := onlyTemporaries(n, 3); got != want {
					t.Errorf("got %v, want %v", got, want)
				}
				return err
			})
		}
	})
}

func TestNewArraysInATimeLoopAreNotUploaded(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		u, err := EvolveOn(t.Context(), dev, ramp(length, 0), 10)
		must(t, err)
		if wantEqual(t, u, ramp(length, 10)); dev.Stats().BytesIn != arrayBytes {
			t.Errorf("%+v, want only the first array to go in", dev.Stats())
		}
	})
}

func TestATemporaryGridStaysOnTheDevice(t *testing.T) {
	const rows, columns, headerBytes = 10, 500, 24
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		got, want := sinter.View2(ramp(rows*columns, 0), rows, columns), sinter.View2(ramp(rows*columns, 0), rows, columns)
		smoothedTwice(want, columns)
		wantMoved(t, dev, 8*rows*columns+2*rows*headerBytes, 8*rows*columns, func() error { return smoothedTwiceOn(t.Context(), dev, got, columns) })
		wantEqualRows(t, got, want)
	})
}
