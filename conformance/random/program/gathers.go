package program

import "fmt"

// The nests here take lattices that cover the extents, and read them at places that take some working out.

// sumOf stores in target a weighted sum of elements of one type.
func (g *generator) sumOf(target string, to, from *typ, elements []string) string {
	return g.storeSums(target, to, func(s sum) (string, string) {
		var terms []string
		for _, element := range elements {
			terms = append(terms, g.weighted(s, element, from))
		}
		return "", g.added(terms)
	})
}

// interpolate reads around a position that it finds in floats, from the data.
func (g *generator) interpolate(dst, src, drift lattice) string {
	defer g.enter()()
	order, by := g.someOrder(), g.name("by")
	text := g.startNest(order, nil)
	body := define(by, "float64("+g.scalarOf(g.point(drift, indices), drift.elem, int16Type)+")")
	var cells [2][maxRank]string
	for _, axis := range g.axes() {
		if cells[0][axis], cells[1][axis] = indices[axis], indices[axis]; axis < g.rank-1 && g.oneIn(3) {
			continue
		}
		g.require(src.shape, axis, 2+2*src.margin[axis])
		x, cell := g.name("pos"), g.name("cell")
		// The largest positions do not fit in 32 bits.
		body += define(x, g.fill("float64($I) - $S*$D*(1+0.25*$D)/(2+$D*$D*0.125)", "I", indices[axis], "D", by, "S", pick(g, "0.7", "0.7", "19.0", "3e9")))
		form := pick(g,
			[2]string{"min(int(min(max($X, 0), float64($L-1))), $L-2)", "$C+1"},
			[2]string{"min(max(int(math.Floor($X)), 0), $L-2)", "$C+1"},
			[2]string{"min(int($X-float64($L)*math.Floor($X/float64($L))), $L-1)", "($C+1)%$L"},
			[2]string{"(int($X)%$L+$L)%$L", "max($C-1, 0)"},
			[2]string{"int($X)&($L-1)", "($C+1)&($L-1)"})
		body += define(cell, g.fill(form[0], "X", x, "L", extents[axis]))
		cells[0][axis], cells[1][axis] = cell, g.fill(form[1], "C", cell, "L", extents[axis])
		if g.oneIn(2) {
			g.addConstant(g.fill("($X-float64($C))", "X", x, "C", cell), float64Type)
		}
	}
	elements := []string{g.point(src, cells[0]), g.point(src, cells[1])}
	for range g.IntN(3) {
		var corner [maxRank]string
		for _, axis := range g.axes() {
			corner[axis] = cells[g.IntN(2)][axis]
		}
		elements = append(elements, g.point(src, corner))
	}
	return text + g.nest(order, body+g.sumOf(g.point(dst, indices), dst.elem, src.elem, elements)+g.update(), overExtent)
}

// symmetric reads what an iteration shares with its mirror image along one axis.
func (g *generator) symmetric(dst, src lattice) string {
	defer g.enter()()
	order, axis, folded := g.axes(), g.IntN(max(g.rank-1, 1)), g.name("folded")
	text := g.startNest(order, nil)
	body := g.fill(pick(g,
		"$F := min($I, $L-1-$I)\n", "$F := max($L-1-$I, $I)\n", "$F := min($I, $L-$I)\n", "$F := $L-1-$I\n",
		"$F := $I\nif $I > $L/2 {\n$F = $L-$I\n}\n", "$F := $I\nif 2*$I >= $L {\n$F = $L-1-$I\n}\n", "$F := $I\nif $I >= $L/2 {\n$F = $L-1-$I\n}\n",
	), "F", folded, "I", indices[axis], "L", extents[axis])
	at := indices
	at[axis] = folded
	elements := []string{g.point(src, at), g.point(src, indices)}[:1+g.IntN(2)]
	if last := g.rank - 1; axis != last && g.oneIn(2) {
		at[last] = "max(" + indices[last] + "-1, 0)"
		elements = append(elements, g.point(src, at))
	}
	if dst.elem == src.elem && g.oneIn(3) {
		elements = append(elements, g.point(dst, indices))
	}
	return text + g.nest(order, body+g.sumOf(g.point(dst, indices), dst.elem, src.elem, elements)+g.update(), overExtent)
}

// planes gives each plane of a volume to a team, which fills an array of its own and then reads near rows of it.
func (g *generator) planes(dst, src lattice) string {
	if g.rank < maxRank {
		return ""
	}
	defer g.enter()()
	own, elem, before, after := g.name("own"), pick(g, src.elem, src.elem, pointType), g.IntN(3), g.IntN(3)
	over := func(first, spare int, columns, body string) string {
		return loopOver("j", first, plus("m", -spare), true) + parallelFor("k", columns) + body + "}\n}\n"
	}
	g.startLoop("i", nil, 0)
	g.depth = 0
	fill := over(pick(g, 0, 0, 1), pick(g, 0, 0, 0, 1), pick(g, "N(depth)", "N(depth)", "Range(1, depth)", "N(min(j, depth))"),
		g.sumOf(own+"[j][k]", elem, src.elem, []string{g.point(src, indices)}))
	var elements []string
	for _, row := range []int{-before, after, g.IntN(before+after+1) - before} {
		elements = append(elements, fmt.Sprintf("%s[%s][%s]", own, plus("j", row), pick(g, "k", "k", "(k+1)%depth", "max(k-1, 0)")))
	}
	return overExtent(0, true) + define(own, "sinter.Make2["+elem.name+"](m, depth)") + fill +
		over(before, after+g.IntN(2), "N(depth)", g.sumOf(g.point(dst, indices), dst.elem, elem, elements)) + "}\n"
}

// coefficients weighs a point by factors that are the same all along one outer axis.
func (g *generator) coefficients(dst, src, medium lattice) string {
	if g.rank < 2 {
		return ""
	}
	defer g.enter()()
	order, axis, last := g.axes(), g.IntN(g.rank-1), g.rank-1
	text, body, at := g.startNest(order, nil), "", indices
	at[axis] = pick(g, "0", "0", extents[axis]+"-1", "off")
	var factors []string
	for range 1 + g.IntN(3) {
		name, t := g.name("factor"), pick(g, float64Type, float64Type, float32Type)
		here := g.scalarOf(g.point(medium, at), medium.elem, t)
		at[last] = pick(g, indices[last], indices[last], "max("+indices[last]+"-1, 0)")
		body += define(name, g.fill(pick(g, "($A+$B)/(2+$T($A*$A))", "$T(math.Sqrt(float64(1+$T($A*$A))))-$T(0.5*$B)", "$T($I)/(1+$T($B*$B))", "$A+$B"),
			"A", here, "B", g.scalarOf(g.point(medium, at), medium.elem, t), "T", t.name, "I", indices[last]))
		g.addConstant(name, t)
		factors = append(factors, g.fill("float64(float64($F)*$X)", "F", name, "X", g.scalarOf(g.point(src, indices), src.elem, float64Type)))
	}
	return text + g.nest(order, body+g.sumOf(g.point(dst, indices), dst.elem, float64Type, factors)+g.update(), overExtent)
}
