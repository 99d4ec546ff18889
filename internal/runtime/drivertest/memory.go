//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

func testAllocation(d device) {
	for _, size := range []int{0, 1, 1000, 1 << 20} {
		at := d.allocate(size)
		if at < 4096 || at%128 != 0 {
			d.t.Errorf("%d bytes are at %#x", size, at)
		}
		if d.Free(at+1) == nil {
			d.t.Error("freed from inside an allocation")
		}
		d.must(d.Wait())
		d.must(d.Free(at))
		if d.Free(at) == nil {
			d.t.Error("freed twice")
		}
	}
	for _, size := range []uint64{d.Info().MaxAllocation + 1, math.MaxUint64} {
		if _, err := d.Allocate(size); !errors.Is(err, gpu.ErrNoMemory) {
			d.t.Errorf("allocating %d bytes: %v", size, err)
		}
	}
	if limit := d.Info().MaxAllocations; limit > 0 {
		for range limit {
			d.allocate(8)
		}
		if _, err := d.Allocate(8); !errors.Is(err, gpu.ErrNoMemory) {
			d.t.Errorf("one allocation too many: %v", err)
		}
	}
}

func testTransfers(d device) {
	want := pattern(gpu.StagingBytes)
	a, b := d.allocate(len(want)), d.allocate(len(want))
	d.write(a, want)
	d.must(d.Copy(b, a, gpu.StagingBytes))

	// Nothing here is aligned, and nothing waits.
	d.must(d.Upload(b+3, d.Staging()[101:150]))
	copy(want[3:], want[101:150])
	d.must(d.Copy(b+1001, b+1, 77))
	copy(want[1001:], want[1:78])
	d.must(d.Download(d.Staging()[5001:5078], b+1001))
	d.must(errors.Join(d.Upload(b, nil), d.Download(nil, b), d.Copy(b, a, 0), d.Zero(b, 0), d.Wait()))

	if got := d.Staging()[5001:5078]; !bytes.Equal(got, want[1:78]) {
		d.t.Errorf("downloaded %v, want %v", got, want[1:78])
	}
	if !bytes.Equal(d.read(b, len(want)), want) {
		d.t.Error("the device holds the wrong bytes")
	}
}

func testZero(d device) {
	const size = 128 << 10
	at := d.allocate(size)
	for _, r := range [][2]int{{0, size}, {0, 1}, {1, 2}, {8, 24}, {6, 134}, {128, 384}, {1, size - 1}, {128, size - 8}, {8, size - 128}} {
		want := pattern(size)
		d.write(at, want)
		d.must(d.Zero(at+gpu.Address(r[0]), uint64(r[1]-r[0])))
		clear(want[r[0]:r[1]])
		if !bytes.Equal(d.read(at, size), want) {
			d.t.Errorf("wrong bytes after zeroing [%d, %d)", r[0], r[1])
		}
	}
}

// testFences streams data both ways through parts of the staging memory, with fences as the only waits.
func testFences(d device) {
	const part, rounds = 256 << 10, 3 * gpu.Fences
	want := pattern(part * rounds)
	at := d.allocate(len(want))
	parts := slices.Collect(slices.Chunk(d.Staging(), part))
	for i := range rounds {
		n := i % gpu.Fences
		d.must(d.Await(n))
		copy(parts[n], want[i*part:])
		d.must(d.Upload(at+gpu.Address(i*part), parts[n]))
		d.must(d.Fence(n))
	}
	for i := range rounds {
		n := i % gpu.Fences
		d.must(d.Download(parts[n], at+gpu.Address(i*part)))
		d.must(d.Fence(n))
		d.must(d.Await(n))
		if !bytes.Equal(parts[n], want[i*part:][:part]) {
			d.t.Errorf("part %d is wrong", i)
		}
	}
}
