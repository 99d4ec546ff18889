package gpu

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func wantEmptyHeap(t *testing.T, h *heap) {
	t.Helper()
	for _, s := range h.slabs {
		if !slices.Equal(s.free, []extent{s.whole}) {
			t.Errorf("of the slab %v only %v is free", s.whole, s.free)
		}
	}
}

func TestHeapBlocksNeverOverlap(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		e, driver := openFake(t, 6<<20)
		e.info.MaxAllocations = int(seed % 2 * 3)
		var live []*block
		refusals := 0
		for range 1000 {
			if random.IntN(20) < 9 && len(live) > 0 {
				i := random.IntN(len(live))
				live[i].release()
				live = slices.Delete(live, i, i+1)
				continue
			}
			var b *block
			size := random.Uint64N(1 << random.IntN(22))
			if err := e.use(func() { b = e.heap.allocate(size) }); errors.Is(err, ErrNoMemory) {
				refusals++
				continue
			}
			if len(driver.memory(b.at, int(b.size))) < max(int(size), 1) || b.at%128 != 0 {
				t.Fatalf("seed %d: %d bytes get %v", seed, size, b.extent)
			}
			if slices.ContainsFunc(live, func(other *block) bool { return other.at < b.end() && b.at < other.end() }) {
				t.Fatalf("seed %d: %v is handed out twice", seed, b.extent)
			}
			if most := e.info.MaxAllocations; most > 0 && len(driver.allocations) > most {
				t.Fatalf("seed %d: %d allocations, of %d allowed", seed, len(driver.allocations), most)
			}
			live = append(live, b)
		}
		for _, b := range live {
			b.release()
		}
		if wantEmptyHeap(t, &e.heap); refusals == 0 {
			t.Errorf("seed %d never fills the device", seed)
		}
		check(t, e.use(func() { e.heap.allocate(e.info.Memory) }))
	}
}

func TestHeapServesSmallBlocksFromFewAllocations(t *testing.T) {
	e, driver := openFake(t, 1<<30)
	check(t, e.use(func() {
		for range 1000 {
			e.heap.allocate(8 << 10)
		}
	}))
	if len(driver.allocations) > 4 || e.Waits.Load() != 0 {
		t.Errorf("%d allocations and %d waits", len(driver.allocations), e.Waits.Load())
	}
}
