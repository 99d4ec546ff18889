package ccode

import (
	"math/bits"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

const (
	maxInFlight = 4
	// maxLanes is the bits in a word. Code that is written for each lane has a lower limit.
	maxLanes, maxUnrolledLanes = 64, 16
	// maxParts limits the registers that the widest type takes in one vector.
	maxParts = 4
	// maxRows is how many rows lanes can walk along before they evict one another from the cache.
	maxRows = 8
	// maxInstructions limits what vectors in flight make of a body, for the sake of compile time and the instruction cache.
	maxInstructions = 800
	// issueWidth is about how many vector instructions a processor starts in a cycle.
	issueWidth = 3
	// scratchRegisters are left for the values that live only within an iteration.
	scratchRegisters = 3
	// A body with this many operations for each access fills the processor's window with one
	// chain of them. It then gains from more vectors in flight, and from prefetching.
	heavyIntensity = 6
	// longChain, in cycles, is more than the window covers, whatever else the body does.
	longChain = 80
	// Beyond veryLongChain, more vectors in flight are worth their spills.
	veryLongChain = 128
)

// A costs is the work of a loop's body, and of the innermost loop that it spends most time in.
type costs struct {
	set        InstructionSet
	total, hot *work
	all        []*work
}

// measure writes the body once, for nothing but its costs.
func (l *laneLoop) measure() costs {
	v := l.vectoriser(int(l.set.Bytes / 8))
	v.Rehearse(func() {
		v.startSums()
		v.body("0")
	})
	c := costs{set: l.set, total: &work{}, hot: v.works[0], all: v.works}
	for _, w := range v.works {
		for size, n := range w.operations {
			c.total.operations[size] += n
		}
		c.total.byLane += w.byLane
		c.total.pieces = c.total.pieces || w.pieces
		if w.depth > c.hot.depth || w.depth == c.hot.depth && c.instructions(w, 1) > c.instructions(c.hot, 1) {
			c.hot = w
		}
	}
	return c
}

// registers returns how many hold some lanes of elements of a size.
func (c costs) registers(size int64, lanes int) int {
	return int((size*int64(lanes) + c.set.Bytes - 1) / c.set.Bytes)
}

func (c costs) instructions(w *work, lanes int) int {
	n := w.byLane * lanes
	for size, operations := range w.operations {
		n += operations * c.registers(int64(size), lanes)
	}
	return max(n, 1)
}

// maskSize returns the size of element that most operations have.
func (c costs) maskSize() int64 {
	most := int64(8)
	for _, size := range []int64{4, 2, 1} {
		if c.hot.operations[size] > c.hot.operations[most] {
			most = size
		}
	}
	return most
}

// lanes fills a register with the widest type, and then gives it more for as long as the narrower ones gain enough.
func (c costs) lanes() int {
	widest := int64(8)
	for widest > 1 && c.total.operations[widest] == 0 && (widest > 4 || c.total.byLane == 0) {
		widest /= 2
	}
	limit := min(maxLanes, int(maxParts*c.set.Bytes/widest))
	if c.total.byLane > 0 || c.total.pieces {
		limit = min(limit, maxUnrolledLanes)
	}
	lanes := min(limit, int(c.set.Bytes/widest))
	for 2*lanes <= limit && 4*c.instructions(c.hot, 2*lanes) < 7*c.instructions(c.hot, lanes) {
		lanes *= 2
	}
	return lanes
}

func (c costs) isHeavy() bool {
	return c.hot.depth == 0 && (c.instructions(c.hot, 1)-c.hot.accesses >= heavyIntensity*c.hot.accesses || c.hot.chain >= longChain)
}

// inFlight returns how many vectors keep the processor busy while each waits for its own results, if the registers hold them.
func (c costs) inFlight(w *work, lanes int) int {
	instructions := c.instructions(w, lanes)
	if 4*w.byLane*lanes > instructions {
		return 1
	}
	state := 0
	for _, size := range w.state {
		state += c.registers(size, lanes)
	}
	wanted, room := (w.recurrence*issueWidth+instructions-1)/instructions, (c.set.Registers-scratchRegisters)/max(state, 1)
	if w.depth > 0 && w.pieces {
		room = min(room, maxRows/lanes)
	}
	if w.depth == 0 {
		if c.isHeavy() {
			// A value that waits long in memory costs little.
			wanted = max(wanted, (w.chain*issueWidth+instructions-1)/instructions)
			room = 3 * c.set.Registers / 2 / max(c.registers(w.pressure(), lanes), 1)
			if w.chain >= longChain && 2*w.chain > instructions {
				wanted, room = max(wanted, 2), max(room, 2)
			}
			if w.chain >= veryLongChain {
				room = maxInFlight
			}
		}
		// Chunks are cut at powers of two.
		wanted, room = 1<<bits.Len(uint(max(wanted, 1)-1)), 1<<bits.Len(uint(room))/2
	}
	return max(1, min(wanted, room, maxInFlight, maxInstructions/c.instructions(c.total, lanes)))
}

// plan chooses the lanes of a vector and the vectors in flight.
func (l *laneLoop) plan(c costs) (lanes, inFlight int) {
	lanes, most := c.lanes(), maxLanes
	if ir.Has[*ir.Alloc](l.loop) {
		lanes, most = min(lanes, maxUnrolledLanes), maxUnrolledLanes
	}
	switch {
	case l.kernel.Off.Has(technique.InFlight):
		return lanes, 1
	case l.loop.InFlight > 0:
		return lanes, min(l.loop.InFlight, most/lanes)
	}
	for _, w := range c.all {
		if w.depth == c.hot.depth {
			inFlight = max(inFlight, c.inFlight(w, lanes))
		}
	}
	if ir.Any(l.searches, l.loop.Body...) {
		inFlight = max(inFlight, min(maxInFlight, maxUnrolledLanes/lanes, maxInstructions/c.instructions(c.total, lanes)))
	}
	// A store around the caches is in the way of the loop's other stores, unless it completes its line at once.
	if stores := l.streamedStores(); len(stores) > 0 && len(l.rowStores()) > 1 && !ir.Has[*ir.Loop](l.loop.Body...) && c.instructions(c.total, lanes) <= maxInstructions/2 {
		inFlight = max(inFlight, min(maxInFlight, cacheLine/(lanes*int(stores[0].t.Size))))
	}
	return lanes, min(inFlight, most/lanes)
}

// searches reports whether what one iteration of an inner loop loads decides where the next does, as in a binary search.
// The processor cannot overlap those, so only more lanes keep it busy.
func (l *laneLoop) searches(inner *ir.Loop) bool {
	scope := ir.ScopeOf(inner)
	return !ir.Has[*ir.Loop](inner.Body...) && ir.Any(func(load *ir.Load) bool {
		return l.lanes.Varying(load.Addr) && load.Addr.Contains(func(v *ir.Value) bool {
			get, ok := scope.Defs[v].(*ir.Get)
			sets := func(s *ir.Set) bool { return s.Var == get.Var }
			return ok && (ir.Any(func(s *ir.Set) bool { return sets(s) && s.Value.Uses(load.Result) }, inner) ||
				ir.Any(func(s *ir.If) bool { return s.Cond.Uses(load.Result) && ir.Any(sets, s) }, inner))
		})
	}, inner)
}

func (l *laneLoop) rowStores() (all []*access) {
	for _, s := range l.loop.Body {
		if a := l.accessOf(s); a != nil && a.value != nil && a.isConsecutive() {
			all = append(all, a)
		}
	}
	return all
}
