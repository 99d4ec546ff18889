//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// reverseBody reverses each group's part of an array through the scratchpad.
// Its words are the input, the output, a number to add, and where in the scratchpad to work.
const reverseBody = `
	u64 first = (u64)GROUP * THREADS;
	shared[words.w[3] + THREAD] = AT(words.w[0])[first + THREAD];
	BARRIER;
	AT(words.w[1])[first + THREAD] = shared[words.w[3] + THREADS - 1 - THREAD] + words.w[2];`

// checkReversal runs reverseBody at the very end of its scratchpad.
func (d device) checkReversal(k gpu.Kernel, groups, threads, sharedBytes int) {
	d.t.Helper()
	const addend = 1 << 40
	n := groups * threads
	var input []byte
	var want []uint64
	for i := range n {
		input = binary.LittleEndian.AppendUint64(input, uint64(i))
		want = append(want, uint64(i)+addend)
	}
	for group := range slices.Chunk(want, threads) {
		slices.Reverse(group)
	}
	in, out := d.allocate(8*n), d.allocate(8*n+24)
	d.write(in, input)
	d.must(k.Launch(groups, threads, sharedBytes, []uint64{uint64(in), uint64(out + 24), addend, uint64(sharedBytes/8 - threads)}))
	if got := d.readWords(out+24, n); !slices.Equal(got, want) {
		d.t.Errorf("%d groups of %d threads gave %v, want %v", groups, threads, got, want)
	}
	d.must(d.Free(in))
	d.must(d.Free(out))
}

func testLaunch(d device) {
	k := d.compile(4, reverseBody)
	d.checkReversal(k, 3, 8, 64)
	d.checkReversal(k, 2, 8, d.Info().SharedBytes)
	d.checkReversal(k, 1, k.MaxThreads(), 8*k.MaxThreads())
}

// testMostWords also changes the words straight after each launch, which must have taken a copy.
func testMostWords(d device) {
	k := d.compile(96, `AT(words.w[0])[0] = words.w[1] * 100 + words.w[95];`)
	out := d.allocate(24)
	words := make([]uint64, 96)
	for i := range uint64(3) {
		words[0], words[1], words[95] = uint64(out)+8*i, i+1, i+4
		d.must(k.Launch(1, 1, 0, words))
	}
	clear(words)
	if got, want := d.readWords(out, 3), []uint64{104, 205, 306}; !slices.Equal(got, want) {
		d.t.Errorf("got %v, want %v", got, want)
	}
}

// testEveryAllocation has one kernel write to many allocations, and then to others that replace them.
func testEveryAllocation(d device) {
	k := d.compile(2, `AT(words.w[0])[0] = words.w[1];`)
	for round := range 3 {
		var places [16]gpu.Address
		for i := range places {
			places[i] = d.allocate(8)
		}
		for i, at := range places {
			d.must(k.Launch(1, 1, 0, []uint64{uint64(at), uint64(100*round + i + 1)}))
		}
		for i, at := range places {
			if got := d.readWords(at, 1)[0]; got != uint64(100*round+i+1) {
				d.t.Errorf("allocation %d of round %d holds %d", i, round, got)
			}
			d.must(d.Free(at))
		}
	}
}

func testLoad(d device) {
	for _, damaged := range []string{"", strings.Repeat("not a kernel ", 20)} {
		if _, err := d.Load([]byte(damaged)); err == nil {
			d.t.Errorf("loaded %q", damaged)
		}
	}
	_, compiled, err := d.Compile(Source(d.prelude, 4, reverseBody))
	d.must(err)
	if compiled == nil {
		return
	}
	k, err := d.Load(compiled)
	d.must(err)
	clear(compiled)
	d.checkReversal(k, 3, 8, 64)
}

func testStops(d device) {
	// The count of spins ends the kernel, in time, on a device that never sees the word.
	k := d.compile(2, `
	for (u64 spins = 0; stops[words.w[1]] == 0 && spins < 1UL << 34; spins++) {}
	AT(words.w[0])[0] = stops[words.w[1]];`)
	out := d.allocate(8)
	words := []uint64{uint64(out), gpu.StopWords - 1}
	stop := &d.Stops()[gpu.StopWords-1]

	// This launch also finishes any compiling, so that the next is running when the word changes.
	atomic.StoreUint32(stop, 5)
	d.must(k.Launch(1, 1, 0, words))
	if got := d.readWords(out, 1)[0]; got != 5 {
		d.t.Fatalf("the kernel saw %d, want 5", got)
	}

	// A timer makes the change, because a simulator runs the kernel inside Launch.
	atomic.StoreUint32(stop, 0)
	defer time.AfterFunc(100*time.Millisecond, func() { atomic.StoreUint32(stop, 7) }).Stop()
	d.must(k.Launch(1, 1, 0, words))
	if got := d.readWords(out, 1)[0]; got != 7 {
		d.t.Errorf("the running kernel saw %d, want 7", got)
	}
}

func testRefusals(d device) {
	if k, _, err := d.Compile(Source(d.prelude, 1, "shared[0] = undeclared_name;")); k != nil || err == nil || !strings.Contains(err.Error(), "undeclared_name") {
		d.t.Errorf("compiling a faulty kernel: %v", err)
	}
	renamed := "#define " + gpu.EntryPoint + " another_kernel\n" + Source(d.prelude, 1, "")
	if k, _, err := d.Compile(renamed); k != nil || err == nil {
		d.t.Error("compiled a source with no entry point")
	}
	k := d.compile(4, reverseBody)
	for _, l := range []struct{ groups, threads, sharedBytes, words int }{
		{0, 1, 8, 4}, {-1, 1, 8, 4}, {1, 0, 8, 4}, {1, k.MaxThreads() + 1, 8, 4},
		{1, 1, -8, 4}, {1, 1, d.Info().SharedBytes + 8, 4}, {1, 1, 8, 0},
	} {
		if k.Launch(l.groups, l.threads, l.sharedBytes, make([]uint64, l.words)) == nil {
			d.t.Errorf("launched %+v", l)
		}
	}
	d.checkReversal(k, 3, 8, 64)
}
