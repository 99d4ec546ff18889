package gpu

import (
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// This file lets devices that can address each other copy and read each other's mirrors, with no wait on the host.

// A PeerDriver can use the memory of others of its kind. Like all work, these only order the queues.
type PeerDriver interface {
	Driver
	// Meet gives this device access to the other's memory, and reports false if it cannot have that.
	Meet(other Driver) (bool, error)
	// Mark marks the present end of the queue. Follow makes later work wait for the other's latest mark.
	Mark() error
	Follow(other Driver) error
	// Pull copies from the other beside the queue, once the latest marks of both are reached. Join makes later work wait for all such copies.
	Pull(to, from Address, size uint64, other Driver) error
	Join() error
}

// ArePeers reports whether each of some engines can use the memory of all the others, and lets them.
func ArePeers(engines []*Engine) bool {
	for _, e := range engines {
		driver, ok := e.driver.(PeerDriver)
		for _, other := range engines {
			if !ok || other != e && e.use(func() { ok = met(driver.Meet(other.driver)) }) != nil || !ok {
				return false
			}
		}
	}
	return true
}

func met(ok bool, err error) bool {
	must(err)
	return ok
}

func (e *Engine) peer() PeerDriver { return e.driver.(PeerDriver) }

// A Loan is where a device holds a span. It stays there, whatever else the device has to make room for, until Reclaim.
type Loan struct {
	Span
	At   Address
	From *Call
}

// Lend brings spans to the device if they are not there, and returns their places.
func (c *Call) Lend(spans []Span) (loans []Loan, err error) {
	err = c.use(func() {
		c.needs = c.needs[:0]
		for _, s := range spans {
			// The caller keeps the memory alive.
			c.needs = append(c.needs, need{s, []unsafe.Pointer{*(*unsafe.Pointer)(unsafe.Pointer(&s.Lo))}})
		}
		c.retrying(func() { c.cover(c.needs) })
		c.eachMeeting(spans, func(m *mirror, s Span) {
			if c.send(m, s); !slices.Contains(c.lent, m.block) {
				m.block.users++
				c.lent = append(c.lent, m.block)
			}
			loans = append(loans, Loan{s, m.address(s.Lo), c})
		})
	})
	return loans, err
}

// retrying gives work a second chance, with all that the call holds given back.
func (c *Call) retrying(work func()) {
	if err := attempt(work); err != nil {
		c.evict()
		work()
	}
}

// Place gives the views of a part their memory, so that Borrow has somewhere to copy to.
func (c *Call) Place(l *launch.Launch) error {
	return c.use(func() { c.retrying(func() { c.placeViews(l) }) })
}

// Mark says that others may use what the device has lent, as it is after the work so far, or that it has done with theirs.
func (c *Call) Mark() error {
	return c.use(func() {
		c.transfer.flush()
		must(c.peer().Mark())
	})
}

// Borrow starts to copy loans into this device's mirrors. Launches that need them must come after Received.
func (c *Call) Borrow(loans []Loan) error {
	return c.use(func() {
		c.pulling = true
		for _, loan := range loans {
			c.eachMeeting([]Span{loan.Span}, func(m *mirror, s Span) {
				must(c.peer().Pull(m.address(s.Lo), loan.At+Address(s.Lo-loan.Lo), s.size(), loan.From.driver))
				c.Track.End(record.Other(record.PeerCopy, int64(s.size())), c.Track.Start())
				c.written(m, s)
			})
		}
	})
}

// Received makes later work wait for those copies.
func (c *Call) Received() error { return c.use(c.joinPulls) }

func (e *Engine) joinPulls() {
	if e.pulling {
		e.pulling = false
		must(e.peer().Join())
	}
}

// Reclaim makes later work wait until the borrowers have reached their marks, and ends the loans.
func (c *Call) Reclaim(borrowers []*Call) error {
	return c.use(func() {
		for _, other := range borrowers {
			must(c.peer().Follow(other.driver))
		}
		c.endLoans()
	})
}

func (c *Call) endLoans() {
	for _, b := range c.lent {
		b.release()
	}
	c.lent = nil
}

// A kernel takes an address with distantBit set for the host's, and finds it in a table whose place is in the status.
const (
	distantBit     = 1 << 62
	distantTableAt = faultTagAt + wordBytes
)

// putDistant uploads the table of a part's distant loans: their number, and for each its start and its distance from there.
func (c *Call) putDistant(loans []Loan) {
	words := []uint64{uint64(len(loans))}
	for i, loan := range loans {
		if words = append(words, uint64(loan.Lo)|distantBit, uint64(loan.At)-(uint64(loan.Lo)|distantBit)); loan.From != c && (i == 0 || loans[i-1].From != loan.From) {
			must(c.peer().Follow(loan.From.driver))
		}
	}
	table := c.heap.allocate(uint64(len(words)) * wordBytes)
	c.lent = append(c.lent, table)
	c.put(table.at, bytesOf(words))
	c.put(c.status.at+distantTableAt, bytesOf([]uint64{uint64(table.at)}))
}
