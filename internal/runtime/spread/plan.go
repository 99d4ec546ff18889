package spread

import (
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// A plan is one way to run a launch. It is in terms of places, so it serves any arrays of the same shapes.
type plan struct {
	cut   cut
	parts []part
	inspection
	// zones are the places that several members may write. The plan is impossible if their copies cannot be merged.
	zones      []zone
	impossible bool
	// overwrites is set for an array if the parts need nothing of what they write.
	overwrites []bool
	// share is the time that the slowest member takes, where one of average speed would take 1 for the whole.
	share float64
	// repeated counts the bytes that members read beyond one copy, which travel each time that they have changed.
	// merged counts those that the zones move, and scattered stands for the cost of short runs.
	repeated, merged, scattered int64
	// spans counts those of all the parts. widest is the most bytes that lie between the ends of a part's.
	spans  int
	widest int64
}

// A part is a member's box, and its use of each array.
type part struct {
	member int
	box    launch.Box
	uses   []use
	// peeled holds the ways to cut it up that have been tried. tooNarrow counts the margins in which its halos have not fitted.
	peeled    map[margin][]part
	tooNarrow int
}

func (p *plan) isSplit() bool { return p.cut.kind == intoBlocks }

const (
	// A member that writes runs shorter than longRun bytes holds a page more for each. Beyond manyRuns, to keep track of one costs as much.
	longRun, manyRuns, page = 32 << 10, 512, 4 << 10
	// deviceRun is the bytes that a device could move in the time that it takes to start a transfer.
	deviceRun = 1 << 10
)

// leastOverhead estimates what short runs, or runs so many that they are taken as one, would cost a plan. It is far quicker than making that.
func (c *Call) leastOverhead(j *job, cut cut) (bytes float64) {
	parts, block := cut.parts(j.Box, c.Size()), j.Launch
	block.Box = parts[0].box
	tile.Lattices(&block, j.grids(), nil, func(t *launch.Touch, x tile.Lattice) {
		if a := j.arrays[j.arrayOf[t.View]]; t.Write {
			first, _, runs := j.coarsened(a, x)
			if runs*float64(len(parts)) > maxPlannedSpans/8 {
				bytes = math.Inf(1)
			} else if first.size() < longRun || runs > manyRuns {
				bytes = max(bytes, (runs-1)*page*float64(len(parts)))
			}
			bytes = max(bytes, runs*float64(min(first.size(), a.bytes))*float64(len(parts))-2*float64(a.bytes))
		}
	})
	return bytes
}

func (c *Call) planFor(j *job, s *site, cut cut) *plan {
	key := cut.key()
	if p := s.plans[key]; p != nil {
		return p
	}
	p := &plan{cut: cut, inspection: s.inspection, parts: cut.parts(j.Box, c.Size()), overwrites: make([]bool, len(j.arrays))}
	total := 0.0
	for _, speed := range c.speeds {
		total += speed
	}
	for i := range p.parts {
		part := &p.parts[i]
		if i > 0 && cut.kind == onEach {
			part.uses = slices.Clone(p.parts[0].uses)
		} else {
			part.uses = j.footprint(part.box, p.inspector(j))
		}
		width := int64(0)
		for _, u := range part.uses {
			width += u.hull().size()
		}
		p.widest = max(p.widest, width)
		p.share = max(p.share, part.box.Points(j.Kernel.Rank)/j.Points()*total/float64(c.Size())/c.speeds[part.member])
	}
	for a := range j.arrays {
		c.weigh(j, p, a)
	}
	s.plans[key], c.plannedSpans = p, c.plannedSpans+p.spans
	return p
}

// weigh finds how the parts meet in an array, and completes what they need of it.
func (c *Call) weigh(j *job, p *plan, a int) {
	var needed, written []span
	for _, part := range p.parts {
		needed, written = append(needed, part.uses[a].needed...), append(written, part.uses[a].written...)
		for _, s := range part.uses[a].written {
			if (s.size() < longRun || len(part.uses[a].written) > manyRuns) && p.isSplit() {
				p.scattered += page
			}
		}
	}
	p.spans += len(needed) + len(written)
	reads, writes := spans(needed).size(), spans(written).size()
	p.repeated += reads - normal(needed).size()
	if all := normal(written); len(all) > 0 {
		views := j.writers(a)
		certain := int64(j.Sizes.Views[views[0]].Overwritten)
		if p.isSplit() {
			p.scattered -= min(p.scattered, int64(len(p.parts))*page)
		}
		if p.isSplit() && writes > all.size() {
			c.addZones(j, p, a)
		} else {
			p.overwrites[a] = len(views) == 1 && (certain == launch.WholeFootprint || certain == all.size())
		}
	}
	for i := range p.parts {
		u := &p.parts[i].uses[a]
		if p.isSplit() && c.hasDevices() && i > 0 {
			p.scattered += deviceRun * int64(max(u.needed.overlaps(p.parts[i-1].uses[a].needed)-2, 0))
		}
		if !p.overwrites[a] {
			u.needed = union(u.needed, u.written.minus(p.accumulatedFor(a, p.parts[i].member)))
		}
	}
}

// overlaps counts the spans of a that meet some of b.
func (a spans) overlaps(b spans) (n int) {
	for _, s := range a {
		if b.meets(s) {
			n++
		}
	}
	return n
}
