package memory

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"
)

func bytesOf(b *Buffer) []byte { return unsafe.Slice((*byte)(b.Base()), b.Size()) }

func TestFreshBuffersAreZeroAndLargeEnough(t *testing.T) {
	var p Pool
	for _, size := range []int{0, 1, 7, 8, 9, 4096, 5 << 20} {
		b, fresh := p.Get(size)
		if !fresh || b.Base() == nil || b.Size() < size || b.Size() > size+8 || slices.Max(bytesOf(b)) != 0 {
			t.Errorf("Get(%d) gives %d bytes, fresh %t; want that many fresh zeros", size, b.Size(), fresh)
		}
	}
}

func TestOnlyAFittingBufferIsReused(t *testing.T) {
	for size, want := range map[int]bool{1000: true, 600: true, 1100: false, 100: false} {
		var p Pool
		idle, _ := p.Get(1000)
		p.Put(idle)
		if b, fresh := p.Get(size); (b == idle) != want || fresh == want {
			t.Errorf("Get(%d) reuses 1000 bytes: %t, fresh %t; want reuse %t", size, b == idle, fresh, want)
		}
	}
}

func TestNewestBuffersAreKeptAndReusedFirst(t *testing.T) {
	var p Pool
	buffers := make([]*Buffer, maxIdle+1)
	for i := range buffers {
		buffers[i], _ = p.Get(64)
	}
	for _, b := range buffers {
		p.Put(b)
		p.Put(nil)
	}
	for i, b := range slices.Backward(buffers) {
		if got, _ := p.Get(64); (got == b) != (i > 0) {
			t.Fatalf("buffer %d of %d comes back: %t", i, len(buffers), got == b)
		}
	}
}

func TestCollectorFreesIdleBuffers(t *testing.T) {
	var p Pool
	b, _ := p.Get(1 << 16)
	p.Put(b)
	runtime.GC()
	if _, fresh := p.Get(1 << 16); !fresh {
		t.Error("the pool kept an idle buffer alive")
	}
}

func TestBufferHasOneHolderAtATime(t *testing.T) {
	var p Pool
	var holders sync.WaitGroup
	for id := range byte(4) {
		holders.Go(func() {
			for range 500 {
				b, _ := p.Get(64)
				bytesOf(b)[0] = id
				runtime.Gosched()
				if got := bytesOf(b)[0]; got != id {
					t.Errorf("holder %d finds the mark of holder %d", id, got)
				}
				p.Put(b)
			}
		})
	}
	holders.Wait()
}

func TestALargeBufferIsZeroedWhereTheHeapHasUsedItsMemory(t *testing.T) {
	const size = 5<<20 + 24
	for range 3 {
		b, _ := new(Pool).Get(size)
		if b.Size() < size || slices.Max(b.Bytes()) != 0 {
			t.Fatalf("got %d bytes, up to %d", b.Size(), slices.Max(b.Bytes()))
		}
		for i := range b.Bytes() {
			b.Bytes()[i] = 1
		}
		runtime.GC()
	}
}
