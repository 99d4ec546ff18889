package spread

import "slices"

// A directory has the state of each byte that launches use. Any other is the host's alone, and has the zero state.
// It is a gap buffer, so that a pass along an array takes one step for each run.
type directory struct {
	// before is in address order, and after in reverse.
	before, after []run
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

func (d *directory) clone() *directory {
	return &directory{before: slices.Clone(d.before), after: slices.Clone(d.after)}
}

// seek moves the gap, so that the runs before it are those that end by an address.
func (d *directory) seek(at int64) {
	for len(d.before) > 0 && d.before[len(d.before)-1].hi > at {
		d.after = append(d.after, pop(&d.before))
	}
	for len(d.after) > 0 && d.after[len(d.after)-1].hi <= at {
		d.before = append(d.before, pop(&d.after))
	}
}

// pop leaves nothing behind that could keep an array alive.
func pop(runs *[]run) run {
	last := len(*runs) - 1
	r := (*runs)[last]
	(*runs)[last].origin, *runs = nil, (*runs)[:last]
	return r
}

// at returns the run that holds an address, or the gap between two.
func (d *directory) at(address int64) run {
	d.seek(address)
	gap := run{span: everywhere}
	if last := len(d.after) - 1; last >= 0 && d.after[last].lo <= address {
		return d.after[last]
	} else if last >= 0 {
		gap.hi = d.after[last].lo
	}
	if last := len(d.before) - 1; last >= 0 {
		gap.lo = d.before[last].hi
	}
	return gap
}

// each visits the parts of s that are in the directory.
func (d *directory) each(s span, visit func(run)) {
	d.seek(s.lo)
	for i := len(d.after) - 1; i >= 0 && d.after[i].lo < s.hi; i-- {
		visit(run{d.after[i].within(s), d.after[i].state})
	}
}

// update gives each part of s a new state, also where it had none.
func (d *directory) update(s span, next func(run) state) {
	d.seek(s.lo)
	for at := s.lo; at < s.hi; {
		old := run{span: span{at, s.hi}}
		if last := len(d.after) - 1; last >= 0 && d.after[last].lo > at {
			old.hi = min(s.hi, d.after[last].lo)
		} else if last >= 0 {
			whole := pop(&d.after)
			old = run{whole.within(old.span), whole.state}
			if d.push(run{span{whole.lo, old.lo}, whole.state}); old.hi < whole.hi {
				d.after = append(d.after, run{span{old.hi, whole.hi}, whole.state})
			}
		}
		d.push(run{old.span, next(old)})
		at = old.hi
	}
	if len(d.after) > 0 {
		d.push(pop(&d.after))
	}
}

func (d *directory) push(r run) {
	if last := len(d.before) - 1; r.isEmpty() || r.origin == nil {
		return
	} else if last >= 0 && d.before[last].hi == r.lo && d.before[last].state == r.state {
		d.before[last].hi = r.hi
	} else {
		d.before = append(d.before, r)
	}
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
