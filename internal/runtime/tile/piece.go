// Package tile works out how to cut launches so that their data stays in the cache: one launch into
// blocks, and a sequence of them into skewed tiles. It also finds the bytes that a part of a launch may use.
// It only does geometry, on each kernel's [launch.Reach].
package tile

import (
	"math"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A form is any number from coef·point + lo to coef·point + hi.
type form struct {
	coef   [launch.MaxRank]int64
	lo, hi int64
}

// limit bounds the numbers that are followed. Beyond it an int may have wrapped, or a product here might.
const limit = min(math.MaxInt, 1<<46)

var anything = form{lo: -limit, hi: limit}

func exactly(n int64) form { return form{lo: n, hi: n} }

func (f form) isFixed() bool { return f.coef == [launch.MaxRank]int64{} }

func (f form) constant() (int64, bool) { return f.lo, f.isFixed() && f.lo == f.hi }

func (f form) plus(g form) form {
	for axis := range f.coef {
		f.coef[axis] += g.coef[axis]
	}
	f.lo, f.hi = f.lo+g.lo, f.hi+g.hi
	return f
}

func (f form) times(k int64) form {
	for axis := range f.coef {
		f.coef[axis] *= k
	}
	f.lo, f.hi = min(f.lo*k, f.hi*k), max(f.lo*k, f.hi*k)
	return f
}

// without returns f with one index let go anywhere in box.
func (f form) without(axis int, box *launch.Box) form {
	first, last := f.coef[axis]*int64(box.Lo[axis]), f.coef[axis]*int64(box.Hi[axis]-1)
	f.coef[axis], f.lo, f.hi = 0, f.lo+min(first, last), f.hi+max(first, last)
	return f
}

// over returns the range of f in box.
func (f form) over(box *launch.Box) form {
	for axis, coef := range f.coef {
		if coef != 0 {
			f = f.without(axis, box)
		}
	}
	return f
}

// magnitude bounds every part of f in box.
func (f form) magnitude(box *launch.Box) float64 {
	total := max(math.Abs(float64(f.lo)), math.Abs(float64(f.hi)))
	for axis, coef := range f.coef {
		total += math.Abs(float64(coef)) * max(math.Abs(float64(box.Lo[axis])), math.Abs(float64(box.Hi[axis])), 1)
	}
	return total
}

// A piece is what a term may be in a part of a launch's box. The pieces of a term cover the box.
type piece struct {
	box launch.Box
	form
}

// alike returns f and g with equal coefficients.
func alike(f, g form, box *launch.Box) (form, form) {
	for axis := range f.coef {
		if f.coef[axis] != g.coef[axis] {
			f, g = f.without(axis, box), g.without(axis, box)
		}
	}
	return f, g
}

func either(f, g form, box *launch.Box) form {
	f, g = alike(f, g, box)
	f.lo, f.hi = min(f.lo, g.lo), max(f.hi, g.hi)
	return f
}

// A verdict says whether something holds in a box.
type verdict int8

const (
	never verdict = iota
	always
	sometimes
)

// whereNegative cuts box by the sign of f, as far as one cut can.
func whereNegative(f form, box launch.Box, visit func(launch.Box, verdict)) {
	switch all := f.over(&box); {
	case all.hi < 0:
		visit(box, always)
		return
	case all.lo >= 0:
		visit(box, never)
		return
	}
	for axis, coef := range f.coef {
		rest := f
		if rest.coef[axis] = 0; coef == 0 || !rest.isFixed() || f.lo != f.hi {
			continue
		}
		below, above := solve(coef, f.lo, f.lo, span{-math.MaxInt64 / 2, 0}), box
		first, second, cut := always, never, below.hi
		if coef < 0 {
			first, second, cut = never, always, below.lo
		}
		box.Hi[axis], above.Lo[axis] = int(cut), int(cut)
		visit(box, first)
		visit(above, second)
		return
	}
	visit(box, sometimes)
}

// A span is the numbers from lo up to hi.
type span struct{ lo, hi int64 }

// far lies beyond every address and index, and leaves room to add one.
const far = math.MaxInt64 / 4

var everywhere = span{-far, far}

func (s span) meets(t span) bool { return s.lo < t.hi && t.lo < s.hi }

func (s span) within(t span) span { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }

func (s span) hull(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

func (s span) isEmpty() bool { return s.hi <= s.lo }

// solve returns the i for which some number from coef·i + lo to coef·i + hi is in target.
func solve(coef, lo, hi int64, target span) span {
	switch {
	case coef > 0:
		return span{-floorDiv(hi-target.lo, coef), floorDiv(target.hi-1-lo, coef) + 1}
	case coef < 0:
		mirrored := solve(-coef, lo, hi, target)
		return span{1 - mirrored.hi, 1 - mirrored.lo}
	case target.meets(span{lo, hi + 1}):
		return everywhere
	}
	return span{}
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// common returns the part that two boxes share, and whether there is one. Axes that a launch lacks run from 0 to 1.
func common(a, b *launch.Box) (launch.Box, bool) {
	var both launch.Box
	for axis := range both.Lo {
		if both.Lo[axis], both.Hi[axis] = max(a.Lo[axis], b.Lo[axis]), min(a.Hi[axis], b.Hi[axis]); both.Hi[axis] <= both.Lo[axis] {
			return both, false
		}
	}
	return both, true
}

func points(box *launch.Box) float64 { return box.Points(launch.MaxRank) }
