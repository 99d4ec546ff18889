package tile

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file chooses the blocks for one launch, by estimating the bytes that each shape brings into the caches.

// A Shape is the extent of a block along each axis.
type Shape = [launch.MaxRank]int

// A stream is the accesses that move through one array in step, as the points of a stencil do.
type stream struct {
	array *array
	coef  [launch.MaxRank]int64
	// width is the bytes of one access, and offsets are where each lies, in steps along the axes.
	width   int64
	anchor  int64
	offsets []Shape
	// axes are those that move it, the shortest step first.
	axes []int
}

// A blocker has the axes in the order of the kernel's loops.
type blocker struct {
	streams         []*stream
	whole, together Shape
	rank            int
	caches          Caches
}

// inLoopOrder puts the axes in the order in which k nests them, or with undo back again.
func inLoopOrder[T int | int64](k *launch.Kernel, axes [launch.MaxRank]T, undo bool) [launch.MaxRank]T {
	moved := axes
	for place, axis := range k.Order {
		if axis > 0 && undo {
			moved[axis-1] = axes[place]
		} else if axis > 0 {
			moved[place] = axes[axis-1]
		}
	}
	return moved
}

// Blocks returns a shape that cuts l into about count blocks or more. It returns false if rows taken in order would do as well.
func Blocks(l *launch.Launch, count int, caches Caches) (Shape, bool) {
	k := l.Kernel
	box, ok := boxOf(l)
	if !ok {
		return Shape{}, false
	}
	b := blocker{together: inLoopOrder(k, k.Together, false), rank: k.Rank, caches: caches}
	for axis := range b.whole {
		b.whole[axis] = int(box.Extent(axis))
	}
	b.whole = inLoopOrder(k, b.whole, false)
	shape := b.whole
	if k.Blocked && float64(l.Bytes) > caches.Own {
		shape = b.forCaches(l, box)
	}
	if shape == b.whole {
		b.streams, ok = nil, k.Together != Shape{}
	}
	return inLoopOrder(k, b.atLeast(count, shape), true), ok
}

func (b *blocker) forCaches(l *launch.Launch, box launch.Box) Shape {
	var arrays []*array
	behind := arraysOf(l, &arrays)
	for _, a := range arrays {
		if a.Base == nil {
			return b.whole
		}
		a.guessLayout()
	}
	for _, a := range accessesOf(l, box, behind) {
		// The edges of a wrapped index hardly count.
		if points(&a.box) > points(&box)/8 {
			a.coef = inLoopOrder(l.Kernel, a.coef, false)
			b.add(&a)
		}
	}
	shape := b.whole
	for range 2 {
		for axis := 1; axis < b.rank; axis++ {
			shape = b.bestAlong(axis, shape)
		}
	}
	if b.cost(shape) > 0.85*b.cost(b.whole) {
		return b.whole
	}
	return shape
}

func (b *blocker) add(a *access) {
	at := slices.IndexFunc(b.streams, func(s *stream) bool { return s.array == a.array && s.coef == a.coef })
	if at < 0 {
		s := &stream{array: a.array, coef: a.coef, anchor: a.lo}
		for axis, coef := range a.coef {
			if coef != 0 {
				s.axes = append(s.axes, axis)
			}
		}
		slices.SortFunc(s.axes, func(p, q int) int { return cmp.Compare(a.stride(p), a.stride(q)) })
		at, b.streams = len(b.streams), append(b.streams, s)
	}
	s, offset := b.streams[at], Shape{}
	rest := a.lo - s.anchor
	for _, axis := range slices.Backward(s.axes) {
		steps := floorDiv(2*rest+a.stride(axis), 2*a.stride(axis))
		offset[axis], rest = int(steps), rest-steps*a.stride(axis)
	}
	if s.width = max(s.width, a.hi-a.lo+1); !slices.Contains(s.offsets, offset) {
		s.offsets = append(s.offsets, offset)
	}
}

func (b *blocker) bestAlong(axis int, shape Shape) Shape {
	best := shape
	for parts := 1; parts <= b.whole[axis]; parts += (parts + 1) / 2 {
		if shape[axis] = b.part(axis, parts); b.cost(shape) < 0.97*b.cost(best) {
			best = shape
		}
	}
	return best
}

// part returns the extent that cuts an axis into about so many parts, in whole vectors.
func (b *blocker) part(axis, parts int) int {
	unit := 1
	if n := b.whole[axis] / parts; axis == b.rank-1 && !b.hasWidePoints() || n >= 32 {
		unit = 16
	} else if n >= 8 {
		unit = 4
	}
	if b.together[axis] > 0 && unit%b.together[axis] != 0 {
		unit = b.together[axis]
	}
	return min(b.whole[axis], ((b.whole[axis]-1)/(parts*unit)+1)*unit)
}

// hasWidePoints reports whether each point goes through rows of its own, so that the lanes lie along no axis.
func (b *blocker) hasWidePoints() bool {
	const longRow = 1024
	return slices.ContainsFunc(b.streams, func(s *stream) bool { return s.width >= longRow && s.coef[b.rank-1] >= s.width/2 })
}

// atLeast halves whichever axis costs least, or the outermost, until there are enough blocks.
func (b *blocker) atLeast(count int, shape Shape) Shape {
	for {
		blocks, best, least := 1, shape, math.Inf(1)
		for axis := range b.rank {
			parts, smaller := (b.whole[axis]-1)/shape[axis]+1, shape
			blocks, smaller[axis] = blocks*parts, b.part(axis, 2*parts)
			if cost := b.cost(smaller); smaller[axis] < shape[axis] && cost < least {
				best, least = smaller, cost
			}
		}
		if blocks >= count || best == shape {
			return shape
		}
		shape = best
	}
}

// cost weighs the bytes for each point that miss the thread's own cache, and those that miss the shared one too.
func (b *blocker) cost(shape Shape) float64 {
	const memoryCost = 3
	return b.traffic(shape, b.caches.Own/2) + memoryCost*b.traffic(shape, b.caches.Shared)
}

// traffic finds the outermost axis along which the data of one step is still there for the next.
func (b *blocker) traffic(shape Shape, cache float64) float64 {
	for axis := 0; ; axis++ {
		step := shape
		if step[axis] = 1; axis == b.rank-1 || b.bytes(step, axis) <= cache {
			n := 1.0
			for _, extent := range shape {
				n *= float64(extent)
			}
			return b.bytes(shape, axis) / n
		}
		shape = step
	}
}

// bytes estimates what a block touches. Neighbours along the axes before first share nothing.
func (b *blocker) bytes(shape Shape, first int) (total float64) {
	// A run of bytes costs this many more, for its partial lines and for the prefetchers to find it.
	const startUp = 256
	for _, s := range b.streams {
		for i, offset := range s.offsets {
			together := func(other Shape) bool { return slices.Equal(other[:first], offset[:first]) }
			if slices.ContainsFunc(s.offsets[:i], together) {
				continue
			}
			run, runs, halo := float64(s.width), 1.0, 1.0
			for _, axis := range s.axes {
				lo, hi := offset[axis], offset[axis]
				for _, other := range s.offsets {
					if together(other) {
						lo, hi = min(lo, other[axis]), max(hi, other[axis])
					}
				}
				n := float64(shape[axis])
				halo += float64(min(hi-lo, len(s.offsets)*shape[axis])) / n
				if stride := math.Abs(float64(s.coef[axis])); stride <= run+startUp {
					run += (n - 1) * stride
				} else {
					runs *= n
				}
			}
			total += runs * (run + startUp) * halo
		}
	}
	return total
}
