package gpu

import (
	"encoding/binary"
	"sync/atomic"
)

// A stager moves bytes through the two halves of the staging memory, so that the host fills or empties
// one while the device works on the other. Neighbours on the device travel in one transfer,
// which is how scattered rows are packed and unpacked.
type stager struct {
	engine *Engine
	half   int
	used   int
	// open is the transfer that may still grow. It is the last bytes used.
	open transfer
	// arrivals are what each half will hold once its downloads are done.
	arrivals [Fences][]arrival
	// relaying is set while bytes only pass through the host on their way between devices, and so count as neither in nor out.
	relaying bool
}

type transfer struct {
	up    bool
	block *block
	at    Address
	size  int
	// padded is set if what follows, up to the next aligned address, belongs to no mirror.
	padded bool
}

type arrival struct {
	from   []byte
	mirror *mirror
	to     Span
}

const halfBytes = StagingBytes / Fences

func (s *stager) staging() []byte { return s.engine.driver.Staging()[s.half*halfBytes:][:halfBytes] }

// reserve returns staging memory for up to size bytes at an address. afterPadding says that what
// comes before that, from an aligned address, belongs to no mirror.
func (s *stager) reserve(next transfer, afterPadding bool) []byte {
	end := s.open.at + Address(s.open.size)
	gap := int(next.at - end)
	joins := s.open.size > 0 && s.open.up == next.up && s.open.block == next.block && (gap == 0 ||
		s.open.padded && afterPadding && roundUp(uint64(end), mirrorAlignment) == uint64(next.at)&^(mirrorAlignment-1))
	if !joins || s.used+gap+wordBytes > halfBytes {
		s.flush()
		if s.used, gap = int(roundUp(uint64(s.used), mirrorAlignment)), 0; s.used == halfBytes {
			s.turn()
		}
		s.open = transfer{up: next.up, block: next.block, at: next.at}
	}
	size := next.size
	if room := halfBytes - s.used - gap; size > room {
		// A patched word must not be cut in two.
		size = room - int(next.at+Address(room))%wordBytes
	}
	s.open.size, s.open.padded = s.open.size+gap+size, next.padded && size == next.size
	s.used += gap + size
	return s.staging()[s.used-size : s.used]
}

// flush enqueues the open transfer. It must come before any other work for the queue.
func (s *stager) flush() {
	t := s.open
	if s.open = (transfer{}); t.size == 0 {
		return
	}
	must(s.engine.carry(t, s.staging()[s.used-t.size:s.used]))
}

func (s *stager) turn() {
	must(s.engine.driver.Fence(s.half))
	s.half, s.used = (s.half+1)%Fences, 0
	must(s.engine.driver.Await(s.half))
	s.deliver(s.half)
}

// each cuts a part of a mirror into pieces that fit the staging memory.
func (s *stager) each(up bool, m *mirror, part Span, visit func([]byte, Span)) {
	for part.Lo < part.Hi {
		bytes := s.reserve(transfer{up, m.block, m.address(part.Lo), int(part.size()), part.Hi == m.Hi}, part.Lo == m.Lo)
		visit(bytes, Span{part.Lo, part.Lo + uintptr(len(bytes))})
		part.Lo += uintptr(len(bytes))
	}
}

func (s *stager) count(total *atomic.Int64, part Span) {
	if !s.relaying {
		total.Add(int64(part.size()))
	}
}

func (s *stager) upload(m *mirror, part Span) {
	s.count(&s.engine.BytesIn, part)
	s.each(true, m, part, func(to []byte, from Span) {
		copy(to, m.bytes(from))
		patches, first := m.patchesIn(from)
		for i, p := range patches {
			if word := to[int(first-from.Lo)+i*wordBytes:]; p.set && binary.NativeEndian.Uint64(word) == p.host {
				binary.NativeEndian.PutUint64(word, p.device)
			} else {
				patches[i] = patch{}
			}
		}
	})
}

func (s *stager) download(m *mirror, part Span) {
	if m.isGarbage() {
		return
	}
	s.count(&s.engine.BytesOut, part)
	s.each(false, m, part, s.expect(m))
}

func (s *stager) expect(m *mirror) func([]byte, Span) {
	return func(from []byte, to Span) { s.arrivals[s.half] = append(s.arrivals[s.half], arrival{from, m, to}) }
}

func (s *stager) deliver(half int) {
	for _, a := range s.arrivals[half] {
		to := a.mirror.bytes(a.to)
		if to == nil {
			continue
		}
		// The host keeps its own pointers.
		patches, first := a.mirror.patchesIn(a.to)
		done := 0
		for i, p := range patches {
			if at := int(first-a.to.Lo) + i*wordBytes; p.set {
				copy(to[done:at], a.from[done:at])
				done = at + wordBytes
			}
		}
		copy(to[done:], a.from[done:])
	}
	clear(s.arrivals[half])
	s.arrivals[half] = s.arrivals[half][:0]
}

func (s *stager) expects() bool { return len(s.arrivals[0])+len(s.arrivals[1]) > 0 }

// finish delivers what has been fetched.
func (s *stager) finish() {
	if s.flush(); s.expects() {
		s.wait()
	}
}

// mark lets reach deliver what has been fetched so far, without waiting for the work that is enqueued in between.
func (s *stager) mark() {
	if s.flush(); s.expects() {
		must(s.engine.driver.Fence(s.half))
	}
}

func (s *stager) reach() {
	for _, half := range []int{(s.half + 1) % Fences, s.half} {
		if len(s.arrivals[half]) > 0 {
			s.engine.Waits.Add(1)
			must(s.engine.driver.Await(half))
			s.deliver(half)
		}
	}
}

// wait empties the queue.
func (s *stager) wait() {
	s.flush()
	s.engine.Waits.Add(1)
	s.engine.launcher = 0
	must(s.engine.driver.Wait())
	s.engine.recordTimes()
	s.deliver((s.half + 1) % Fences)
	s.deliver(s.half)
	s.used = 0
}

// abandon forgets the transfers that a failure has cut short.
func (s *stager) abandon() { s.open, s.arrivals, s.relaying = transfer{}, [Fences][]arrival{}, false }
