package program

import "fmt"

// maxWidth is more than any row has, and more than two warps.
const maxWidth = 70

func (g *generator) teamBody() string {
	width := g.fill(pick(g, "5", "33", fmt.Sprint(maxWidth), "1+n%41", "1+i%37", "1+wrap($i, 50)"))
	if len(g.grids) == 0 || g.oneIn(2) {
		return g.team(width)
	}
	// The launch gets a second axis.
	grid := g.grids[0]
	text := g.startLoop("j", nil, 0) + parallelFor("j", "N(min(3, m))")
	g.addPlace(grid.elem, grid.name+"[i][j]", grid.name, true)
	return text + g.team(width) + "}\n"
}

func (g *generator) rowTeam(grid array) string {
	row := grid.name + "[i]"
	return g.team(pick(g, "m", "len("+row+")"), vector{name: row, elem: grid.elem})
}

// tiledLaunch gives each team a window on one or two flat arrays.
func (g *generator) tiledLaunch() string {
	tile := g.name("tile")
	text, total := g.freshTotal()
	text += define(tile, pick(g, "5", "33", "1+n%7"))
	defer g.enter()()
	text += g.startLoop("i", total, g.IntN(2)) + parallelFor("i", "N(n/"+tile+")")
	var windows []vector
	for i, a := range shuffled(g, g.arrays) {
		switch {
		case i == 0:
			g.addPlace(a.elem, a.name+"[i]", a.name, true)
		case i == 1 || i == 2 && g.oneIn(2):
			window := vector{name: g.name("window"), elem: a.elem, swappable: true}
			windows = append(windows, window)
			text += define(window.name, g.fill(pick(g, "$A[i*$W:(i+1)*$W]", "$A[i*$W:][:$W]"), "A", a.name, "W", tile))
		default:
			g.read(a, "i")
		}
	}
	return text + g.team(tile, windows...) + "}\n"
}

// team writes serial code and inner loops that share vectors of one length: those given, and scratch.
func (g *generator) team(width string, given ...vector) string {
	g.width = g.name("width")
	text, elem, sinks := define(g.width, width), g.someType(), those(g.places, func(p place) bool { return p.writable })
	for _, v := range given {
		v.length, v.usual, v.writable, v.short, elem = g.width, g.width+"/2", true, true, v.elem
		g.vectors = append(g.vectors, v)
	}
	for range 1 + g.IntN(2) - min(len(given), 1) {
		text += g.scratch(pick(g, elem, elem, g.someType()), g.width, maxWidth)
	}
	g.depth = min(g.depth, g.size)
	return text + g.innerLoop() + g.block(g.IntN(2)) + g.innerLoop() + g.block(g.IntN(g.size+1)) + g.summary(sinks)
}

func (g *generator) isShared(v vector) bool { return v.writable && v.length == g.width && !v.alias }

// summary lets every element of the vectors show in the result.
func (g *generator) summary(sinks []place) string {
	check, terms := g.name("check"), ""
	for _, v := range those(g.vectors, g.isShared) {
		text, t := g.leaf(place{typ: v.elem, text: func() string { return v.name + "[" + pick(g, "h", g.width+"-1-h") + "]" }})
		terms += fmt.Sprintf("%s += %s * (h + 1)\n", check, g.convert(text, t, intType))
	}
	text := g.declare(check, intType, g.operand(intType)) + parallelFor("h", "N("+g.width+")") + terms + "}\n"
	if len(sinks) == 0 {
		return text + g.finish(0)
	}
	target, t := g.leaf(pick(g, sinks...))
	return text + target + map[bool]string{true: " += ", false: " = "}[t.isNumber()] + g.convert(check, intType, t) + "\n" + g.finish(0)
}

func (g *generator) teamStatement() string {
	if g.width == "" {
		return ""
	}
	shared := shuffled(g, those(g.vectors, g.isShared))
	switch choice := g.IntN(6); {
	case choice == 0:
		return g.scratch(shared[0].elem, g.width, maxWidth) + g.innerLoop()
	case choice == 1:
		return g.bulk()
	case choice < 4 && len(shared) > 1 && shared[0].elem == shared[1].elem && shared[0].swappable && shared[1].swappable:
		return g.fill("$A, $B = $B, $A\n", "A", shared[0].name, "B", shared[1].name) + g.innerLoop()
	}
	return g.innerLoop()
}

// innerLoop writes a par loop over the team's width, or two nested ones.
func (g *generator) innerLoop() string {
	// A reduction ends in barriers of its own, which would hide a missing one.
	text, reductions, index, width := "", 0, g.name("j"), g.width
	var total *place
	if g.oneIn(3) {
		text, total = g.freshTotal()
		reductions = g.IntN(3)
	}
	bounds := pick(g, "N($W)", "N($W)", "N($W)", "N($W)", "N($W)", "N($W)", "Range(1, $W-1)", "N(wrap($i, $W+1))", "Range(wrap($i, $W+1), $W)")
	nested := g.oneIn(6)
	if nested {
		bounds = "N($W/4)"
	}
	bounds = g.fill(bounds, "W", width)
	shared, sharing := those(g.vectors, g.isShared), g.Uint64()
	defer g.enter()()
	g.vectors = those(g.vectors, func(v vector) bool { return !g.isShared(v) })
	text += g.startLoop(index, total, reductions) + parallelFor(index, bounds)
	g.depth = min(g.depth, 1)
	innermost := func() string { return g.innermostLoop(shared, sharing) }
	switch {
	case !nested:
		text += g.sharingBody(shared, index, sharing)
	case g.oneIn(3):
		text += "if " + g.condition(0) + " {\n" + innermost() + "}\n"
	case g.oneIn(3):
		text += "if " + g.condition(0) + " {\n" + innermost() + "} else {\n" + innermost() + "}\n"
	default:
		text += innermost()
	}
	return text + "}\n"
}

func (g *generator) innermostLoop(shared []vector, sharing uint64) string {
	defer g.enter()()
	outer, index := g.index, g.name("h")
	text := g.startLoop(index, nil, 0) + parallelFor(index, "N("+pick(g, "4", "4", "3", outer+"%5")+")")
	return text + g.sharingBody(shared, outer+"*4+"+index, sharing) + "}\n"
}

// sharingBody decides how an inner loop uses each vector, and writes its body. The same seed gives
// the same decisions, which both sides of a condition must agree on.
func (g *generator) sharingBody(shared []vector, index string, seed uint64) string {
	outer := g.Rand
	g.Rand = seeded(seed)
	for i, v := range shuffled(g, shared) {
		rotated := "(" + index + "+1)%" + v.length
		switch choice := g.IntN(7); {
		case choice < 2 || i == 0 && choice != 2 && len(g.updates) == 0:
			g.addPlace(v.elem, v.name+"["+pick(g, index, index, index, v.length+"-1-("+index+")", rotated)+"]", v.name, true)
		case choice == 2:
			g.accumulateInto(v.name, v.elem, v.length)
		default:
			v.writable, v.swappable, v.usual, v.others = false, false, index, []string{rotated}
			g.vectors = append(g.vectors, v)
		}
	}
	g.Rand = outer
	mark := len(g.places)
	return g.block(g.IntN(2)) + g.finish(mark)
}
