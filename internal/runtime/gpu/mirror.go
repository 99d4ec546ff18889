package gpu

import (
	"slices"
	"sort"
	"unsafe"
	"weak"
)

// A Span is a range of host addresses.
type Span struct{ Lo, Hi uintptr }

func spanAt(p unsafe.Pointer, bytes uintptr) Span { return Span{uintptr(p), uintptr(p) + bytes} }

func (s Span) size() uint64             { return uint64(s.Hi - s.Lo) }
func (s Span) contains(other Span) bool { return s.Lo <= other.Lo && other.Hi <= s.Hi }
func (s Span) within(other Span) Span   { return Span{max(s.Lo, other.Lo), min(s.Hi, other.Hi)} }

// A holder says which side has the present value of some bytes.
type holder uint8

const (
	onHost holder = iota
	onBoth
	onDevice
	// allZero bytes are new, and neither side has been cleared yet.
	allZero
)

// A state is what is known about some bytes: who holds them, and how many Keeps cover them.
type state struct {
	holder holder
	keeps  int
}

// A run is bytes in one state, from the end of the run before.
type run struct {
	end uintptr
	state
}

// mirrorAlignment is what a mirror's two addresses have in common, so that an aligned array stays aligned.
const mirrorAlignment = 16

// A mirror is a span of the host's memory that has a place on the device.
type mirror struct {
	Span
	// base points to the start. An array that compiled code made has only made, so that it can
	// become garbage during a call; anchors keep alive the objects after the first, where rows lie end to end.
	base    unsafe.Pointer
	made    weak.Pointer[byte]
	anchors []unsafe.Pointer
	// temporary is set for an array that no Go code outside the compiled function can reach.
	temporary bool
	// used is set if a launch has needed the mirror since its call last swept.
	used bool

	// block is nil until a kernel needs the mirror.
	block *block
	at    Address
	runs  []run
	// patches has an entry for each aligned word, if the device's copy has any that differ from the host's.
	patches []patch
}

// A patch is a word of a pointer or slice header as the device needs it. It lapses once the host has another there.
type patch struct {
	host, device uint64
	set          bool
}

func newMirror(base unsafe.Pointer, s Span, h holder) *mirror {
	return &mirror{Span: s, base: base, runs: []run{{s.Hi, state{holder: h}}}}
}

// start returns the mirror's first byte, or nil if the array is garbage.
func (m *mirror) start() unsafe.Pointer {
	if m.base != nil {
		return m.base
	}
	return unsafe.Pointer(m.made.Value())
}

func (m *mirror) isGarbage() bool { return m.start() == nil }

// bytes returns a part of the host's copy, or nil if that is garbage. It may cross from one object to the next.
//
//go:nocheckptr
func (m *mirror) bytes(s Span) []byte {
	start := m.start()
	if start == nil {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(start, s.Lo-m.Lo)), s.size())
}

// address translates a host address.
func (m *mirror) address(p uintptr) Address { return m.at + Address(p-m.Lo) }

// room is the device memory that the mirror takes.
func (m *mirror) room() uint64 {
	return roundUp(uint64(m.Lo%mirrorAlignment)+m.size(), mirrorAlignment)
}

func (m *mirror) runAt(p uintptr) int {
	return sort.Search(len(m.runs), func(i int) bool { return m.runs[i].end > p })
}

func (m *mirror) spanOf(i int) Span {
	if i == 0 {
		return Span{m.Lo, m.runs[0].end}
	}
	return Span{m.runs[i-1].end, m.runs[i].end}
}

// change replaces the state of each part of s that lies in the mirror.
func (m *mirror) change(s Span, next func(Span, state) state) {
	if s = s.within(m.Span); s.Lo >= s.Hi {
		return
	}
	// The neighbours take part, so that equal runs can join.
	from, to := max(m.runAt(s.Lo)-1, 0), min(m.runAt(s.Hi-1)+2, len(m.runs))
	var few [4]run
	changed := few[:0]
	add := func(end uintptr, st state) {
		if last := len(changed) - 1; last >= 0 && changed[last].state == st {
			changed[last].end = end
		} else {
			changed = append(changed, run{end, st})
		}
	}
	for i := from; i < to; i++ {
		whole, old := m.spanOf(i), m.runs[i].state
		if part := whole.within(s); part.Lo < part.Hi {
			if whole.Lo < part.Lo {
				add(part.Lo, old)
			}
			if add(part.Hi, next(part, old)); part.Hi == whole.Hi {
				continue
			}
		}
		add(whole.Hi, old)
	}
	m.runs = slices.Replace(m.runs, from, to, changed...)
}

func (m *mirror) isKept() bool {
	return slices.ContainsFunc(m.runs, func(r run) bool { return r.keeps > 0 })
}

const wordBytes = 8

// patchesIn returns the entries of the whole words in s, and the address of the first.
func (m *mirror) patchesIn(s Span) ([]patch, uintptr) {
	first, end := (s.Lo+wordBytes-1)/wordBytes, s.Hi/wordBytes
	if m.patches == nil || first >= end {
		return nil, 0
	}
	return m.patches[first-m.Lo/wordBytes : end-m.Lo/wordBytes], first * wordBytes
}
