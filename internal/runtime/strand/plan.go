// Package strand shares out the work of kernels that can stop and go on later: recursion, and long child loops.
//
// A strand is a stack of frames that one thread, or one team, works through. A launch runs every strand until it has ended, is out of
// room or has spent its budget. Between launches, strands are split at the parallel loops that wait in them, and joined again when
// their parts have ended. No decision depends on timing or on the number of threads, so reductions give the same bits on every run.
package strand

import "unsafe"

// A Plan describes the frames of one kernel.
type Plan struct {
	// Frame is the words in a frame. Header is those before a strand's first, which hold the variables that its frames share.
	Frame, Header int
	// Pointers is set if each word has a pointer beside it.
	Pointers bool
	// Points are the places where a frame can go on, from 1.
	Points []Point
}

// A Point is a plain one, whose frame waits for all those above it, unless it says otherwise.
type Point struct {
	// A Fork's frame holds iterations that need not wait, and are taken one at a time. Those of a Piece run at once.
	Fork, Piece bool
	// Then, unless 0, is where the parent of such a loop goes on.
	Then int
	// Start and Merge are not 0 if it reduces into a variable. A strand that takes over some iterations
	// begins with a frame for Start, and its header is handed back as a frame for Merge.
	Start, Merge int
}

// The first words of a frame. Only a Piece has a grain: the fewest iterations that are worth a strand.
const pointWord, loWord, hiWord, grainWord = 0, 1, 2, 3

// Memory is words and, unless nil, a pointer for each.
type Memory struct {
	Words    []uint64
	Pointers []unsafe.Pointer
}

func (p *Plan) zeros(words int) Memory {
	m := Memory{Words: make([]uint64, words)}
	if p.Pointers {
		m.Pointers = make([]unsafe.Pointer, words)
	}
	return m
}

func (m Memory) size() int { return len(m.Words) }

func (m Memory) part(from, to int) Memory {
	if m.Words = m.Words[from:to]; m.Pointers != nil {
		m.Pointers = m.Pointers[from:to]
	}
	return m
}

func (m Memory) plus(more Memory) Memory {
	return Memory{append(m.Words, more.Words...), append(m.Pointers, more.Pointers...)}
}

func (m Memory) clone() Memory { return Memory{}.plus(m) }

func (m Memory) fill(from Memory) {
	copy(m.Words, from.Words)
	copy(m.Pointers, from.Pointers)
}

// iterations counts those of a frame's range.
func (m Memory) iterations() uint64 {
	if int64(m.Words[hiWord]) <= int64(m.Words[loWord]) {
		return 0
	}
	return m.Words[hiWord] - m.Words[loWord]
}
