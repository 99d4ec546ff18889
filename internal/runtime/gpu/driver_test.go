package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A fakeDriver keeps a device's memory in Go slices. It runs its queue as late as it may, or at random
// moments if it has a source of those, and panics on whatever a real driver could not survive.
type fakeDriver struct {
	info        Info
	allocations map[Address][]byte
	next        Address
	inUse, peak uint64
	staging     []byte
	stops       []uint32
	entered     bool

	queue     []func()
	done      int
	fences    [Fences]int
	impatient *rand.Rand

	transfers, compilations int

	// kernels holds what each source does. Its binary is the source itself.
	kernels map[string]func(d *fakeDriver, words []uint64)
}

// Tests that run one after another share this, because clearing it takes longer than most of them.
var fakeStaging = make([]byte, StagingBytes)

func openFake(t *testing.T, memory uint64) (*Engine, *fakeDriver) {
	t.Helper()
	t.Setenv(CacheVariable, "off")
	t.Setenv(MappingVariable, "")
	d := &fakeDriver{
		info:        Info{Name: "fake", Units: 1, SharedBytes: 1 << 10, Memory: memory, MaxAllocation: memory},
		allocations: map[Address][]byte{}, next: 4096, staging: fakeStaging, stops: make([]uint32, StopWords), kernels: mixSources,
	}
	e, err := NewEngine(d)
	check(t, err)
	return e, d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// memory returns bytes that must lie in one allocation.
func (d *fakeDriver) memory(at Address, size int) []byte {
	if size == 0 {
		return nil
	}
	for start, content := range d.allocations {
		if start <= at && at+Address(size) <= start+Address(len(content)) {
			return content[at-start:][:size]
		}
	}
	panic(fmt.Sprintf("%d bytes at %#x lie in no allocation", size, at))
}

func (d *fakeDriver) enqueue(work func()) error {
	if !d.entered {
		panic("work outside Enter and Leave")
	}
	if d.queue = append(d.queue, work); d.impatient != nil && d.impatient.IntN(4) == 0 {
		d.runUntil(len(d.queue))
	}
	return nil
}

func (d *fakeDriver) runUntil(end int) {
	for ; d.done < end; d.done++ {
		d.queue[d.done]()
		d.queue[d.done] = nil
	}
}

func (d *fakeDriver) Info() Info      { return d.info }
func (d *fakeDriver) Staging() []byte { return d.staging }
func (d *fakeDriver) Stops() []uint32 { return d.stops }
func (d *fakeDriver) Enter() error    { d.entered = true; return nil }
func (d *fakeDriver) Leave()          { d.entered = false }
func (d *fakeDriver) Close() error    { return d.Wait() }

func (d *fakeDriver) Fence(n int) error { d.fences[n] = len(d.queue); return nil }
func (d *fakeDriver) Await(n int) error { d.runUntil(d.fences[n]); return nil }
func (d *fakeDriver) Wait() error       { d.runUntil(len(d.queue)); return nil }

func (d *fakeDriver) Allocate(size uint64) (Address, error) {
	if d.inUse+size > d.info.Memory {
		return 0, ErrNoMemory
	}
	at := d.next
	d.allocations[at], d.next = bytes.Repeat([]byte{0xa5}, int(size)), at+Address(roundUp(size, 128))
	d.inUse += size
	d.peak = max(d.peak, d.inUse)
	return at, nil
}

func (d *fakeDriver) Free(at Address) error {
	if d.allocations[at] == nil {
		panic("no allocation starts there")
	}
	d.inUse -= uint64(len(d.allocations[at]))
	delete(d.allocations, at)
	return nil
}

func (d *fakeDriver) Upload(to Address, from []byte) error {
	d.transfers++
	return d.enqueue(func() { copy(d.memory(to, len(from)), from) })
}

func (d *fakeDriver) Download(to []byte, from Address) error {
	d.transfers++
	return d.enqueue(func() { copy(to, d.memory(from, len(to))) })
}

func (d *fakeDriver) Copy(to, from Address, size uint64) error {
	if to < from+Address(size) && from < to+Address(size) {
		panic("a copy overlaps itself")
	}
	return d.enqueue(func() { copy(d.memory(to, int(size)), d.memory(from, int(size))) })
}

func (d *fakeDriver) Zero(at Address, size uint64) error {
	return d.enqueue(func() { clear(d.memory(at, int(size))) })
}

func (d *fakeDriver) Compile(program string) (Kernel, []byte, error) {
	d.compilations++
	binary := []byte(program[strings.LastIndex(program, "\n")+1:])
	k, err := d.Load(binary)
	return k, binary, err
}

func (d *fakeDriver) Load(binary []byte) (Kernel, error) {
	if run := d.kernels[string(binary)]; run != nil {
		return fakeKernel{d, run}, nil
	}
	return nil, errors.New("no such kernel")
}

type fakeKernel struct {
	driver *fakeDriver
	run    func(*fakeDriver, []uint64)
}

func (fakeKernel) MaxThreads() int { return 256 }

func (k fakeKernel) Launch(_, _, _ int, words []uint64) error {
	words = append([]uint64(nil), words...)
	return k.driver.enqueue(func() { k.run(k.driver, words) })
}
