package spread

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// A move takes a run from its home to a member, by way of their hosts' arrays.
type move struct {
	run
	to int
}

func (r run) places() span { return r.moved(-r.shift) }

// byName is an order that all ranks share.
func byName(a, b run) int {
	return cmp.Or(cmp.Compare(a.origin.stamp, b.origin.stamp), cmp.Compare(a.places().lo, b.places().lo))
}

func sortMoves(moves []move) {
	slices.SortFunc(moves, func(a, b move) int { return cmp.Or(cmp.Compare(a.home, b.home), a.to-b.to, byName(a.run, b.run)) })
}

// transit is the moves that have been started.
type transit struct {
	fetching []member
	streams  []mpi.Stream
	// exchange is set if the streams are on their way already.
	exchange *mpi.Exchange
}

// startMoves sets bytes on their way. If meanwhile is set, members may run launches that need none of them until finishMoves.
func (c *Call) startMoves(moves []move, meanwhile bool) {
	outgoing := make([][]span, len(c.members))
	for _, m := range moves {
		if c.isLocal(int(m.home)) {
			outgoing[int(m.home)-c.first] = append(outgoing[int(m.home)-c.first], m.span)
		}
	}
	c.transit = transit{streams: c.streamsOf(moves)}
	for i, list := range outgoing {
		if len(list) > 0 {
			c.members[i].fetch(normal(list), true)
			c.transit.fetching = append(c.transit.fetching, c.members[i])
		}
	}
	if len(c.transit.streams) > 0 && !c.hasDevices() && meanwhile {
		c.transit.exchange = new(c.world.Start(c.transit.streams))
	}
}

// finishMoves returns once the hosts have the bytes.
func (c *Call) finishMoves() {
	for _, m := range c.transit.fetching {
		m.fetched()
	}
	if c.transit.exchange != nil {
		c.transit.exchange.Finish()
	} else if len(c.transit.streams) > 0 {
		c.world.Run(c.transit.streams)
	}
	c.transit = transit{}
}

// streamsOf joins the sorted moves between this rank and each other one.
func (c *Call) streamsOf(moves []move) (streams []mpi.Stream) {
	if c.world == nil {
		return nil
	}
	for len(moves) > 0 {
		stream, count := mpi.Stream{Peer: moves[0].to}, 0
		if stream.Peer == c.first {
			stream.Peer, stream.Incoming = int(moves[0].home), true
		}
		for ; count < len(moves) && moves[count].home == moves[0].home && moves[count].to == moves[0].to; count++ {
			stream.Size += moves[count].size()
		}
		stream.Next = carrier(moves[:count], stream.Incoming)
		streams, moves = append(streams, stream), moves[count:]
	}
	return streams
}

// carrier returns a function that copies the next bytes of moves into or out of a message.
func carrier(moves []move, incoming bool) func([]byte) {
	done := int64(0)
	return func(message []byte) {
		for len(message) > 0 {
			m := &moves[0]
			next := segment{span{m.lo + done, min(m.hi, m.lo+done+int64(len(message)))}, m.shift}
			switch {
			case !incoming:
				copy(message, next.bytes())
			case !m.origin.holdsPointers():
				copy(next.bytes(), message)
			default:
				m.origin.eachNumbers(next, func(s span) { copy(s.bytes(), message[s.lo-next.lo:]) })
			}
			if done, message = done+next.size(), message[next.size():]; done == m.size() {
				moves, done = moves[1:], 0
			}
		}
	}
}
