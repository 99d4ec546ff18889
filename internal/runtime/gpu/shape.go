package gpu

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

const (
	// maxThreads is the bound that kernels are compiled for, and leastTeam the fewest that they count on.
	maxThreads, leastTeam = 256, 32
	// groupsPerUnit is a few times what a multiprocessor holds at once, so that the last wave is a small part of a launch.
	// One group adds up the totals of all, so a reduction has fewer.
	groupsPerUnit, reducingGroupsPerUnit = 32, 16
	// residentGroups is how many of the largest a multiprocessor holds at once.
	residentGroups = 8
	// exchangeBytes is the most shared memory that combining should take.
	exchangeBytes = 16 << 10
	// firstCapacity is the room for an array whose size the data decides. It grows by capacityStep when that is too little.
	firstCapacity, capacityStep = 1 << 10, 8
	// updatesPerElement is how many a group must make for a private copy of an accumulator to pay.
	updatesPerElement = 4
	// maxPrivateBytes leaves a multiprocessor room for the copies of several groups.
	maxPrivateBytes = 64 << 10
)

// A shape is how a launch is laid on the device. It depends on the device, the box and the sizes of
// the kernel's own arrays, and on nothing else, which is why reductions give the same bits on every run.
type shape struct {
	form            *launch.Form
	kernel          Kernel
	groups, threads int
	// shared and arena are the bytes that each group takes of each.
	shared, arena uint64
	// words are the last arguments: the place and room of each local, and of each private copy.
	words []uint64
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// teamFor returns enough threads for an array of so many bytes.
func teamFor(bytes uint64) int {
	return max(ceilPowerOfTwo(int(min(bytes/wordBytes, maxThreads))), leastTeam)
}

// arenaBudget is the memory that the arrays which a kernel makes may take, if fewer threads can help it.
func (e *Engine) arenaBudget() uint64 { return min(e.info.Memory/8, e.info.MaxAllocation) }

func (c *Call) shapeOf(l *launch.Launch, capacities []uint64) shape {
	forms := l.Kernel.GPU
	if c.gatheredParents(l) > 0 {
		if s := c.lay(l, &forms.Gathered, capacities, true); s.shared <= uint64(c.info.SharedBytes) && s.threads >= leastTeam {
			return s
		}
	}
	if c.wantsTeams(l) {
		if s := c.lay(l, &forms.Teams, capacities, true); s.shared <= uint64(c.info.SharedBytes) && s.threads >= leastTeam {
			return s
		}
		if forms.Spilled.Source != "" {
			if s := c.lay(l, &forms.Spilled, capacities, true); s.shared <= uint64(c.info.SharedBytes) && s.threads >= leastTeam {
				return s
			}
		}
	}
	if s, pays := c.blocked(l); pays {
		return s
	}
	if s, pays := c.privatised(l, capacities); pays {
		return s
	}
	return c.lay(l, &forms.Threads, capacities, false)
}

// lay sizes the groups of a form. Its kernel is compiled only if they fit.
func (c *Call) lay(l *launch.Launch, form *launch.Form, capacities []uint64, teams bool) shape {
	last := l.Kernel.Rank - 1
	extent := float64(l.Box.Extent(last))
	step, gathers := form.Step, form == &l.Kernel.GPU.Gathered
	if gathers {
		step = c.gatheredParents(l)
	}
	points := l.Points() / extent * math.Ceil(extent/float64(step))
	s := shape{form: form, threads: maxThreads}
	switch {
	case gathers && step < form.Step:
		s.threads = step
	case teams && l.Kernel.Direct:
		// The lengths of its loops often change hands with its slices, so the size of those says more.
		s.threads = max(teamFor(l.Bytes/2), min(ceilPowerOfTwo(l.Sizes.Width), maxThreads))
	case teams && l.Kernel.Strands && points <= float64(c.info.Units*residentGroups):
		// Strands are this few when their inner loops are long.
	case teams && slices.Contains(l.Sizes.Locals, launch.Unknown) && points <= float64(c.info.Units*residentGroups):
		// The data decides the length of the loops too, and so few teams leave room for large ones.
		s.threads = teamFor(slices.Max(capacities))
	case teams:
		s.threads = min(max(ceilPowerOfTwo(l.Sizes.Width), form.Step, leastTeam), maxThreads)
	case c.info.Processor:
		s.threads = 1
	case points < float64(c.info.Units*maxThreads):
		// Smaller groups reach more multiprocessors.
		s.threads = max(ceilPowerOfTwo(int(points)/c.info.Units), leastTeam)
	}
	for s.threads > leastTeam && form.Exchange*s.threads*wordBytes > exchangeBytes {
		s.threads /= 2
	}
	least := 1
	if teams {
		least = leastTeam
	}
	for s.house(capacities); s.threads > least && s.arena > c.arenaBudget()/uint64(c.info.Units); s.house(capacities) {
		s.threads /= 2
	}
	if s.shared > uint64(c.info.SharedBytes) && teams {
		return s
	}
	for s.kernel = c.kernel(form); s.threads > max(s.kernel.MaxThreads(), 1); s.house(capacities) {
		s.threads /= 2
	}
	if !teams {
		points = math.Ceil(points / float64(s.threads))
	}
	s.groups = int(min(points, c.maxGroups(l), float64(max(c.arenaBudget()/max(s.arena, 1), 1))))
	return s
}

func (c *Call) maxGroups(l *launch.Launch) float64 {
	if l.Kernel.Results > 0 {
		return float64(c.info.Units * reducingGroupsPerUnit)
	}
	return float64(c.info.Units * groupsPerUnit)
}

// house lays out the locals. Shared memory starts with the exchange, so that no local's offset looks like nil.
func (s *shape) house(capacities []uint64) {
	s.shared = roundUp(uint64(max(s.form.Exchange*max(s.threads, leastTeam), 1))*wordBytes, mirrorAlignment)
	s.arena, s.words = 0, s.words[:0]
	for i, home := range s.form.Homes {
		used, copies := &s.arena, uint64(1)
		switch home {
		case launch.InKernel:
			copies = 0
		case launch.ThreadArena:
			copies = uint64(s.threads)
		case launch.Scratchpad:
			used = &s.shared
		}
		s.words = append(s.words, *used, capacities[i])
		*used += copies * capacities[i]
	}
}

// privatised returns the shape in which each group has its own accumulators, if they fit and that pays.
func (c *Call) privatised(l *launch.Launch, capacities []uint64) (s shape, pays bool) {
	form := &l.Kernel.GPU.Privatised
	if form.Source == "" {
		return s, false
	}
	var parts []Span
	var elements, bytes uint64
	for i, v := range l.Views {
		if view := &l.Kernel.Views[i]; view.Private {
			part := Span{}
			if v.Base != nil && v.Lo < v.Hi {
				part = Span{uintptr(v.Lo) * view.ElemSize, uintptr(v.Hi) * view.ElemSize}
			}
			parts, elements, bytes = append(parts, part), elements+part.size()/uint64(view.ElemSize), bytes+roundUp(part.size(), mirrorAlignment)
		}
	}
	// Each copy must be merged, so there are no more groups than fill the device.
	resident := min(uint64(c.info.SharedBytes)/max(bytes, 1), residentGroups) * uint64(c.info.Units)
	groups := min(l.Points()/float64(max(elements, 1)*updatesPerElement), float64(resident))
	if bytes > maxPrivateBytes || groups < float64(c.info.Units) {
		return s, false
	}
	s = c.lay(l, form, capacities, false)
	s.groups = min(s.groups, int(groups))
	for _, part := range parts {
		s.words = append(s.words, uint64(part.Lo), uint64(part.Hi), s.shared)
		s.shared += roundUp(part.size(), mirrorAlignment)
	}
	return s, s.shared <= uint64(c.info.SharedBytes)
}
