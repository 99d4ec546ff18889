package spread

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file lets members write places that cannot be told apart beforehand. Each works on its own copy, and sends
// a keeper what it changed: against the old values for plain stores, and against a copy that would change nothing for an accumulator.

// A zone is places in an array that the same members may write.
type zone struct {
	array   int
	places  spans
	sharers set
	keeper  int
	shape   *launch.ViewShape
}

// dealtBytes is the size from which the sharers of a run each keep a part of it.
const dealtBytes = 4 << 10

func (c *Call) addZones(j *job, p *plan, a int) {
	views := j.writers(a)
	shape := &j.Kernel.Views[views[0]]
	if shape.Unit == 0 || slices.ContainsFunc(views[1:], func(v int) bool {
		other := &j.Kernel.Views[v]
		return other.Unit != shape.Unit || other.Accumulator != nil || shape.Accumulator != nil
	}) || shape.Accumulator != nil && slices.ContainsFunc(p.parts, func(part part) bool { return len(part.uses[a].needed) > 0 }) {
		p.impossible = true
		return
	}
	var writers directory
	placeholder := new(origin)
	for _, part := range p.parts {
		for _, s := range part.uses[a].written {
			writers.update(s, func(r run) state { return state{origin: placeholder, holders: r.holders.with(part.member)} })
		}
	}
	first := len(p.zones)
	writers.each(everywhere, func(r run) {
		sharers, unit := r.holders.members(), int64(shape.Unit)
		if len(sharers) == 1 {
			return
		}
		if p.merged += int64(len(sharers)-1) * r.size(); r.size() < dealtBytes {
			sharers = sharers[:1]
		}
		for k, keeper := range sharers {
			bound := func(k int) int64 { return r.lo + r.size()/unit*int64(k)/int64(len(sharers))*unit }
			at := first + slices.IndexFunc(p.zones[first:], func(z zone) bool { return z.sharers == r.holders && z.keeper == keeper })
			if at < first {
				at, p.zones = len(p.zones), append(p.zones, zone{a, nil, r.holders, keeper, shape})
			}
			p.zones[at].places = normal(append(p.zones[at].places, span{bound(k), bound(k + 1)}))
		}
	})
}

// accumulatedFor returns the places in an array where a member accumulates for another, and so needs no old values.
func (p *plan) accumulatedFor(a, member int) spans {
	var places []span
	for _, z := range p.zones {
		if z.array == a && z.shape.Accumulator != nil && z.keeper != member {
			places = append(places, z.places...)
		}
	}
	return normal(places)
}

func (z *zone) memory(j *job) []span { return j.arrays[z.array].addresses(nil, z.places) }

func (c *Call) sharesIn(z *zone) bool {
	return c.world == nil || z.sharers.has(c.first)
}

// clearZones makes the zeros of a new array real, since the old values are taken from the host.
func (c *Call) clearZones(j *job, p *plan) {
	for i := range p.zones {
		c.clearOnHost(normal(p.zones[i].memory(j)))
	}
}

// saveZones returns the old values of each zone, and leaves on the host what the members start from.
func (c *Call) saveZones(s *step) (saved [][]byte) {
	j, p, intakes := s.job, s.plan, s.intakes
	for i := range p.zones {
		z := &p.zones[i]
		if saved = append(saved, nil); !c.sharesIn(z) {
			continue
		}
		memory := z.memory(j)
		if keeper := c.local(z.keeper); z.shape.Accumulator == nil && keeper == nil {
			c.fetchNow(c.members[0], memory)
		} else if keeper != nil {
			c.fetchNow(keeper, memory)
		}
		if z.shape.Accumulator == nil || c.isLocal(z.keeper) {
			saved[i] = packed(memory)
		}
		if z.shape.Accumulator == nil {
			continue
		}
		for _, s := range memory {
			z.shape.Accumulator.Fill(unsafe.Pointer(&s.bytes()[0]), uintptr(s.size()))
		}
		for k, m := range c.members {
			if z.sharers.has(c.first + k) {
				m.outdate(memory)
				intakes[k].relayed = union(intakes[k].relayed, normal(slices.Clone(memory)))
			}
		}
	}
	return saved
}

func (c *Call) fetchNow(m member, memory []span) {
	m.fetch(memory, true)
	m.fetched()
}

func packed(memory []span) []byte {
	all := make([]byte, 0, spans(memory).size())
	for _, s := range memory {
		all = append(all, s.bytes()...)
	}
	return all
}

// changeLists hold a list for each zone in turn, by writer and then by keeper.
type changeLists map[int]map[int][]byte

// collectChanges returns at least those for the keepers in this process.
func (c *Call) collectChanges(j *job, p *plan, saved [][]byte) changeLists {
	if len(p.zones) == 0 {
		return nil
	}
	changes := changeLists{}
	for k, m := range c.members {
		changes[c.first+k] = c.changesOf(j, p, saved, m, c.first+k)
	}
	if c.world != nil {
		c.swapChanges(p, changes)
	}
	return changes
}

// mergeZones leaves each zone's new values with its keeper.
func (c *Call) mergeZones(j *job, p *plan, saved [][]byte, changes changeLists) {
	for i := range p.zones {
		z := &p.zones[i]
		if !c.isLocal(z.keeper) {
			continue
		}
		for _, writer := range z.sharers.members() {
			changes[writer][z.keeper] = z.apply(saved[i], changes[writer][z.keeper])
		}
		memory := z.memory(j)
		for _, s := range memory {
			saved[i] = saved[i][copy(s.bytes(), saved[i]):]
		}
		c.local(z.keeper).relay(memory)
	}
}

func (c *Call) changesOf(j *job, p *plan, saved [][]byte, m member, writer int) map[int][]byte {
	changes := map[int][]byte{}
	for i := range p.zones {
		z := &p.zones[i]
		if !z.sharers.has(writer) {
			continue
		}
		memory, old := z.memory(j), saved[i]
		if z.shape.Accumulator != nil {
			old = make([]byte, spans(memory).size())
			z.shape.Accumulator.Fill(unsafe.Pointer(unsafe.SliceData(old)), uintptr(len(old)))
		}
		c.fetchNow(m, memory)
		m.outdate(memory)
		if c.world == nil && writer != z.keeper {
			c.Between.Add(int64(len(old)))
		}
		changes[z.keeper] = appendChanges(changes[z.keeper], old, memory, int(z.shape.Unit))
	}
	return changes
}

func (c *Call) swapChanges(p *plan, changes changeLists) {
	var writers set
	for _, z := range p.zones {
		for _, writer := range z.sharers.members() {
			if z.keeper == c.first && writer != c.first {
				writers = writers.with(writer)
			}
		}
	}
	outgoing := maps.Clone(changes[c.first])
	delete(outgoing, c.first)
	for writer, list := range c.world.Swap(outgoing, writers.members()) {
		changes[writer], c.unreported = map[int][]byte{c.first: list}, c.unreported+uint64(len(list))
	}
}

// appendChanges lists the runs of scalars in memory that differ from old, each after its length and its distance from the last. A length of 0 ends the list.
func appendChanges(list, old []byte, memory []span, unit int) []byte {
	const block = 256
	skipped := 0
	for _, s := range memory {
		now := s.bytes()
		for at := 0; at < len(now); {
			if end := min(at+block, len(now)); bytes.Equal(now[at:end], old[at:end]) {
				skipped, at = skipped+end-at, end
				continue
			}
			from := at + unit*leading(now[at:], old[at:], unit, true)
			to := from + unit*leading(now[from:], old[from:], unit, false)
			list = binary.AppendUvarint(binary.AppendUvarint(list, uint64(to-from)), uint64(skipped+from-at))
			list, skipped, at = append(list, now[from:to]...), 0, to
		}
		old = old[len(now):]
	}
	return append(list, 0)
}

// leading counts the first scalars of a that are equal to those of b, or that are not.
func leading(a, b []byte, unit int, equal bool) int {
	switch unit {
	case 8:
		return leadingOf[[8]byte](a, b, equal)
	case 4:
		return leadingOf[[4]byte](a, b, equal)
	case 2:
		return leadingOf[[2]byte](a, b, equal)
	}
	return leadingOf[[1]byte](a, b, equal)
}

//go:nocheckptr
func leadingOf[T [1]byte | [2]byte | [4]byte | [8]byte](a, b []byte, equal bool) int {
	var zero T
	x, y := unsafe.Slice((*T)(unsafe.Pointer(&a[0])), len(a)/len(zero)), unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(a)/len(zero))
	for i := range x {
		if (x[i] == y[i]) != equal {
			return i
		}
	}
	return len(x)
}

// apply makes the first list of changes to values, and returns the rest.
func (z *zone) apply(values, list []byte) []byte {
	number := func() uint64 {
		n, size := binary.Uvarint(list)
		list = list[size:]
		return n
	}
	for length := number(); length > 0; length = number() {
		if values = values[number():]; z.shape.Accumulator != nil {
			z.shape.Accumulator.Merge(unsafe.Pointer(&values[0]), unsafe.Pointer(&list[0]), uintptr(length))
		} else {
			copy(values, list[:length])
		}
		values, list = values[length:], list[length:]
	}
	return list
}
