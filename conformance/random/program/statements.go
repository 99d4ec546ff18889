package program

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) block(statements int) string {
	text := ""
	for range statements {
		text += g.statement()
	}
	return text
}

// few returns how many statements a block gets besides those that it must have.
func (g *generator) few() int { return g.IntN(2 + g.size) }

// nested writes the inside of a compound statement, which ends in an effect.
func (g *generator) nested() string {
	defer g.enter()()
	g.depth--
	text := ""
	if g.oneIn(12) {
		text = g.shadow()
	}
	return text + g.block(g.IntN(2)+g.IntN(g.size)) + g.effect()
}

// effect favours the oldest places, which are the likeliest to outlive the block.
func (g *generator) effect() string {
	store := func() string {
		places := g.writable()
		slices.Reverse(places)
		return g.assignTo(places)
	}
	return g.choose(option{3, store}, option{1, g.update})
}

func (g *generator) statement() string {
	options := []option{
		{4, g.newLocal}, {4, g.assignment}, {3, g.update}, {3, g.exit}, {1, g.tupleAssignment},
		{2, g.pointer}, {2, g.subSlice}, {1, g.smallScratch}, {2, g.bulk}, {2, g.helper}, {3, g.action}, {1, g.pointerCall},
	}
	if g.depth > 0 {
		options = append(options, []option{
			{6, g.ifStatement}, {2, g.switchStatement}, {5, g.plainLoop}, {2, g.rangeLoop},
			{3, g.guarded}, {1, g.reducingLoop}, {2, g.closure},
		}...)
	}
	for i := range options {
		options[i].weight *= int(1 - g.muted>>i&1)
	}
	return g.choose(append(options, option{1, g.newLocal}, option{10, g.risk}, option{16, g.teamStatement})...)
}

func (g *generator) localName() string {
	if len(g.awkwardNames) > 0 && g.oneIn(8) {
		name := g.awkwardNames[0]
		g.awkwardNames = g.awkwardNames[1:]
		return name
	}
	return g.name("l")
}

func (g *generator) newLocal() string {
	name, t := g.localName(), g.someType()
	if g.oneIn(8) {
		g.addVariable(name, t)
		return fmt.Sprintf("var %s %s\n_ = %[1]s\n", name, t.name)
	}
	return g.declare(name, t, g.expression(t, 1+g.IntN(2)))
}

func (g *generator) shadow() string {
	locals := those(g.places, func(p place) bool { return strings.HasPrefix(p.root, "l") })
	if len(locals) == 0 {
		return ""
	}
	old := pick(g, locals...)
	value := g.expression(old.typ, 1)
	g.forget(old.root)
	return g.declare(old.root, old.typ, value)
}

func (g *generator) assignment() string { return g.assignTo(g.writable()) }

func (g *generator) assignTo(places []place) string {
	target, t := g.targetAmong(places)
	if t == nil {
		return ""
	}
	forms := []string{"$A = $x", "$A = $x"}
	if t.isNumber() {
		forms = append(forms, "$A += $x", "$A += $x", "$A -= $x", pick(g, "$A *= $x", "$A++", "$A--", "$A = $k"))
	}
	if t.isInteger() {
		forms = append(forms, pick(g, "$A ^= $x", "$A |= $x", "$A &^= $x", "$A <<= $u & 3", "$A >>= 1", "$A /= $x | 1", "$A %= $k"))
	}
	return g.expand(pick(g, forms...)+"\n", t, 1+g.IntN(2), "A", target)
}

func (g *generator) tupleAssignment() string {
	first, t := g.target()
	if t == nil {
		return ""
	}
	second, forms := g.find(g.writable(), t), []string{"$A, $B = $B, $A", "$A, $B = $x, $A", "$A, $B = flipped($A, $x)"}
	if second == first {
		return ""
	}
	if t.isInteger() {
		forms = append(forms, "$A, $B = divided($x, $z|1)")
	}
	return g.expand(pick(g, forms...)+"\n", t, g.IntN(2), "A", first, "B", second)
}

func (g *generator) update() string {
	if len(g.updates) == 0 {
		return ""
	}
	return pick(g, g.updates...)()
}

func (g *generator) exit() string {
	if len(g.exits) == 0 {
		return ""
	}
	return fmt.Sprintf("if %s {\n%s\n}\n", g.condition(1), pickRecent(g, g.exits))
}

func (g *generator) ifStatement() string {
	defer g.enter()()
	head := g.condition(2)
	if g.oneIn(8) {
		name, t := g.name("v"), g.typeThat((*typ).isOrdered)
		head = g.expand("$A := $x; $A > $y", t, 1, "A", name)
		g.addVariable(name, t)
	}
	text := "if " + head + " {\n" + g.nested()
	if g.oneIn(8) {
		text += "} else if " + g.condition(0) + " {\n" + g.nested()
	}
	if g.oneIn(2) {
		text += "} else {\n" + g.nested()
	}
	return text + "}\n"
}

func (g *generator) switchStatement() string {
	defer g.enter()()
	g.exits = append(g.exits, "break")
	text, cases := g.fill("switch $u & 3 {\n"), []string{"case 0:", "case 1, 3:", "default:"}
	if g.oneIn(3) {
		text, cases = "switch {\n", []string{g.fill("case $c:"), g.fill("case $c:"), "default:"}
	}
	cases = shuffled(g, cases)[:2+g.IntN(2)]
	for i, head := range cases {
		text += head + "\n" + g.nested()
		if i < len(cases)-1 && g.oneIn(3) {
			text += "fallthrough\n"
		}
	}
	return text + "}\n"
}

// plainLoop writes a loop whose head alone makes it short.
func (g *generator) plainLoop() string {
	defer g.enter()()
	index := g.name("s")
	small := func() string { return g.fill(pick(g, "3", "n%7", "$i&7", "$I%5")) }
	head := g.fill(pick(g, "$S := range $A", "$S := range $A", "$S := $A; $S < $B; $S++", "$S := $A; $S <= $B; $S += 3",
		"$S := $A; $S >= 0; $S -= 2", "$S := 1; $S < 9 && $c; $S *= 2"), "S", index, "A", small(), "B", small())
	g.addConstant(index, intType)
	return g.loop(head, "_ = "+index+"\n")
}

func (g *generator) rangeLoop() string {
	defer g.enter()()
	index, value := g.name("s"), g.name("v")
	head, start := index+", "+value+" := range ", "_, _ = "+index+", "+value+"\n"
	arrays := those(g.reachable(), func(p place) bool { return p.typ.kind == fixedArray })
	vectors := those(g.vectors, func(v vector) bool { return v.short })
	switch {
	case len(arrays) > 0 && g.oneIn(2):
		// The loop walks a copy, whatever its body writes.
		a := pick(g, arrays...)
		head += a.text()
		g.addConstant(value, a.typ.elem)
	case len(vectors) > 0:
		v := pickRecent(g, vectors)
		head += v.whole()
		g.addPlace(v.elem, v.name+"["+index+"]", "", v.writable)
		g.addPlace(v.elem, value, value, g.oneIn(4))
	default:
		return ""
	}
	g.places = slices.Insert(g.places, 0, place{intType, func() string { return index }, index, false})
	return g.loop(head, start)
}

func (g *generator) loop(head, start string) string {
	label := g.name("L") + "x"
	g.exits = append(g.exits, "break "+label, "continue "+label, "continue", "break")
	if g.oneIn(2) {
		start += g.exit()
	}
	text := "for " + head + " {\n" + start + g.nested() + "}\n"
	if strings.Contains(text, label) {
		return label + ":\n" + text
	}
	return text
}

// finish ends a par loop's body with an effect, in which the variables from the mark onwards show.
func (g *generator) finish(mark int) string {
	text := ""
	if len(g.updates) > 0 {
		text += g.updates[len(g.updates)-1]()
	}
	mark = min(mark, len(g.places))
	for i, sink := range those(g.places[:mark], func(p place) bool { return p.writable }) {
		if i > 0 && g.oneIn(2) {
			continue
		}
		target, t := g.leaf(sink)
		if !t.isNumber() {
			text += g.expand("$A = $x\n", t, 1, "A", target)
			continue
		}
		// Plain assignment may hide what the statements before have stored.
		form := "$A += $x"
		if g.oneIn(3) {
			form = "$A = $x"
		}
		text += g.expand(form, t, g.IntN(2), "A", target) + g.terms(g.places[mark:], t) + "\n"
		mark = len(g.places)
	}
	return text
}

// terms returns " + x" for something in each of the places.
func (g *generator) terms(places []place, t *typ) string {
	text := ""
	for _, p := range places {
		leaf, from := g.leaf(p)
		text += " + " + g.convert(leaf, from, t)
	}
	return text
}

// body writes the statements of a par loop that has none of its own kind to share work with.
func (g *generator) body() string {
	mark := len(g.places)
	return g.block(g.few()) + g.finish(mark)
}
