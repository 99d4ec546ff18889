package spread

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// A cut says which member takes which points of a box.
type cut struct {
	kind cutKind
	// member is the one that takes them all, for onOne.
	member int
	// Blocks lie between the bounds on one or two axes. Members are numbered along the last of those first.
	axes []axisCut
}

type cutKind uint8

const (
	intoBlocks cutKind = iota
	onOne
	onEach
)

type axisCut struct {
	axis   int
	bounds []int
}

func (c cut) key() string {
	key := binary.AppendVarint([]byte{byte(c.kind)}, int64(c.member))
	for _, along := range c.axes {
		for _, n := range append([]int{along.axis, len(along.bounds)}, along.bounds...) {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return string(key)
}

// parts leaves out the members that get no points.
func (c cut) parts(box launch.Box, members int) []part {
	parts := []part{{member: c.member, box: box}}
	for m := 1; c.kind == onEach && m < members; m++ {
		parts = append(parts, part{member: m, box: box})
	}
	for _, along := range c.axes {
		var finer []part
		count := len(along.bounds) - 1
		for _, p := range parts {
			for k := range count {
				block := part{member: p.member*count + k, box: p.box}
				if block.box.Lo[along.axis], block.box.Hi[along.axis] = along.bounds[k], along.bounds[k+1]; along.bounds[k] < along.bounds[k+1] {
					finer = append(finer, block)
				}
			}
		}
		parts = finer
	}
	return parts
}

// evenly cuts an axis in proportion to speeds.
func evenly(box *launch.Box, axis int, speeds []float64) axisCut {
	total, sum, extent := 0.0, 0.0, float64(box.Extent(axis))
	for _, speed := range speeds {
		total += speed
	}
	bounds := []int{box.Lo[axis]}
	for _, speed := range speeds[:len(speeds)-1] {
		sum += speed
		bounds = append(bounds, box.Lo[axis]+int(min(uint(math.Ceil(extent*sum/total)), box.Extent(axis))))
	}
	return axisCut{axis, append(bounds, box.Hi[axis])}
}

// fixedCut depends on the launch alone, so that a sum has the same bits wherever its arrays lie.
func (g *Group) fixedCut(j *job) cut {
	widest := 0
	for axis := 1; axis < j.Kernel.Rank && j.Box.Extent(widest) < uint(g.Size()); axis++ {
		if j.Box.Extent(axis) > j.Box.Extent(widest) && (!j.Kernel.KeepsOrder || j.Box.Extent(widest) == 1) {
			widest = axis
		}
	}
	if j.Box.Extent(widest) == 1 {
		return cut{kind: onOne}
	}
	return cut{axes: []axisCut{evenly(&j.Box, widest, g.speeds)}}
}

// cutsOf lists the ways to cut the job's box into blocks, the plainest first.
func (g *Group) cutsOf(j *job) (cuts []cut) {
	var axes []int
	for axis := range j.Kernel.Rank {
		if j.Box.Extent(axis) > 1 && g.Size() > 1 && (len(axes) == 0 || !j.Kernel.KeepsOrder) {
			axes, cuts = append(axes, axis), append(cuts, cut{axes: []axisCut{evenly(&j.Box, axis, g.speeds)}})
		}
	}
	if slices.Min(g.speeds) != slices.Max(g.speeds) {
		return cuts
	}
	for i, first := range axes {
		for _, second := range axes[i+1:] {
			if rows := squarest(g.Size(), float64(j.Box.Extent(first))/float64(j.Box.Extent(second))); rows > 0 {
				cuts = append(cuts, cut{axes: []axisCut{evenly(&j.Box, first, g.speeds[:rows]), evenly(&j.Box, second, g.speeds[:g.Size()/rows])}})
			}
		}
	}
	return cuts
}

// squarest returns into how many rows the members go to give a rectangle the squarest blocks, or 0 if they make no grid.
func squarest(members int, aspect float64) (rows int) {
	border := func(rows int) float64 { return float64(rows) + aspect*float64(members/rows) }
	for n := 2; n < members; n++ {
		if members%n == 0 && (rows == 0 || border(n) <= border(rows)) {
			rows = n
		}
	}
	return rows
}

// An anchor is an access that moves through an array with the axes.
type anchor struct {
	*array
	tile.Lattice
	writes bool
}

const maxAnchors = 12

// anchorsOf lists the job's writes first.
func anchorsOf(j *job) (anchors []anchor) {
	var writes []anchor
	tile.Lattices(&j.Launch, j.grids(), nil, func(t *launch.Touch, x tile.Lattice) {
		if a := j.arrays[j.arrayOf[t.View]]; x.Box.Points(j.Kernel.Rank) > j.Points()/2 && !a.holdsPointers() {
			if t.Write {
				writes = append(writes, anchor{a, x, true})
			} else {
				anchors = append(anchors, anchor{a, x, false})
			}
		}
	})
	anchors = append(writes, anchors...)
	return anchors[:min(len(anchors), maxAnchors)]
}

// homeAt returns the member that is home to what a point uses, or -1.
func (a *anchor) homeAt(d *directory, point [launch.MaxRank]int) (home int) {
	place := a.Start + a.Width/2
	for axis, index := range point {
		place += a.Strides[axis].Bytes * int64(min(max(index, a.Box.Lo[axis]), a.Box.Hi[axis]-1)-a.Box.Lo[axis])
	}
	home = -1
	a.inOrder(spans{{place, place + 1}}, func(s segment) {
		if r := d.at(s.lo); r.holders != "" {
			home = int(r.home)
		}
	})
	return home
}

// aligned moves each bound of c a little way, to where the arrays already change hands. Loops whose ranges differ by a border then agree.
func (c cut) aligned(d *directory, j *job, anchors []anchor) cut {
	c.axes = slices.Clone(c.axes)
	middle := j.Box.Lo
	for axis := range j.Kernel.Rank {
		middle[axis] += int(j.Box.Extent(axis) / 2)
	}
	for _, along := range c.axes {
		middle[along.axis] = along.bounds[0] + (along.bounds[1]-along.bounds[0])/2
	}
	step := 1
	for i, along := range slices.Backward(c.axes) {
		bounds, count := slices.Clone(along.bounds), len(along.bounds)-1
		for k := 1; k < count; k++ {
			shorter := min(along.bounds[k]-along.bounds[k-1], along.bounds[k+1]-along.bounds[k])
			slack := min(max(shorter/16, 4), shorter/3)
			bounds[k] = changeOfHands(anchors, along.axis, bounds[k]-slack, bounds[k]+slack, bounds[k], func(a *anchor, index int) int {
				point := middle
				point[along.axis] = index
				if home := a.homeAt(d, point); home >= 0 {
					return home/step%count - k
				}
				return count
			})
		}
		c.axes[i].bounds, step = bounds, step*count
	}
	return c
}

// changeOfHands returns the index from lo to hi at which side turns from -1 to 0: for the writes, or else for the middle one of the reads.
func changeOfHands(anchors []anchor, axis, lo, hi, otherwise int, side func(*anchor, int) int) int {
	var found []int
	for i := range anchors {
		a := &anchors[i]
		if len(found) > 0 && anchors[i-1].writes && !a.writes {
			break
		} else if a.Strides[axis].Bytes == 0 || side(a, lo-1) != -1 || side(a, hi) != 0 {
			continue
		}
		from, to := lo, hi
		for from < to {
			if between := from + (to-from)/2; side(a, between) == 0 {
				to = between
			} else {
				from = between + 1
			}
		}
		found = append(found, from)
	}
	if slices.Sort(found); len(found) == 0 {
		return otherwise
	}
	return found[len(found)/2]
}
