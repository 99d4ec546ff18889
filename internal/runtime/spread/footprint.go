package spread

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// A use is the places in one array that some points may write, and those whose values they need.
type use struct{ needed, written spans }

func (u use) hull() span { return u.needed.hull().spanning(u.written.hull()) }

const (
	// A gap of up to smallGap bytes, or a sixteenth of what lies before it, is not worth leaving out.
	smallGap, gapShare = 64, 16
	// A lattice may have leastRuns separate runs, and one more for every workPerRun operations up to mostRuns.
	leastRuns, mostRuns, workPerRun = 1 << 10, 1 << 16, 1 << 10
)

func (j *job) grids() []*tile.Grid {
	grids := make([]*tile.Grid, len(j.Views))
	for i, a := range j.arrayOf {
		if a >= 0 {
			grids[i] = j.arrays[a].grid
		}
	}
	return grids
}

// footprint returns what the points of a box read and write in each of the job's arrays.
func (j *job) footprint(box launch.Box, inspect tile.Inspector) []use {
	uses, part := make([]use, len(j.arrays)), j.Launch
	part.Box = box
	described := tile.Lattices(&part, j.grids(), inspect, func(t *launch.Touch, x tile.Lattice) {
		list := &uses[j.arrayOf[t.View]].needed
		if t.Write {
			list = &uses[j.arrayOf[t.View]].written
		}
		*list = union(*list, normal(j.placesOf(nil, j.arrays[j.arrayOf[t.View]], x)))
	})
	for view, a := range j.arrayOf {
		if a < 0 || described && j.arrays[a].grid != nil && mentions(j.Kernel.Reach, view) {
			continue
		}
		shape := &j.Kernel.Views[view]
		if shape.Written {
			uses[a].written = append(uses[a].written, j.arrays[a].extent)
		}
		if !shape.Written || j.Sizes.Views[view].Overwritten == 0 && shape.Accumulator == nil {
			uses[a].needed = append(uses[a].needed, j.arrays[a].extent)
		}
	}
	for i, u := range uses {
		uses[i] = use{slices.Clone(normal(u.needed)), slices.Clone(normal(u.written))}
	}
	return uses
}

func mentions(reach *launch.Reach, view int) bool {
	of := func(t launch.Touch) bool { return t.View == view }
	return slices.ContainsFunc(reach.Touches, of) || slices.ContainsFunc(reach.Headers, of)
}

// coarsened returns a lattice with its gaps filled in as far as need be: its first run, and the strides that are left.
func (j *job) coarsened(a *array, x tile.Lattice) (first span, strides []tile.Stride, runs float64) {
	runs = 1
	for _, s := range x.Strides {
		if s.Bytes < 0 {
			x.Start, s.Bytes = x.Start+(s.Count-1)*s.Bytes, -s.Bytes
		}
		if s.Bytes > 0 && s.Count > 1 {
			strides, runs = append(strides, s), runs*float64(s.Count)
		}
	}
	slices.SortFunc(strides, func(p, q tile.Stride) int { return cmp.Compare(p.Bytes, q.Bytes) })
	allowed := min(leastRuns+j.Work()/workPerRun, mostRuns)
	for len(strides) > 0 {
		s := strides[0]
		if s.Bytes-x.Width > max(smallGap, int64(a.shape.LeafSize()), x.Width/gapShare) && runs <= allowed {
			break
		}
		x.Width, runs, strides = x.Width+(s.Count-1)*s.Bytes, runs/float64(s.Count), strides[1:]
	}
	return span{x.Start, x.Start + x.Width}, strides, runs
}

// placesOf appends a lattice's places in an array to list.
func (j *job) placesOf(list []span, a *array, x tile.Lattice) []span {
	first, strides, runs := j.coarsened(a, x)
	list = slices.Grow(list, int(runs))
	var step func(at int64, strides []tile.Stride)
	step = func(at int64, strides []tile.Stride) {
		if last := len(strides) - 1; last < 0 {
			list = append(list, a.extent.within(first.moved(at)))
		} else {
			for i := range strides[last].Count {
				step(at+i*strides[last].Bytes, strides[:last])
			}
		}
	}
	step(0, strides)
	return list
}
