package gpu

import (
	"math"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

const (
	// leastFill is the share of a group's threads that must have points, over all the blocks of a box.
	leastFill = 0.6
	// leastRun is how many points a marching thread needs to make up for filling its queues.
	leastRun = 8
	// marchingGroups is how many a multiprocessor needs to hide the latency of threads that each wait for one point's loads.
	marchingGroups = 4
)

// blocksOf counts the blocks of a box, which has none if it is empty, and reports whether they keep a device busy.
func blocksOf(form *launch.Form, box *launch.Box, units int) (blocks float64, busy bool) {
	blocks, busy = 1, true
	fill := 1.0
	for axis, side := range form.Block {
		if box.Hi[axis] <= box.Lo[axis] {
			return 0, false
		}
		extent := float64(box.Extent(axis))
		across := math.Ceil(extent / float64(side))
		if blocks *= across; axis+1 == form.Marches {
			busy, units = extent >= leastRun, units*marchingGroups
		} else {
			fill *= extent / (across * float64(side))
		}
	}
	return blocks, busy && fill >= leastFill && blocks >= float64(units)
}

// blocked returns the shape in which a group takes a block at a time, if the device can run it and that pays.
func (c *Call) blocked(l *launch.Launch) (s shape, pays bool) {
	form := &l.Kernel.GPU.Blocked
	if form.Source == "" || c.info.Processor || c.mapping == Threads {
		return s, false
	}
	blocks, busy := blocksOf(form, &l.Box, c.info.Units)
	if blocks == 0 || blocks > math.MaxInt32 || !busy && c.mapping == "" {
		return s, false
	}
	s = shape{form: form, threads: maxThreads, groups: int(min(blocks, c.maxGroups(l)))}
	s.house(nil)
	if s.words, s.shared = append(s.words, s.shared), s.shared+uint64(form.Tiles); s.shared > uint64(c.info.SharedBytes) {
		return s, false
	}
	s.kernel = c.kernel(form)
	return s, s.kernel.MaxThreads() >= s.threads
}
