package rt_test

import (
	"sync"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/par"
	"github.com/sinter-go/sinter/rt"
)

// accumulates has goroutines add to neighbouring elements, which share words when they are narrow.
func accumulates[T par.Number](step T) func(*testing.T) {
	return func(t *testing.T) {
		const goroutines, rounds, untouched = 4, 3001, 5
		add := func(a, b T) T { return a + b }
		got, want := make([]T, 16), make([]T, 16)
		each := func(update func(i int)) {
			for range rounds {
				for i := range got {
					if i%untouched != 0 {
						update(i)
					}
				}
			}
		}
		var adders sync.WaitGroup
		for range goroutines {
			adders.Go(func() { each(func(i int) { rt.Accumulate(unsafe.Pointer(&got[i]), step, add) }) })
			each(func(i int) { want[i] += step })
		}
		adders.Wait()
		for i := range got {
			if got[i] != want[i] {
				t.Errorf("element %d is %v, want %v", i, got[i], want[i])
			}
		}
	}
}

func TestAccumulateLosesNoUpdateAndSparesNeighbours(t *testing.T) {
	t.Run("int8", accumulates[int8](-3))
	t.Run("uint8", accumulates[uint8](201))
	t.Run("int16", accumulates[int16](-301))
	t.Run("uint16", accumulates[uint16](40001))
	t.Run("int32", accumulates[int32](-1<<20-1))
	t.Run("uint64", accumulates[uint64](1<<60+1))
	t.Run("float32", accumulates[float32](0.25))
	t.Run("float64", accumulates(0.1))
}

func TestAccumulateBools(t *testing.T) {
	flags := make([]bool, 8)
	or := func(a, b bool) bool { return a || b }
	rt.Accumulate(unsafe.Pointer(&flags[3]), true, or)
	rt.Accumulate(unsafe.Pointer(&flags[3]), false, or)
	rt.Accumulate(unsafe.Pointer(&flags[4]), false, or)
	if [8]bool(flags) != [8]bool{3: true} {
		t.Errorf("flags = %v, want only element 3 set", flags)
	}
}

func TestAccumulatePassesTheElementFirst(t *testing.T) {
	narrow, wide := []int16{0, 10}, int64(10)
	rt.Accumulate(unsafe.Pointer(&narrow[1]), 3, func(a, b int16) int16 { return a - b })
	rt.Accumulate(unsafe.Pointer(&wide), 3, func(a, b int64) int64 { return a - b })
	if narrow[1] != 7 || wide != 7 {
		t.Errorf("10 - 3 gives %d and %d", narrow[1], wide)
	}
}

// Under the race detector, Go knows where a large array ends to the byte.
func TestTheLastWordMayPassTheEndOfAnArray(t *testing.T) {
	flags := make([]bool, 1<<20+1)
	last := unsafe.Pointer(&flags[len(flags)-1])
	if rt.Accumulate(last, true, func(a, b bool) bool { return a || b }); !rt.SharedBool(last) {
		t.Error("the last flag is not set")
	}
}
