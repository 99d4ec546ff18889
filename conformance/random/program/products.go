package program

import "fmt"

// The nests here take lattices that cover the extents.

func overExtent(axis int, parallel bool) string {
	return loopOver(indices[axis], 0, extents[axis], parallel)
}

// twoAxes returns different ones, unless there is only one.
func (g *generator) twoAxes() (int, int) {
	first := g.IntN(max(g.rank-1, 1))
	return first, pick(g, min(first+1, g.rank-1), g.rank-1)
}

// product sums along the rows of a and the columns of b. With one axis, it is a sum over all pairs.
func (g *generator) product(dst, a, b lattice) string {
	defer g.enter()()
	order, inner, size := g.someOrder(), g.name("s"), g.name("size")
	rows, columns := g.twoAxes()
	text := define(size, fmt.Sprintf("min(%s, %s)", extents[rows], extents[columns])) + g.startNest(order, nil)
	left, right := indices, indices
	if right[rows] = inner; g.rank > 1 {
		left[columns] = inner
	}
	if g.oneIn(5) && g.rank > 1 {
		// The second factor is transposed, which needs its columns to be no more than its rows.
		right[rows], right[columns] = "min("+indices[columns]+", "+extents[rows]+"-1)", inner
	}
	term := func(t *typ) string {
		return g.expand(pick(g, "$T($A * $B)", "$T($A * $B)", "$T($A * $B)", "$T(($A - $B) * ($B + $y))"), t, 0,
			"A", g.scalarOf(g.point(a, left), a.elem, t), "B", g.scalarOf(g.point(b, right), b.elem, t))
	}
	head := "for " + inner + " := range " + pick(g, size, size, size, size+"/2", "min("+size+", "+indices[order[0]]+"+1)") + " {\n"
	target, t := g.leaf(place{typ: dst.elem, text: func() string { return g.point(dst, indices) }})
	if choice := g.IntN(5); choice < 3 && t.isNumber() {
		// The sum's loop goes innermost, or before the innermost of the others.
		last, body := len(order)-1, target+" += "+term(t)+"\n"
		if choice == 0 || last == 0 {
			return text + g.nest(order, head+body+"}\n"+g.update(), overExtent)
		}
		return text + g.nest(order[:last], head+overExtent(order[last], !g.oneIn(3))+body+"}\n}\n", overExtent)
	}
	return text + g.nest(order, g.storeSums(g.point(dst, indices), dst.elem, func(s sum) (string, string) {
		total := g.name("acc")
		return "var " + total + " " + s.wide.name + "\n" + head + total + " += " + term(s.wide) + "\n}\n", total
	})+g.update(), overExtent)
}

// transpose swaps two axes within the square that both have.
func (g *generator) transpose(dst, src lattice) string {
	if g.rank == 1 {
		return ""
	}
	defer g.enter()()
	order, size := g.someOrder(), g.name("size")
	first, second := g.twoAxes()
	text := define(size, fmt.Sprintf("min(%s, %s)", extents[first], extents[second])) + g.startNest(order, nil)
	swapped := indices
	swapped[first], swapped[second] = indices[second], indices[first]
	body := g.point(dst, indices) + " = " + g.point(src, swapped) + "\n"
	if dst.elem != src.elem || g.oneIn(2) {
		body = g.storeSums(g.point(dst, indices), dst.elem, func(s sum) (string, string) {
			return "", g.added([]string{g.weighted(s, g.point(src, swapped), src.elem), g.weighted(s, g.point(src, indices), src.elem)})
		})
	}
	return text + g.nest(order, body+g.update(), func(axis int, parallel bool) string {
		if axis == first || axis == second {
			return loopOver(indices[axis], 0, size, parallel)
		}
		return overExtent(axis, parallel)
	})
}

// resample reads or writes every few elements along the last axis, or along all.
func (g *generator) resample(dst, src lattice) string {
	defer g.enter()()
	order, stride, first := g.someOrder(), pick(g, 2, 2, 3, 4), pick(g, 0, g.rank-1, g.rank-1)
	text := g.startNest(order, nil)
	coarse := func(l lattice) string { return g.point(l, indices) }
	fine := func(l lattice, phase int) string {
		at := indices
		for axis := first; axis < g.rank; axis++ {
			at[axis] = plus(fmt.Sprint(stride, "*", indices[axis]), phase)
		}
		return g.point(l, at)
	}
	// Each side is fine or coarse, and a fine one may leave gaps.
	phases := func(l lattice, isFine bool) (elements []string) {
		if !isFine {
			return []string{coarse(l)}
		}
		for phase := range stride {
			if elements == nil && phase == stride-1 || !g.oneIn(4) {
				elements = append(elements, fine(l, phase))
			}
		}
		return elements
	}
	sides, body := 1+g.IntN(3), ""
	for _, target := range phases(dst, sides&1 != 0) {
		body += g.sumOf(target, dst.elem, src.elem, phases(src, sides&2 != 0))
	}
	return text + g.nest(order, body+g.update(), func(axis int, parallel bool) string {
		if axis >= first {
			return loopOver(indices[axis], 0, fmt.Sprint(extents[axis], "/", stride), parallel)
		}
		return overExtent(axis, parallel)
	})
}
