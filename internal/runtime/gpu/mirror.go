package gpu

import (
	"slices"
	"sort"
	"unsafe"
	"weak"
)

// A span is a range of host addresses.
type span struct{ lo, hi uintptr }

func spanAt(p unsafe.Pointer, bytes uintptr) span { return span{uintptr(p), uintptr(p) + bytes} }

func (s span) size() uint64             { return uint64(s.hi - s.lo) }
func (s span) contains(other span) bool { return s.lo <= other.lo && other.hi <= s.hi }
func (s span) within(other span) span   { return span{max(s.lo, other.lo), min(s.hi, other.hi)} }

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
	span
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

func newMirror(base unsafe.Pointer, s span, h holder) *mirror {
	return &mirror{span: s, base: base, runs: []run{{s.hi, state{holder: h}}}}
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
func (m *mirror) bytes(s span) []byte {
	start := m.start()
	if start == nil {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(start, s.lo-m.lo)), s.size())
}

// address translates a host address.
func (m *mirror) address(p uintptr) Address { return m.at + Address(p-m.lo) }

// room is the device memory that the mirror takes.
func (m *mirror) room() uint64 {
	return roundUp(uint64(m.lo%mirrorAlignment)+m.size(), mirrorAlignment)
}

func (m *mirror) runAt(p uintptr) int {
	return sort.Search(len(m.runs), func(i int) bool { return m.runs[i].end > p })
}

func (m *mirror) spanOf(i int) span {
	if i == 0 {
		return span{m.lo, m.runs[0].end}
	}
	return span{m.runs[i-1].end, m.runs[i].end}
}

// change replaces the state of each part of s that lies in the mirror.
func (m *mirror) change(s span, next func(span, state) state) {
	if s = s.within(m.span); s.lo >= s.hi {
		return
	}
	// The neighbours take part, so that equal runs can join.
	from, to := max(m.runAt(s.lo)-1, 0), min(m.runAt(s.hi-1)+2, len(m.runs))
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
		if part := whole.within(s); part.lo < part.hi {
			if whole.lo < part.lo {
				add(part.lo, old)
			}
			if add(part.hi, next(part, old)); part.hi == whole.hi {
				continue
			}
		}
		add(whole.hi, old)
	}
	m.runs = slices.Replace(m.runs, from, to, changed...)
}

func (m *mirror) isKept() bool {
	return slices.ContainsFunc(m.runs, func(r run) bool { return r.keeps > 0 })
}

const wordBytes = 8

// patchesIn returns the entries of the whole words in s, and the address of the first.
func (m *mirror) patchesIn(s span) ([]patch, uintptr) {
	first, end := (s.lo+wordBytes-1)/wordBytes, s.hi/wordBytes
	if m.patches == nil || first >= end {
		return nil, 0
	}
	return m.patches[first-m.lo/wordBytes : end-m.lo/wordBytes], first * wordBytes
}
