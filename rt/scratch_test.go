package rt_test

import (
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/rt"
)

// borrowAndSoil checks that the elements are zero, and leaves them otherwise.
func borrowAndSoil(t *testing.T, call *rt.Call, s *rt.Scratch, n int) *int32 {
	t.Helper()
	base := (*int32)(call.Borrow(s, n, 4))
	elements := unsafe.Slice(base, n)
	if at := slices.IndexFunc(elements, func(v int32) bool { return v != 0 }); at >= 0 {
		t.Errorf("element %d of %d is not zero", at, n)
	}
	for i := range elements {
		elements[i] = -1
	}
	return base
}

func TestBorrowZeroesAndReuses(t *testing.T) {
	dev := open(t)
	must(t, twin(t.Context(), dev, func(call *rt.Call) {
		// The large size is cleared by several threads.
		for _, n := range []int{0, 3, 300_001} {
			var s, other rt.Scratch
			first := borrowAndSoil(t, call, &s, n)
			for _, again := range []int{n, n / 2, n} {
				if borrowAndSoil(t, call, &s, again) != first {
					t.Errorf("borrowing %d after %d moves the memory", again, n)
				}
			}
			if borrowAndSoil(t, call, &other, n) == first {
				t.Errorf("two live arrays of %d share memory", n)
			}
			borrowAndSoil(t, call, &s, 2*n+10)
		}
	}))
	if got := dev.Stats().Launches; got != 0 {
		t.Errorf("clearing counts as %d launches", got)
	}
}

func TestReturnedMemoryServesTheNextCall(t *testing.T) {
	withoutCollector(t)
	dev := open(t)
	var bases [2]*int32
	for i := range bases {
		must(t, twin(t.Context(), dev, func(call *rt.Call) {
			var s rt.Scratch
			defer call.Return(&s)
			bases[i] = borrowAndSoil(t, call, &s, 1000)
		}))
	}
	if bases[0] != bases[1] {
		t.Error("the second call has new memory")
	}
}

// withoutCollector keeps idle buffers, which are held weakly, alive.
func withoutCollector(t *testing.T) {
	percent := debug.SetGCPercent(-1)
	t.Cleanup(func() { debug.SetGCPercent(percent) })
}

func TestBorrowRefusesAnOverflowingSize(t *testing.T) {
	err := twin(t.Context(), open(t), func(call *rt.Call) { call.Borrow(new(rt.Scratch), math.MaxInt/4, 8) })
	if err == nil || !strings.Contains(err.Error(), "len out of range") {
		t.Errorf("the call returns %v, want make's error", err)
	}
}
