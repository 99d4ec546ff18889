package residency

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

func TestMoreArgumentsThanAKernelTakesDirectly(t *testing.T) {
	var count float64
	five := func() fiveTerms { count++; return fiveTerms{count, count * count, 3 * count, 1 / count, 7 - count} }
	twenty := func() twentyTerms { return twentyTerms{five(), five(), five(), five()} }
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, want := ramp(100, 0), ramp(100, 0)
		for range 2 {
			a, b, c, d, e := twenty(), twenty(), twenty(), twenty(), twenty()
			wantMoved(t, dev, 800, 800, func() error { return alternateOn(t.Context(), dev, x, a, b, c, d, e) })
			alternate(want, a, b, c, d, e)
			wantEqual(t, x, want)
		}
	})
}

func TestAnArrayInAKernelOutgrowsItsRoom(t *testing.T) {
	sizes := slices.Repeat([]int32{3, 0, 17}, 30)
	sizes[40], sizes[80] = 500, 3000
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		x, want := slices.Repeat([]int{1, 2}, 45), slices.Repeat([]int{1, 2}, 45)
		sum, err := addTrianglesOn(t.Context(), dev, x, sizes)
		if wantSum := addTriangles(want, sizes); err != nil || sum != wantSum {
			t.Errorf("got %d, %v, want %d", sum, err, wantSum)
		}
		wantEqual(t, x, want)
	})
}
