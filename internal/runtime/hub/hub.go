package hub

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// patience is how long the others wait for programs that say nothing. Those are then not waited for until they do.
const patience = 3 * time.Second

// A Hub serves the programs of one ensemble.
type Hub struct {
	// Launches counts those made on the device, and Batched those of the programs that they stand for.
	Launches, Batched atomic.Int64

	device *gpu.Batcher
	table  gpu.Address
	// expected counts the programs that are yet to start, of which together may run at once.
	expected, together int
	// members are in the order in which they started.
	members []*member
	events  chan event
	places  chan Line
	kernels []gpu.Kernel
	numbers map[string]int
	// broken is the device's failure, after which every wait fails.
	broken error
}

type member struct {
	connection
	line Line
	// queue holds the commands from the first launch that has not been made.
	queue   []message
	fetched [][]byte
	owned   map[gpu.Address]bool
	state   state
	// hadAll is set once it has been told to try again with the device to itself.
	hadAll bool
}

type state int

const (
	working state = iota
	absent
	waiting
	shortOfMemory
)

// An event is a message, or the end of its program if err is set.
type event struct {
	from *member
	message
	err error
}

// New returns a hub for so many programs, and takes over the engine until Serve has returned.
func New(e *gpu.Engine, programs, together int) (*Hub, error) {
	h := &Hub{device: gpu.NewBatcher(e), expected: programs, together: together, events: make(chan event), places: make(chan Line, together), numbers: map[string]int{}}
	var err error
	h.table, err = h.device.Allocate(gpu.TableBytes(together))
	return h, err
}

// Places yields a line whenever another program should start, and is closed when Serve returns.
// The program counts as running until every copy of the line is closed.
func (h *Hub) Places() <-chan Line { return h.places }

// Serve returns once all the programs have ended, or ctx has.
func (h *Hub) Serve(ctx context.Context) error {
	defer close(h.places)
	defer context.AfterFunc(ctx, h.device.Stop)()
	silence := time.NewTimer(patience)
	for h.expected > 0 || len(h.members) > 0 {
		if err := h.admit(ctx); err != nil {
			return err
		}
		if h.count(working) == 0 && h.count(waiting) > 0 {
			h.runRound()
		} else if h.count(shortOfMemory) == len(h.members) {
			h.retryOldest()
		}
		silence.Reset(patience)
		select {
		case e := <-h.events:
			h.handle(e)
		case <-silence.C:
			for _, m := range h.members {
				if m.state == working {
					m.state = absent
				}
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (h *Hub) count(s state) (n int) {
	for _, m := range h.members {
		if m.state == s {
			n++
		}
	}
	return n
}

// admit starts programs a few at a time, so that it sees how much memory they take before it starts more.
func (h *Hub) admit(ctx context.Context) error {
	for h.expected > 0 && len(h.members) < h.together && h.count(working) <= runtime.GOMAXPROCS(0) {
		if len(h.members) > 0 && (h.count(shortOfMemory) > 0 || hostIsFull()) {
			break
		}
		var own, theirs Line
		var errTo, errFrom error
		theirs.From, own.To, errTo = os.Pipe()
		own.From, theirs.To, errFrom = os.Pipe()
		if err := errors.Join(errTo, errFrom); err != nil {
			own.Close()
			if theirs.Close(); len(h.members) == 0 {
				return err
			}
			h.together = len(h.members)
			break
		}
		m := &member{connection: own.connect(), line: own, owned: map[gpu.Address]bool{}}
		h.forgetWhoHadAll()
		h.members, h.expected = append(h.members, m), h.expected-1
		go h.listen(ctx, m)
		h.places <- theirs
	}
	return nil
}

func (h *Hub) listen(ctx context.Context, m *member) {
	for e := (event{from: m}); e.err == nil; {
		e.message, e.err = m.receive()
		select {
		case h.events <- e:
		case <-ctx.Done():
			m.line.Close()
			return
		}
	}
}

// leave passes a program's memory on.
func (h *Hub) leave(m *member) {
	m.line.Close()
	for at := range m.owned {
		h.device.Free(at)
	}
	h.members = slices.DeleteFunc(h.members, func(other *member) bool { return other == m })
	h.retryOldest()
}

// retryOldest wakes one of those that are short of memory, if there are any.
func (h *Hub) retryOldest() {
	at := slices.IndexFunc(h.members, func(m *member) bool { return m.state == shortOfMemory })
	if at < 0 {
		return
	}
	h.forgetWhoHadAll()
	h.members[at].hadAll = h.count(shortOfMemory) == len(h.members)
	h.members[at].answer(message{words: [4]uint64{1}}, nil)
}

func (h *Hub) forgetWhoHadAll() {
	for _, m := range h.members {
		m.hadAll = false
	}
}

func (m *member) answer(with message, err error) {
	switch with.verb = done; {
	case errors.Is(err, gpu.ErrNoMemory):
		with = message{verb: noMemory}
	case err != nil:
		with = message{verb: failed, bytes: []byte(err.Error())}
	}
	// If the program has ended, its listener says so.
	_ = m.send(with)
	m.state = working
}
