package gpu

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

func TestAnotherCallMayWidenAKeptMirror(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	got, want := onHeap(300), make([]byte, 300)
	_, err := e.Keep([]Array{arrayOf(got[:100])})
	check(t, err)
	first, second := begin(t, e), begin(t, e)
	mixOn(t, first, all(nil), all(got[200:]))
	mixOn(t, second, operand{bytes: got, hi: 100}, all(nil))
	mixOn(t, first, all(nil), all(got[200:]))
	check(t, first.End())
	check(t, second.End())
	for range 2 {
		mix(0, nil, [][]byte{want[200:]}, false)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got[200:], want[200:])
	}
}

func TestAnEmptyRowKeepsItsCapacityForAnotherView(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	rows, c := [][]byte{noise(10)[:0]}, begin(t, e)
	source := allRows(asRowsToCap, rows)
	if got, want := mixOn(t, c, source, allRows(asRows, rows)), mix(0, source.onHost(), nil, false); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestAHeaderThatTheHostChangedIsNotPatchedBack(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	rows := [][]byte{onHeap(1), onHeap(2), onHeap(3)}
	c := begin(t, e)
	mixOn(t, c, allRows(asRows, rows), all(nil))
	// These are the first and last rows, seen through a header that lies elsewhere.
	planes := [][][]byte{rows[:1], rows[2:]}
	k := *mixKernels[asLengths][asBytes]
	k.Views = slices.Clone(k.Views)
	k.Views[0].Hops = []launch.Hop{{Count: launch.ToLen, ElemSize: uintptr(headerBytes)}, {Count: launch.ToLen, ElemSize: 1}}
	for _, i := range []int{0, 2} {
		check(t, c.Writes(uintptr(unsafe.Pointer(&rows[i])), uintptr(headerBytes)))
		rows[i] = onHeap(4)
	}
	c.Rearranged()
	l := mixLaunch(nil, operand{use: asLengths, hi: 2}, all(nil))
	l.Kernel, l.Views[0].Base = &k, unsafe.Pointer(&planes[0])
	check(t, c.Run(l))

	check(t, c.Writes(uintptr(unsafe.Pointer(&rows[1])), uintptr(headerBytes)))
	rows[1] = nil
	c.Rearranged()
	source := allRows(asLengths, rows)
	if got, want := mixOn(t, c, source, all(nil)), mix(0, source.onHost(), nil, false); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestResultsOutnumberTheStatus(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	x, c := noise(3), begin(t, e)
	var results []*launch.Pending
	var last *launch.Pending
	for range 2 * statusBytes / wordBytes {
		l := mixLaunch(last, all(x), all(nil))
		check(t, c.Run(l))
		last, results = l.Pending[0], append(results, l.Pending[0])
	}
	check(t, c.End())
	var want uint64
	for i, p := range results {
		if want = mix(want, [][]byte{x}, nil, false); !p.Done || p.Bits != want {
			t.Fatalf("result %d is %+v, want %#x", i, p, want)
		}
	}
	if waits := e.Waits.Load(); waits > 3 {
		t.Errorf("%d waits", waits)
	}
}

func TestCallsShareTheStopWord(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	calls := []*Call{begin(t, e), begin(t, e)}
	// The first is cancelled while its kernel waits in the queue.
	for _, c := range calls {
		check(t, c.Run(mixLaunch(nil, all(nil), all(nil))))
		c.Stop()
	}
	for i, c := range calls {
		check(t, c.End())
		if fault := c.Fault(); fault == nil || fault.Site != launch.SiteStopped {
			t.Errorf("call %d ends with the fault %v", i, fault)
		}
	}
}

func TestALaunchMayFillTheDevice(t *testing.T) {
	const mega = 1 << 20
	e, _ := openFake(t, 20*mega)
	// This leaves a large slab, which the next call's small blocks must not pin.
	k, err := e.Keep([]Array{arrayOf(onHeap(12 * mega))})
	check(t, err)
	check(t, k.Release())
	c := begin(t, e)
	mixOn(t, c, all(nil), all(nil))
	mixOn(t, c, operand{bytes: onHeap(14 * mega), hi: 1}, all(nil))
	// Nor may room for growth leave too little for the third of these.
	check(t, c.Run(mixLaunch(nil, allRows(asRows, [][]byte{onHeap(9 * mega)[:8*mega], onHeap(7 * mega)[:6*mega], onHeap(5 * mega)[:4*mega]}), all(nil))))
}

func TestArraysThatACallLeavesBehindAreFreed(t *testing.T) {
	const steps, stepBytes = 256, 1 << 20
	for name, rowBytes := range map[string]int{"one array": stepBytes, "small rows": madeBytes / 2} {
		e, driver := openFake(t, 1<<40)
		driver.kernels = map[string]func(*fakeDriver, []uint64){"mix 0 2": func(*fakeDriver, []uint64) {}}
		c, constant := begin(t, e), onHeap(stepBytes)
		for step := range steps {
			var rows [][]byte
			for range stepBytes / rowBytes {
				rows = append(rows, onHeap(rowBytes))
				c.Made(arrayOf(rows[len(rows)-1]).Base, uintptr(rowBytes))
			}
			if check(t, c.Run(mixLaunch(nil, all(constant), allRows(asRows, rows)))); step%8 == 0 {
				runtime.GC()
			}
		}
		if driver.peak > steps*stepBytes/2 {
			t.Errorf("%s: %d steps of a megabyte take %d", name, steps, driver.peak>>20)
		}
		if in := e.BytesIn.Load(); rowBytes == stepBytes && in >= 2*stepBytes {
			t.Errorf("%s: %d bytes are uploaded, so the array in use has been dropped too", name, in)
		}
	}
}

func TestAProcessorQueuesLessWork(t *testing.T) {
	const launches = 10
	for processor, want := range map[bool]int64{false: 0, true: launches - 1} {
		e, _ := openFake(t, 64<<20)
		e.info.Processor = processor
		c := begin(t, e)
		for range launches {
			l := mixLaunch(nil, all(nil), all(nil))
			l.Box.Hi[0], l.Cost = 1, 2*maxQueuedCoreWork
			check(t, c.Run(l))
		}
		if waits := e.Waits.Load(); waits != want {
			t.Errorf("with Processor %t there are %d waits, want %d", processor, waits, want)
		}
	}
}
