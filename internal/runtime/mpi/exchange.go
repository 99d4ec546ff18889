package mpi

import "github.com/sinter-go/sinter/internal/runtime/record"

// A Stream is bytes that travel between this rank and a peer, which knows their Size too.
// There is at most one in each direction for a peer.
type Stream struct {
	Peer     int
	Incoming bool
	Size     int64
	// Next is given each part in order: to fill if it is to be sent, and to read if it has come.
	Next func(part []byte)
}

// An Exchange moves streams in rounds of one message each, so that they may have any size.
type Exchange struct {
	world   *World
	streams []Stream
	done    int64
}

// messageBytes is the same on every rank, and lets a message to and from each fit the mailbox.
func (w *World) messageBytes() int64 {
	const most = 256 << 10
	return min(most, arenaBytes/int64(2*w.Size)&^(messageAlignment-1))
}

// Start sets the first messages on their way. Finish must follow before any other use of w.
func (w *World) Start(streams []Stream) Exchange {
	x := Exchange{world: w, streams: streams}
	if x.fill() {
		w.box.send(post)
	}
	return x
}

// Run is Start and Finish with nothing to do between them.
func (w *World) Run(streams []Stream) {
	x := Exchange{world: w, streams: streams}
	defer x.record(w.track.Start())
	x.rounds()
}

// Finish returns once all has arrived.
func (x *Exchange) Finish() {
	if len(x.streams) > 0 {
		defer x.record(x.world.track.Start())
		x.world.box.ask(complete)
		x.deliver()
		x.rounds()
	}
}

// record tells a profile of the time that this rank has stood still, and of the bytes that came to it.
func (x *Exchange) record(start record.Time) {
	bytes := int64(0)
	for _, s := range x.streams {
		if s.Incoming {
			bytes += s.Size
		}
	}
	if len(x.streams) > 0 {
		x.world.track.End(record.Other(record.Messages, bytes), start)
	}
}

func (x *Exchange) rounds() {
	for x.fill() {
		x.world.box.ask(post | complete)
		x.deliver()
	}
}

// each visits the messages of the round, with their place in the arena.
func (x *Exchange) each(visit func(s *Stream, offset, size int64)) {
	offset := int64(0)
	for i := range x.streams {
		if size := min(x.streams[i].Size-x.done, x.world.messageBytes()); size > 0 {
			visit(&x.streams[i], offset, size)
			offset += (size + messageAlignment - 1) &^ (messageAlignment - 1)
		}
	}
}

// fill readies a round, and reports whether it has any messages.
func (x *Exchange) fill() bool {
	box := x.world.box
	box.count = 0
	x.each(func(s *Stream, offset, size int64) {
		box.messages[box.count] = message{int32(s.Peer), int32(offset), int32(size), s.Incoming}
		if box.count++; !s.Incoming {
			s.Next(box.arena[offset:][:size])
		}
	})
	return box.count > 0
}

func (x *Exchange) deliver() {
	x.each(func(s *Stream, offset, size int64) {
		if s.Incoming {
			s.Next(x.world.box.arena[offset:][:size])
		}
	})
	x.done += x.world.messageBytes()
}

// Bytes returns a stream that sends data, or receives into it.
func Bytes(peer int, incoming bool, data []byte) Stream {
	return Stream{peer, incoming, int64(len(data)), func(part []byte) {
		if incoming {
			copy(data, part)
		} else {
			copy(part, data)
		}
		data = data[len(part):]
	}}
}

// Swap sends each peer that outgoing has its bytes, and returns those of the peers in from. Neither side need know the other's sizes.
func (w *World) Swap(outgoing map[int][]byte, from []int) map[int][]byte {
	var streams []Stream
	sizes := map[int]*int64{}
	for peer, data := range outgoing {
		streams = append(streams, Bytes(peer, false, bytesOf(new(int64(len(data))))))
	}
	for _, peer := range from {
		sizes[peer] = new(int64)
		streams = append(streams, Bytes(peer, true, bytesOf(sizes[peer])))
	}
	w.Run(streams)
	incoming, streams := map[int][]byte{}, streams[:0]
	for peer, data := range outgoing {
		streams = append(streams, Bytes(peer, false, data))
	}
	for _, peer := range from {
		incoming[peer] = make([]byte, *sizes[peer])
		streams = append(streams, Bytes(peer, true, incoming[peer]))
	}
	w.Run(streams)
	return incoming
}

// Broadcast returns root's data on every rank.
func (w *World) Broadcast(root int, data []byte) []byte {
	if w.Rank != root {
		return w.Swap(nil, []int{root})[root]
	}
	outgoing := map[int][]byte{}
	for peer := range w.Size {
		outgoing[peer] = data
	}
	delete(outgoing, root)
	w.Swap(outgoing, nil)
	return data
}
