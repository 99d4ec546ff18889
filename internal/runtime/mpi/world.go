// Package mpi connects the ranks of a job through an MPI library that is found at run time.
//
// A rank must call MPI_Finalize as it ends and no sooner, and Go runs no code at exit. So the process that the launcher
// starts becomes the rank's agent: it runs the program again as its child, makes the MPI calls that the child
// asks for through shared memory, and finalises once that has exited. The library's signal handlers stay out of the program that way too.
package mpi

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A World is the ranks of the job. One goroutine at a time may gather and exchange.
type World struct {
	Rank, Size int
	// NodeRank numbers this rank among the NodeSize on its machine, and Sharers counts those that may use the same cores.
	NodeRank, NodeSize, Sharers int

	box       *mailbox
	listeners sync.Map
	// track is nil unless profiling is on.
	track   *record.Track
	tracked sync.Once
}

// A Record is what each rank gives to a Gather. Its first word must not be Farewell.
type Record [16]uint64

// Farewell starts the Record of a rank whose program has exited.
const Farewell = ^uint64(0)

// The further words of that: its exit status, and the calls and the notices that it has made.
const (
	StatusWord = iota + 1
	CallsWord
	noticesWord
)

var (
	// ownMailbox is nil unless the process has an agent. errNoAgent says why one that a launcher started has none.
	ownMailbox *mailbox
	errNoAgent error
)

// Join starts MPI, the first time. A process that no launcher started is a world of one, and needs no library.
var Join = sync.OnceValues(func() (*World, error) {
	w := &World{Size: 1, NodeSize: 1, Sharers: 1, box: ownMailbox}
	if w.box == nil {
		return w, errNoAgent
	}
	if w.box.ask(start); w.box.size == 0 {
		return nil, errors.New(w.box.failure())
	}
	w.Rank, w.Size = int(w.box.rank), int(w.box.size)
	go w.listen()
	return w, w.findNeighbours()
})

// StartRecording follows the first opening of a device, so that a profile leaves out the wait for other ranks to start.
func (w *World) StartRecording() {
	// The device could not have opened if this could fail.
	w.tracked.Do(func() { w.track, _ = record.Open("mpi") })
}

func (w *World) findNeighbours() error {
	host, _ := os.Hostname()
	own := Record{1: digest(host), 2: digest(affinity())}
	w.NodeSize, w.Sharers = 0, 0
	for rank, r := range w.Gather(own) {
		if r[0] == Farewell {
			return fmt.Errorf("rank %d has exited", rank)
		} else if rank == w.Rank {
			w.NodeRank = w.NodeSize
		}
		if r[1] == own[1] {
			w.NodeSize++
		}
		if r == own {
			w.Sharers++
		}
	}
	return nil
}

func digest(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// Gather returns every rank's record, in memory that the next use of w overwrites.
// Records have one size, so ranks meet here whatever else they disagree on.
func (w *World) Gather(own Record) []Record {
	records := w.box.records(w.Size)
	records[w.Size] = own
	defer w.track.End(record.Other(record.Meeting, 0), w.track.Start())
	w.box.ask(gather)
	return records[:w.Size]
}

// A Notice tells other ranks to give up the launches of a call that come after one. Launches count from 1.
type Notice struct{ Call, After uint32 }

// Of two packed notices, the greater is about the later call, or stops more of the same one.
func (n Notice) pack() uint64 { return uint64(n.Call)<<32 | uint64(^n.After) }

func unpack(bits uint64) Notice { return Notice{uint32(bits >> 32), ^uint32(bits)} }

func raise(word *atomic.Uint64, to uint64) {
	for old := word.Load(); old < to && !word.CompareAndSwap(old, to); {
		old = word.Load()
	}
}

// Tell sends the other ranks a notice, which reaches them even inside a kernel. Any goroutine may call it.
func (w *World) Tell(n Notice) {
	raise(&w.box.told, n.pack())
	w.box.ring()
}

// Heard returns the weightiest notice so far.
func (w *World) Heard() Notice { return unpack(w.box.heard.Load()) }

// Listen has another goroutine call *hear after each new notice, until Ignore.
func (w *World) Listen(hear *func()) { w.listeners.Store(hear, nil) }

// Ignore ends a Listen.
func (w *World) Ignore(hear *func()) { w.listeners.Delete(hear) }

func (w *World) listen() {
	for seen := uint32(0); ; {
		seen = w.box.news.await(seen)
		for hear := range w.listeners.Range {
			(*hear.(*func()))()
		}
	}
}

// SetProgress counts the rank's calls, and says whether others may be waiting for its messages, in which case its exit ends the job.
func (w *World) SetProgress(calls uint32, busy bool) {
	w.box.calls.Store(calls)
	w.box.busy.Store(busy)
}
