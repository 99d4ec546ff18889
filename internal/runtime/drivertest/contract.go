//go:build linux && (amd64 || arm64) && !sinter_nodrivers

// Package drivertest holds the tests that every [gpu.Driver] must pass.
package drivertest

import (
	"sync"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// A Subject is a driver to test.
type Subject struct {
	Open func() (gpu.Driver, error)
	// Prelude stands in for the dialect, so that a driver is tested apart from it. Given a struct
	// Words, it defines the type u64 and these macros:
	//
	//	KERNEL             the kernel's head and opening brace, with words, stops and shared in scope
	//	AT(address)        a pointer to the u64 at a [gpu.Address]
	//	GROUP, THREAD      indices
	//	THREADS            the size of a group
	//	BARRIER            waits for the group
	Prelude string
}

// Contract tests all that [gpu.Driver] promises.
func Contract(t *testing.T, s Subject) {
	for _, test := range []struct {
		name string
		run  func(device)
	}{
		{"Info", testInfo},
		{"Allocation", testAllocation},
		{"Transfers", testTransfers},
		{"Zero", testZero},
		{"Fences", testFences},
		{"Launch", testLaunch},
		{"MostWords", testMostWords},
		{"EveryAllocation", testEveryAllocation},
		{"Load", testLoad},
		{"Stops", testStops},
		{"Refusals", testRefusals},
		{"Signals", testSignals},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(s.enter(t)) })
	}
	t.Run("Timing", func(t *testing.T) { testTiming(t, s) })
	t.Run("CloseWhileBusy", func(t *testing.T) { testCloseWhileBusy(t, s) })
}

// Concurrent opens, uses and closes several drivers at once.
// It is most telling in a process that has not yet loaded the library.
func Concurrent(t *testing.T, s Subject) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 2 {
				t.Run("Driver", func(t *testing.T) {
					d := s.enter(t)
					d.checkReversal(d.compile(4, reverseBody), 2, 8, 64)
				})
			}
		})
	}
	group.Wait()
	CheckSignals(t)
}

func testInfo(d device) {
	info := d.Info()
	if info.Name == "" || info.Identity == "" || info.Dialect == "" || info.Units < 1 || info.SharedBytes < 16<<10 ||
		info.MaxAllocation < gpu.StagingBytes || info.Memory < info.MaxAllocation {
		info.Dialect = ""
		d.t.Errorf("implausible %+v", info)
	}
	if len(d.Staging()) != gpu.StagingBytes || len(d.Stops()) != gpu.StopWords {
		d.t.Errorf("%d bytes of staging and %d stop words", len(d.Staging()), len(d.Stops()))
	}
	for i, word := range d.Stops() {
		if word != 0 {
			d.t.Fatalf("stop word %d starts as %d", i, word)
		}
	}
}

func testSignals(d device) {
	CheckSignals(d.t)
	k := d.compile(4, reverseBody)
	CheckSignals(d.t)
	// A size that no other test uses, since PoCL compiles again for each.
	d.checkReversal(k, 1, 5, 40)
	CheckSignals(d.t)
}

func testCloseWhileBusy(t *testing.T, s Subject) {
	d := s.open(t)
	d.must(d.Enter())
	at := d.allocate(gpu.StagingBytes)
	d.must(d.Upload(at, d.Staging()))
	d.must(d.compile(4, reverseBody).Launch(2, 8, 64, []uint64{uint64(at), uint64(at + 4096), 0, 0}))
	d.must(d.Download(d.Staging(), at))
	d.must(d.Fence(0))
	d.Leave()
	d.must(d.Close())
	d.must(d.Close())
}
