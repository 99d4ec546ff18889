package main

import (
	"fmt"
	"slices"
)

// A team is an iteration of a launch that has inner par loops.
type team struct {
	// width names the length of the vectors, which is from 1 to maxWidth.
	width string
	// vectors belong to the team alone. Those that are fixed cannot be swapped.
	vectors []variable
	// cells are the elements that the team has of the launch's arrays, and those that it may read.
	cells struct{ reads, writes []element }
}

// maxWidth is more than any row has, and more than two warps.
const maxWidth = 70

func (g *generator) teamBody() string {
	text, tail, t := "", "", &team{width: g.name("width")}
	row, hasRow := pick(g, "p[i]", "q[i]"), g.oneIn(2)
	width := pick(g, "5", "33", fmt.Sprint(maxWidth), "1+n%41", "1+i%37", "1+wrap("+g.operand("int")+", 50)")
	switch {
	case hasRow:
		width, t.vectors = pick(g, "len("+row+")", "len(p[0])"), []variable{{row, "float64", true}}
	case g.oneIn(3):
		// The launch gets a second axis.
		text, tail, g.writes = "for j := range par.N(min(3, len(p[0]))) {\n", "}\n", nil
		g.locals = append(g.locals, variable{"j", "int", true})
		g.own("float64", row+"[j]")
	}
	return text + g.declare(variable{t.width, "int", true}, width) + g.teamWork(t, pick(g, types...)) + tail
}

// tiledLaunch gives each team a window on one or two flat arrays.
func (g *generator) tiledLaunch() string {
	t := &team{width: g.name("width")}
	text := g.declare(variable{t.width, "int", true}, pick(g, "5", "33", "1+n%7")) + g.freshSum()
	defer g.enter()()
	arrays := g.startLaunch()
	text += "for i := range par.N(n / " + t.width + ") {\n"
	g.own(arrays[0].typ, arrays[0].name+"[i]")
	tiled := min(2+g.IntN(2), len(arrays))
	for _, array := range arrays[1:tiled] {
		window := variable{name: g.name("window"), typ: array.typ}
		t.vectors = append(t.vectors, window)
		text += fill(pick(g, "X := Y[i*W:(i+1)*W]\n", "X := Y[i*W:][:W]\n"), window.name, array.name, "W", t.width)
	}
	for _, array := range arrays[tiled:] {
		g.reads = append(g.reads, g.anywhere(array, "n", "i"))
	}
	return text + g.teamWork(t, arrays[1].typ) + "}\n"
}

// teamWork writes a team's statements, with scratch that is mostly of one type.
func (g *generator) teamWork(t *team, typ string) string {
	t.cells.reads, t.cells.writes, g.team = g.reads, g.writes, t
	text := ""
	for range 1 + g.IntN(2) {
		text += g.scratch(pick(g, typ, typ, pick(g, types...)))
	}
	return text + g.newLocal() + g.innerLoop() + g.innerLoop() + g.block(1+g.IntN(4), 2) + g.summary()
}

// scratch declares a vector.
func (g *generator) scratch(typ string) string {
	v := variable{name: g.name("s"), typ: typ}
	text := fmt.Sprintf("%s := make([]%s, %s)\n", v.name, typ, g.team.width)
	switch g.IntN(4) {
	case 0:
		text, v.fixed = fmt.Sprintf("var %s [%d]%s\n", v.name, maxWidth, typ), true
	case 1:
		text = fmt.Sprintf("var %[1]sArray [%[2]d]%[3]s\n%[1]s := %[1]sArray[:%[4]s]\n", v.name, maxWidth, typ, g.team.width)
	}
	g.team.vectors = append(g.team.vectors, v)
	g.useVectorsSerially()
	return text + "_ = " + v.name + "[0]\n"
}

func (g *generator) useVectorsSerially() {
	g.reads, g.writes = slices.Clone(g.team.cells.reads), slices.Clone(g.team.cells.writes)
	for _, v := range g.team.vectors {
		e := g.anywhere(v, g.team.width, g.team.width+"/2")
		g.reads, g.writes = append(g.reads, e), append(g.writes, e)
	}
}

// summary lets every element of the vectors show in the result.
func (g *generator) summary() string {
	sum, terms := g.name("check"), ""
	for _, v := range g.team.vectors {
		terms += fmt.Sprintf("%s += %s * (h + 1)\n", sum, convert(v.name+"["+pick(g, "h", g.team.width+"-1-h")+"]", v.typ, "int"))
	}
	cell := pick(g, g.team.cells.writes...)
	return fmt.Sprintf("%[1]s := %[2]s\nfor h := range par.N(%[3]s) {\n%[4]s}\n%[5]s += %[6]s(%[1]s)\n",
		sum, g.operand("int"), g.team.width, terms, cell.text(), cell.typ)
}

func (g *generator) teamStatement() string {
	x, y, two := g.twoOfAType(g.team.vectors)
	swappable := two && !x.fixed && !y.fixed
	forms := []string{"clear(X[:])", "clear(X[W/2:])", "copy(X[:], X[W/3:W])", "addTo(X[:W/2], X[W/2:W])"}
	if two {
		forms = append(forms, "copy(X[:W], Y[:W])", "addTo(X[W/3:W], Y[:W])")
	}
	switch choice := g.IntN(10); {
	case choice == 0:
		return g.scratch(x.typ)
	case choice == 1:
		return fill(pick(g, forms...), x.name, y.name, "W", g.team.width) + "\n"
	case choice < 5 && swappable:
		return fill("X, Y = Y, X\n", x.name, y.name) + g.innerLoop()
	}
	return g.innerLoop()
}

// innerLoop writes a par loop over the team's width, or two nested ones.
func (g *generator) innerLoop() string {
	// A reduction ends in barriers of its own, which would hide a missing one.
	reduces, sum, t, index := g.oneIn(3), "", g.team, g.name("j")
	if reduces {
		sum = g.freshSum()
	}
	ragged := "wrap(" + g.operand("int") + ", W+1)"
	bounds := pick(g, "N(W)", "N(W)", "N(W)", "N(W)", "N(W)", "N(W)", "Range(1, W-1)", "N("+ragged+")", "Range("+ragged+", W)")
	nested := g.oneIn(5)
	if nested {
		bounds = "N(W/4)"
	}
	text := sum + fmt.Sprintf("for %s := range par.%s {\n_ = %[1]s\n", index, fill(bounds, "", "", "W", t.width))

	defer g.enter()()
	g.team, g.reads, g.writes, g.exits = nil, slices.Clone(t.cells.reads), nil, []string{"continue"}
	if reduces {
		g.startReductions(index)
	}
	g.fixLocals()
	g.locals = append(g.locals, variable{index, "int", true})
	if !nested {
		g.shareVectors(t, index, g.Uint64())
		return text + g.block(g.IntN(2), 2) + g.finish() + "}\n"
	}
	sharing := g.Uint64()
	switch g.IntN(3) {
	case 0:
		text += "if " + g.condition(0) + " {\n" + g.innermostLoop(t, index, sharing) + "}\n"
	case 1:
		text += "if " + g.condition(0) + " {\n" + g.innermostLoop(t, index, sharing) + "} else {\n" + g.innermostLoop(t, index, sharing) + "}\n"
	default:
		text += g.innermostLoop(t, index, sharing)
	}
	return text + "}\n"
}

func (g *generator) innermostLoop(t *team, outer string, sharing uint64) string {
	defer g.enter()()
	index := g.name("h")
	head := fmt.Sprintf("for %s := range par.N(%s) {\n_ = %[1]s\n", index, pick(g, "4", "4", "3", outer+"%5"))
	g.locals = append(g.locals, variable{index, "int", true})
	g.shareVectors(t, outer+"*4+"+index, sharing)
	return head + g.block(g.IntN(2), 1) + g.finish() + "}\n"
}

// shareVectors decides how an inner loop uses each vector. The same seed gives the same decisions,
// which both sides of a condition must agree on.
func (g *generator) shareVectors(t *team, index string, seed uint64) {
	outer := g.Rand
	defer func() { g.Rand = outer }()
	g.Rand = seeded(seed)
	for _, v := range t.vectors {
		rotated := "(" + index + "+1)%" + t.width
		switch g.IntN(7) {
		case 0, 1, 2:
			g.own(v.typ, v.name+"["+pick(g, index, index, index, t.width+"-1-("+index+")", rotated)+"]")
		case 3:
			g.accumulateInto(v, t.width)
		default:
			g.reads = append(g.reads, g.anywhere(v, t.width, index, rotated))
		}
	}
}
