package spread

import (
	"slices"
	"sort"
)

// A directory has the state of each byte that launches use. Any other is the host's alone, and has the zero state.
type directory struct {
	// leaves hold the runs in address order. None is empty or longer than maxLeaf.
	leaves [][]run
	// fresh is room for the runs that an update makes.
	fresh []run
	// generation changes whenever bytes go back to the host.
	generation uint64
}

type run struct {
	span
	state
}

// A state says where some bytes have their present value.
type state struct {
	// An origin and a place in its array name the bytes on every rank.
	origin *origin
	shift  int64
	// holders are the members that have them. Others get them from home, which is one of those.
	holders set
	home    int32
	source  source
	// compared is set once the ranks have looked whether the host's bytes are the same on all.
	compared bool
}

// A source is where a member that lacks some bytes finds them.
type source uint8

const (
	// fromHost means the host of every rank.
	fromHost source = iota
	fromHome
	// fromNowhere is for a new array, which holds zeros.
	fromNowhere
)

// An origin is the array as which some bytes were first seen.
type origin struct {
	*array
	stamp uint64
	// version changes when any of the bytes may have.
	version uint64
	// owner is set for a temporary, and dirty if its memory is not yet zero.
	owner *Call
	dirty bool
	// made is set for another array that compiled code has made, and kept for one that a Keep has dealt out.
	made, kept bool
	// used is set if a launch has needed it since the last sweep.
	used bool
	walk hostWalk
}

const maxLeaf = 32

// A cursor is the position of a run, or with leaf at len(leaves) the end.
type cursor struct{ leaf, index int }

func (d *directory) clone() *directory {
	other := &directory{leaves: make([][]run, len(d.leaves))}
	for i, leaf := range d.leaves {
		other.leaves[i] = slices.Clone(leaf)
	}
	return other
}

// seek returns the first run that ends after an address.
func (d *directory) seek(address int64) (at cursor) {
	at.leaf = sort.Search(len(d.leaves), func(i int) bool { return d.leaves[i][len(d.leaves[i])-1].hi > address })
	if at.leaf < len(d.leaves) {
		leaf := d.leaves[at.leaf]
		at.index = sort.Search(len(leaf), func(i int) bool { return leaf[i].hi > address })
	}
	return at
}

// next returns the run at a cursor and moves that on, unless the run starts after an address.
func (d *directory) next(at *cursor, last int64) *run {
	if at.leaf == len(d.leaves) || d.leaves[at.leaf][at.index].lo > last {
		return nil
	}
	r := &d.leaves[at.leaf][at.index]
	if at.index++; at.index == len(d.leaves[at.leaf]) {
		*at = cursor{leaf: at.leaf + 1}
	}
	return r
}

// at returns the run that holds an address, or the gap between two.
func (d *directory) at(address int64) run {
	at, gap := d.seek(address), run{span: everywhere}
	if at.index > 0 {
		gap.lo = d.leaves[at.leaf][at.index-1].hi
	} else if at.leaf > 0 {
		gap.lo = d.leaves[at.leaf-1][len(d.leaves[at.leaf-1])-1].hi
	}
	if r := d.next(&at, everywhere.hi); r != nil && r.lo <= address {
		return *r
	} else if r != nil {
		gap.hi = r.lo
	}
	return gap
}

// each visits the parts of s that are in the directory.
func (d *directory) each(s span, visit func(run)) {
	at := d.seek(s.lo)
	for r := d.next(&at, s.hi-1); r != nil; r = d.next(&at, s.hi-1) {
		visit(run{r.within(s), r.state})
	}
}

// update gives each part of s a new state, also where it had none.
func (d *directory) update(s span, change func(run) state) {
	if s.isEmpty() {
		return
	}
	fresh, done := d.fresh[:0], s.lo
	add := func(s span, now state) {
		if last := len(fresh) - 1; s.isEmpty() || now.origin == nil {
			return
		} else if last >= 0 && fresh[last].hi == s.lo && fresh[last].state == now {
			fresh[last].hi = s.hi
		} else {
			fresh = append(fresh, run{s, now})
		}
	}
	changeUpTo := func(end int64, old state) {
		if part := s.within(span{done, end}); !part.isEmpty() {
			add(part, change(run{part, old}))
			done = part.hi
		}
	}
	// The runs that only touch s are taken too, since they may join it.
	from := d.seek(s.lo - 1)
	to := from
	for r := d.next(&to, s.hi); r != nil; r = d.next(&to, s.hi) {
		add(span{r.lo, s.lo}, r.state)
		changeUpTo(r.lo, state{})
		changeUpTo(r.hi, r.state)
		add(span{s.hi, r.hi}, r.state)
	}
	changeUpTo(s.hi, state{})
	d.replace(from, to, fresh)
	// Nothing left behind may keep an array alive.
	clear(fresh)
	d.fresh = fresh
}

func (d *directory) replace(from, to cursor, runs []run) {
	if len(d.leaves) == 0 {
		d.leaves = [][]run{nil}
	} else if last := len(d.leaves) - 1; from.leaf > last {
		from = cursor{last, len(d.leaves[last])}
		to = from
	} else if to.index == 0 && to != from {
		to = cursor{to.leaf - 1, len(d.leaves[to.leaf-1])}
	}
	leaf := d.leaves[from.leaf]
	if from.leaf == to.leaf {
		leaf = slices.Replace(leaf, from.index, to.index, runs...)
	} else {
		leaf = slices.Concat(leaf[:from.index], runs, d.leaves[to.leaf][to.index:])
	}
	if d.leaves[from.leaf] = leaf; from.leaf == to.leaf && len(leaf) > 0 && len(leaf) <= maxLeaf {
		return
	}
	var leaves [][]run
	for count := (len(leaf) + maxLeaf - 1) / maxLeaf; count > 0; count-- {
		size := len(leaf) / count
		leaves, leaf = append(leaves, slices.Clone(leaf[:size])), leaf[size:]
	}
	d.leaves = slices.Replace(d.leaves, from.leaf, to.leaf+1, leaves...)
}

// find returns the memory of the runs that match.
func (d *directory) find(match func(state) bool) spans {
	var found []span
	d.each(everywhere, func(r run) {
		if match(r.state) {
			found = append(found, r.span)
		}
	})
	return normal(found)
}
