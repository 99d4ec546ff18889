package tile

import "github.com/sinter-go/sinter/internal/runtime/launch"

// A Grid numbers the bytes of a view as Σ Pitch·subscript. The subscript at Depth counts bytes, and each lies from Lo up to Hi.
// A Grid with less Depth than its view has hops ends in all that an element leads to.
type Grid struct {
	Depth         int
	Pitch, Lo, Hi [launch.MaxRank + 1]int64
}

// A Lattice is the Width bytes at Start, and at each sum of fewer than Count of each of its Strides from there.
// The first strides go with the axes of Box, whose first point is at Start.
type Lattice struct {
	Start, Width int64
	Strides      [2 * launch.MaxRank]Stride
	Box          launch.Box
}

// A Stride of 0 Bytes adds nothing.
type Stride struct{ Bytes, Count int64 }

// An Inspector returns the least and greatest of the integers that a touch reads at some places, if it can tell.
type Inspector func(touch *launch.Touch, signed bool, places []Lattice) (least, greatest int64, ok bool)

// Lattices visits bytes that include all that the points of l's box may use. Views without a grid are left out, and inspect may be nil.
// It reports false, having visited none, if l's kernel or box does not allow that.
func Lattices(l *launch.Launch, grids []*Grid, inspect Inspector, visit func(*launch.Touch, Lattice)) bool {
	box, ok := boxOf(l)
	reach := l.Kernel.Reach
	if !ok || reach == nil {
		return false
	}
	axes := map[int]int{}
	known := func(term int, earlier [][]piece) (f form, ok bool) {
		t := reach.Terms[term]
		if axis, promoted := axes[term]; promoted {
			f.coef[axis], ok = 1, true
		} else if (t.Op == 'v' || t.Op == 'V') && inspect != nil {
			var places []Lattice
			touch := &reach.Touches[t.X]
			eachLattice(touch, grids, earlier, func(_ *launch.Touch, x Lattice) { places = append(places, x) })
			f.lo, f.hi, ok = inspect(touch, t.Op == 'v', places)
		}
		return f, ok
	}
	values := evaluate(l, box, known)
	// An inner loop with fixed bounds takes a spare axis, so that a walk down a column is not taken for all that lies between its ends.
	for term, t := range reach.Terms {
		if axis := l.Kernel.Rank + len(axes); t.Op == 'j' && axis < launch.MaxRank && isConstant(values[t.X]) && isConstant(values[t.Y]) {
			if first, last := values[t.X][0].lo, values[t.Y][0].lo; first < last {
				axes[term], box.Lo[axis], box.Hi[axis] = axis, int(first), int(last+1)
			}
		}
	}
	if len(axes) > 0 {
		values = evaluate(l, box, known)
	}
	for _, touches := range [][]launch.Touch{reach.Touches, reach.Headers} {
		for i := range touches {
			eachLattice(&touches[i], grids, values, visit)
		}
	}
	return true
}

func isConstant(pieces []piece) bool {
	_, ok := pieces[0].constant()
	return ok && len(pieces) == 1
}

func eachLattice(touch *launch.Touch, grids []*Grid, values [][]piece, visit func(*launch.Touch, Lattice)) {
	g := grids[touch.View]
	where, ok := possibly(values[touch.When])
	if g == nil || !ok {
		return
	}
	var descend func(level int, x Lattice)
	descend = func(level int, x Lattice) {
		if level > g.Depth {
			for axis := range x.Box.Lo {
				x.Start += x.Strides[axis].Bytes * int64(x.Box.Lo[axis])
				x.Strides[axis].Count = int64(x.Box.Hi[axis] - x.Box.Lo[axis])
			}
			visit(touch, x)
			return
		}
		valid, subscripts := form{lo: g.Lo[level], hi: g.Hi[level] - 1}, values[touch.Subscripts[level]]
		if level == g.Depth {
			if valid.hi -= x.Width - 1; g.Depth < len(touch.Subscripts)-1 {
				subscripts = []piece{{x.Box, anything}}
			}
		}
		eachPair([]piece{{box: x.Box}}, subscripts, func(box launch.Box, _, f form) {
			if f.magnitude(&box)*float64(g.Pitch[level]) >= limit {
				f = valid
			} else if f.isFixed() {
				f.lo, f.hi = max(f.lo, valid.lo), min(f.hi, valid.hi)
			}
			if f.lo <= f.hi && valid.lo <= valid.hi {
				descend(level+1, x.along(box, f, level, g))
			}
		})
	}
	descend(0, Lattice{Width: int64(touch.Size), Box: where})
}

// along returns x in a part of its box, moved by the subscript at a level.
func (x Lattice) along(box launch.Box, f form, level int, g *Grid) Lattice {
	x.Box, x.Start = box, x.Start+f.lo*g.Pitch[level]
	for axis, coef := range f.coef {
		x.Strides[axis].Bytes += coef * g.Pitch[level]
	}
	if level == g.Depth {
		x.Width += f.hi - f.lo
	} else {
		x.Strides[launch.MaxRank+level] = Stride{g.Pitch[level], f.hi - f.lo + 1}
	}
	return x
}
