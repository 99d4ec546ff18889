package mpi

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

const (
	maxRanks         = 1 << 16
	arenaBytes       = 64 << 20
	messageAlignment = 64
)

// A mailbox is the memory that a program shares with its agent. Only the pages that are used cost anything.
type mailbox struct {
	// arena holds the messages, the records of a gather, or the reason why MPI did not start.
	arena    [arenaBytes]byte
	messages [2 * maxRanks]message
	count    int32
	// rank and size are set by start. The size stays 0 if that fails.
	rank, size int32

	// work is the commands that the agent has yet to take. The program sends no more until those are done, except complete after post.
	work                atomic.Uint32
	bell, answers, news signal
	calls               atomic.Uint32
	busy                atomic.Bool
	told, heard         atomic.Uint64
}

type message struct {
	peer, offset, size int32
	incoming           bool
}

// A command is a bit. The agent obeys them in this order, and answers all but a post on its own.
type command uint32

const (
	start command = 1 << iota
	gather
	post
	complete
)

func (b *mailbox) ring() { b.bell.raise() }

func (b *mailbox) send(c command) {
	b.work.Or(uint32(c))
	b.ring()
}

// asking is the program's.
var asking courtesy

func (b *mailbox) ask(c command) {
	seen := b.answers.count.Load()
	if b.send(c); !b.answers.spin(seen, asking.yield) {
		b.answers.await(seen)
	}
}

// records returns those of all ranks, and after them this rank's own.
func (b *mailbox) records(ranks int) []Record {
	return unsafe.Slice((*Record)(unsafe.Pointer(&b.arena)), ranks+1)
}

func (b *mailbox) fail(err error) { copy(b.arena[:], err.Error()+"\x00") }

func (b *mailbox) failure() string { return dynlib.Text(b.arena[:]) }

func bytesOf(n *int64) []byte { return (*[8]byte)(unsafe.Pointer(n))[:] }

// A signal is a counter that one thread of the other process may wait on.
type signal struct {
	count  atomic.Uint32
	asleep atomic.Bool
	_      [56]byte
}

func (s *signal) raise() {
	if s.count.Add(1); s.asleep.Load() {
		wake(&s.count)
	}
}

// spinTime covers the launches between the messages of a tight loop. To be woken takes far longer than to be yielded to.
const spinTime = 500 * time.Microsecond

// spin reports whether the count soon differs from seen. The other process may need this one's core for that.
func (s *signal) spin(seen uint32, yield func() bool) bool {
	for began := time.Now(); s.count.Load() == seen; {
		if time.Since(began) > spinTime || !yield() {
			return false
		}
	}
	return true
}

// A courtesy yields the core, unless some busy process has lately kept it for a whole time slice. One that sleeps gets it back sooner.
type courtesy struct{ resumes time.Time }

func (c *courtesy) yield() bool {
	const timeSlice, patience = time.Millisecond, 16
	began := time.Now()
	if began.Before(c.resumes) {
		return false
	}
	if yield(); time.Since(began) > timeSlice {
		c.resumes = time.Now().Add(patience * min(time.Since(began), 4*timeSlice))
	}
	return true
}

// await returns the count once it differs from seen.
func (s *signal) await(seen uint32) uint32 {
	for s.count.Load() == seen {
		s.nap(seen, time.Hour)
	}
	return s.count.Load()
}

// nap sleeps for at most a while, unless the count differs from seen.
func (s *signal) nap(seen uint32, while time.Duration) {
	s.asleep.Store(true)
	sleep(&s.count, seen, while)
	s.asleep.Store(false)
}
