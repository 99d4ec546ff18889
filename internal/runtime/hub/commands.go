package hub

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// This file carries out what the programs ask for.

func (h *Hub) handle(e event) {
	m := e.from
	if e.err != nil {
		h.leave(m)
		return
	}
	switch m.state = working; e.verb {
	case describe:
		info := h.device.Info()
		info.Dialect, info.Identity, info.TakesPTX, info.MaxAllocations = info.Dialect+gpu.BatchedDialect, "", false, 0
		text, err := json.Marshal(info)
		m.answer(message{bytes: text}, err)
	case allocate:
		at, err := h.device.Allocate(e.words[0])
		if err == nil {
			m.owned[at] = true
		}
		m.answer(message{words: [4]uint64{uint64(at)}}, err)
	case awaitMemory:
		if m.state = shortOfMemory; m.hadAll {
			m.answer(message{}, nil)
		}
	case compile:
		m.answer(h.compile(string(e.bytes)))
	default:
		m.queue = append(m.queue, e.message)
		if h.advance(m); e.verb == wait && len(m.queue) == 1 {
			h.finish(m)
		} else if e.verb == wait {
			m.state = waiting
		}
	}
}

func (h *Hub) compile(program string) (message, error) {
	number, known := h.numbers[program]
	if !known {
		k, err := h.device.Compile(program)
		if err != nil {
			return message{}, err
		}
		number, h.numbers[program], h.kernels = len(h.kernels), len(h.kernels), append(h.kernels, k)
	}
	return message{words: [4]uint64{uint64(number), uint64(h.kernels[number].MaxThreads())}}, nil
}

// advance enqueues a program's commands up to its next launch or wait.
func (h *Hub) advance(m *member) {
	for ; len(m.queue) > 0; m.queue[0], m.queue = (message{}), m.queue[1:] {
		var err error
		switch c, at := m.queue[0], gpu.Address(m.queue[0].words[0]); c.verb {
		case free:
			h.device.Free(at)
			delete(m.owned, at)
		case upload:
			err = h.device.Upload(at, c.bytes)
		case download:
			m.fetched = append(m.fetched, make([]byte, c.words[1]))
			err = h.device.Download(m.fetched[len(m.fetched)-1], at)
		case zero:
			err = h.device.Zero(at, c.words[1])
		case move:
			err = h.device.Copy(at, gpu.Address(c.words[1]), c.words[2])
		default:
			return
		}
		h.broken = cmp.Or(h.broken, err)
	}
}

// finish answers the waits of programs that have nothing else in their queues.
func (h *Hub) finish(members ...*member) {
	h.broken = cmp.Or(h.broken, h.device.Wait())
	for _, m := range members {
		m.answer(message{bytes: slices.Concat(m.fetched...)}, h.broken)
		m.queue, m.fetched = nil, nil
	}
}

// runRound makes the launches of all the programs that are waiting. The kernel that was met first goes first,
// so those that have left a loop wait for the others at the end of it.
func (h *Hub) runRound() {
	round := slices.DeleteFunc(slices.Clone(h.members), func(m *member) bool { return m.state != waiting })
	order := func(a, b *member) int {
		x, y := a.queue[0].words, b.queue[0].words
		return cmp.Or(cmp.Compare(x[0], y[0]), cmp.Compare(x[2], y[2]))
	}
	for left := slices.Clone(round); len(left) > 0; left = slices.DeleteFunc(left, func(m *member) bool { return m.queue[0].verb == wait }) {
		first := slices.MinFunc(left, order)
		h.launch(slices.DeleteFunc(slices.Clone(left), func(m *member) bool { return order(m, first) != 0 }))
	}
	h.finish(round...)
}

func (h *Hub) launch(members []*member) {
	var batch []gpu.Batched
	for _, m := range members {
		l := gpu.Batched{Groups: int(m.queue[0].words[1]), SharedBytes: int(m.queue[0].words[3])}
		for word := range slices.Chunk(m.queue[0].bytes, wordBytes) {
			l.Words = append(l.Words, binary.NativeEndian.Uint64(word))
		}
		batch = append(batch, l)
	}
	if shape := members[0].queue[0].words; h.broken == nil {
		h.broken = h.device.Launch(h.kernels[shape[0]], int(shape[2]), batch, h.table)
	}
	h.Launches.Add(1)
	h.Batched.Add(int64(len(batch)))
	for _, m := range members {
		m.queue = m.queue[1:]
		h.advance(m)
	}
}
