package program

import (
	"fmt"
	"slices"
	"strings"
)

// latticeBlock writes the body of a lattice program.
func (g *generator) latticeBlock() string {
	text := ""
	for range pick(g, 1, 1, 1, 2) {
		text += g.choose(option{4, g.timeSteps}, option{5, func() string {
			all := shuffled(g, g.lattices)
			return g.stage(all[0], all[1:], 4)
		}})
	}
	text += g.probe(pick(g, g.lattices...))
	return g.tooSmall() + text
}

// showing lets the variables that write declares show in the result.
func (g *generator) showing(write func() string) string {
	mark := len(g.places)
	text := write()
	if len(g.places) > mark {
		text += "sum = sum" + g.terms(g.places[mark:], intType) + "\n"
	}
	return text
}

// stage writes dst from the first of the sources, and perhaps from the others. The weight is that of nests that are no stencils.
func (g *generator) stage(dst lattice, sources []lattice, weight int) string {
	sources = sources[:1+g.IntN(len(sources))]
	if !dst.covers() || slices.ContainsFunc(sources, func(l lattice) bool { return !l.covers() }) {
		weight = 0
	}
	return g.showing(func() string {
		return g.choose(
			option{10, func() string { return g.stencilNest(dst, sources...) }},
			option{2, func() string { return g.stencilInHelper(dst, sources[0]) }},
			option{2 + 3*weight, func() string { return g.pipeline(dst, sources) }},
			option{1, func() string { return g.redBlack(dst, sources[1:]...) }},
			option{3 * weight, func() string { return g.product(dst, sources[0], sources[len(sources)-1]) }},
			option{2 * weight, func() string { return g.interpolate(dst, sources[0], sources[len(sources)-1]) }},
			option{weight, func() string { return g.symmetric(dst, sources[0]) }},
			option{2 * weight, func() string { return g.coefficients(dst, sources[0], sources[len(sources)-1]) }},
			option{3 * weight, func() string { return g.planes(dst, sources[0]) }},
			option{weight, func() string { return g.resample(dst, sources[0]) }},
			option{weight, func() string { return g.transpose(dst, sources[0]) }})
	})
}

func (g *generator) stencilInHelper(dst, src lattice) string {
	name, leave := g.name("stage")+Suffix, g.enter()
	g.scope = scope{index: "n", depth: g.depth}
	g.addConstant("n", intType)
	g.addVariable("sum", intType)
	body := g.showing(func() string { return g.stencilNest(lattice{"dst", dst.shape}, lattice{"src", src.shape}) })
	leave()
	g.declarations += fmt.Sprintf("\nfunc %s(dst %s, src %s, n, m, depth, off int) (sum int) {\n%sreturn sum\n}\n",
		name, g.typeOf(dst.shape), g.typeOf(src.shape), body)
	call := fmt.Sprintf("%s(%s, %s, n, m, depth, off)\n", name, dst.name, src.name)
	if strings.Contains(body, "sum") {
		return "sum += " + call
	}
	return call
}

// pipeline goes from the sources to dst through temporaries, which mostly die with it.
func (g *generator) pipeline(dst lattice, sources []lattice) string {
	made, text, madeFirst := "", "", g.oneIn(2)
	from := sources[:1+g.IntN(len(sources))]
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		t, declaration := g.makeLattice(g.someShape(from[0]))
		if madeFirst {
			made += declaration
		} else {
			text += declaration
		}
		if text += g.stencilNest(t, from...); g.oneIn(12) {
			text += g.between(t)
		}
		if g.oneIn(10) {
			g.lattices = append(g.lattices, t)
		}
		// The consumer may also read what the producer did.
		from = append([]lattice{t}, from[:pick(g, 0, 0, 1)]...)
	}
	if len(from) == 1 && g.oneIn(6) {
		// It ends where it began.
		dst = sources[0]
	}
	return made + text + g.stencilNest(dst, from...)
}

// between writes what may come between two stencils.
func (g *generator) between(l lattice) string {
	boundaries := func() (text string) {
		for _, axis := range shuffled(g, g.axes())[:1+g.IntN(g.rank)] {
			text += g.edges(l, axis)
		}
		return text
	}
	source := func() string {
		target, t := g.leaf(place{typ: l.elem, text: func() string { return g.somePoint(l) }})
		return g.expand(map[bool]string{true: "$A += $x\n", false: "$A = $x\n"}[t.isNumber()], t, g.IntN(2), "A", target)
	}
	return g.choose(option{4, boundaries}, option{2, source}, option{2, func() string { return g.probe(l) }})
}

func (g *generator) somePoint(l lattice) string {
	return g.element(l, func(axis int) string {
		g.require(l.shape, axis, 1)
		return g.fill(pick(g, "$L/2", "$L/2", "$L/3", "0", "$L-1", "wrap($I, $L)"), "L", l.extent(axis))
	})
}

func (g *generator) probe(l lattice) string {
	if g.oneIn(5) {
		return "sum ^= digest(" + l.name + ")\n"
	}
	return "sum = 3*sum + " + g.scalarOf(g.somePoint(l), l.elem, intType) + "\n"
}

// timeSteps writes a time loop over two or three buffers of one shape.
func (g *generator) timeSteps() string {
	all := shuffled(g, g.lattices)
	buffers, text := []lattice{all[0]}, ""
	for count := pick(g, 2, 2, 2, 3); len(buffers) < count; {
		at := slices.IndexFunc(all, func(l lattice) bool { return l.shape == all[0].shape && !slices.Contains(buffers, l) })
		if at >= 0 && !g.oneIn(5) {
			buffers = append(buffers, all[at])
			continue
		}
		t, declaration := g.makeLattice(all[0].shape)
		buffers, text = append(buffers, t), text+declaration
	}
	others := those(all, func(l lattice) bool { return !slices.Contains(buffers, l) })
	if g.oneIn(4) {
		state := g.name("state")
		text += define(state, fmt.Sprintf("%sbuffers[%s]{now: %s, next: %s}", pick(g, "", "&"), g.typeOf(all[0].shape), buffers[0].name, buffers[1].name))
		// The names that the struct took must not come back after a rotation, or two lattices would be one.
		g.lattices = those(g.lattices, func(l lattice) bool { return l != buffers[0] && l != buffers[1] })
		buffers[0].name, buffers[1].name = state+".now", state+".next"
		g.lattices = append(g.lattices, buffers[:2]...)
	}
	leave, step := g.enter(), g.name("step")
	text += g.fill(pick(g, "for $S := range $N {\n_ = $S\n", "for $S := 0; $S < $N; $S++ {\n"), "S", step, "N", pick(g, "2", "3", "5", "8", "n%7"))
	g.addConstant(step, intType)
	g.index = step
	text += g.timeStep(buffers, others) + "}\n"
	leave()
	if g.oneIn(2) {
		text += "sum ^= digest(" + buffers[0].name + ")\n"
	}
	return text
}

func (g *generator) timeStep(buffers, others []lattice) string {
	now, next := buffers[0], buffers[1]
	sources := slices.Concat(buffers[:1], buffers[2:], others)
	occasionally := func(l lattice) string {
		if !g.oneIn(4) {
			return ""
		} else if g.oneIn(4) {
			return "if " + g.index + "%3 == 1 {\n" + g.between(l) + "}\n"
		}
		return g.between(l)
	}
	text := occasionally(now)
	if g.oneIn(8) {
		return text + g.redBlack(now, sources[1:]...) + occasionally(now)
	}
	text += g.stage(next, sources, g.IntN(4)/3) + occasionally(next)
	switch choice := g.IntN(8); {
	case choice < 2:
		// Each buffer is computed from the other, as an electric and a magnetic field are.
		return text + g.stage(now, append([]lattice{next}, others...), 0) + occasionally(now)
	case choice == 2 && len(others) > 0:
		text += g.stage(others[0], []lattice{next, now}, 0)
	case choice == 3 && now.flat:
		return text + "copy(" + now.name + ", " + next.name + ")\n"
	}
	if len(buffers) == 3 {
		return text + g.fill("$C, $A, $B = $A, $B, $C\n", "A", now.name, "B", next.name, "C", buffers[2].name) + occasionally(now)
	}
	return text + g.fill(pick(g, "$A, $B = $B, $A\n", "$A, $B = $B, $A\n", "exchange(&$A, &$B)\n"), "A", now.name, "B", next.name) + occasionally(now)
}
