package program

import "strings"

// freshTotal may declare floats for the next par loop to reduce into. They hold only
// small whole numbers, so the order of the operations does not show.
func (g *generator) freshTotal() (text string, total *place) {
	if !g.oneIn(4) {
		return "", nil
	}
	t, name := pick(g, float64Type, float64Type, float32Type, metresType, complex128Type, pointType, arrayOf(5, float64Type)), g.name("total")
	value := t.name + "{}"
	if t.isScalar() {
		value = g.convert("small(n)", float64Type, t)
	}
	text = g.declare(name, t, value)
	return text, new(g.places[len(g.places)-1])
}

func (g *generator) exactTerm(t *typ) string {
	return g.convert(g.fill("small($i)"), float64Type, t)
}

// startLoop narrows the scope to what the iterations of a par loop may share. It takes the total, and up to
// a number of other variables, out of scope to reduce into. What it returns must come before the loop.
func (g *generator) startLoop(index string, total *place, reductions int) (before string) {
	g.dropAliases()
	if total != nil {
		g.forget(total.root)
		g.addUpdate(g.exactUpdate(*total))
	}
	for range reductions {
		if p, ok := g.take(func(place) bool { return true }); ok {
			before += g.reduceInto(p, index)
		}
	}
	g.freeze()
	g.addConstant(index, intType)
	g.index, g.exits, g.inLaunch = index, []string{"continue"}, true
	return before
}

func (g *generator) addUpdate(update func() string) { g.updates = append(g.updates, update) }

func (g *generator) exactUpdate(total place) func() string {
	if total.typ.kind == floating && g.oneIn(6) {
		return func() string { return g.expand("$A *= $T(sign($i))\n", total.typ, 0, "A", total.text()) }
	}
	return func() string {
		target, t := g.leaf(total)
		return g.fill(pick(g, "$A += $E\n", "$A += $E\n", "$A = $A - $E\n", "$A = $E + $A\n"), "A", target, "E", g.exactTerm(t))
	}
}

// take removes a place that may be assigned from the scope.
func (g *generator) take(fits func(place) bool) (place, bool) {
	free := those(g.places, func(p place) bool { return p.writable && fits(p) })
	if len(free) == 0 {
		return place{}, false
	}
	p := pickRecent(g, free)
	g.forget(p.root)
	return p, true
}

func (g *generator) reduceInto(p place, position string) (before string) {
	target, t := p.text(), p.typ
	for !t.isScalar() {
		if t.kind == fixedArray {
			target, t = target+"[1]", t.elem
		} else {
			target, t = g.part(target, t, nil)
		}
	}
	// Only a variable may keep what the last iteration assigns. In an element, that would be a race.
	inVariable := !strings.ContainsAny(target, "[*")
	if g.oneIn(8) {
		inVariable = false
		pointer := g.name("ptr")
		before, target = define(pointer, "&"+target), "(*"+pointer+")"
	}
	switch {
	case t.kind == boolean:
		// An operand that fails must do so in any order, and not only until some iteration has decided the result.
		form := pick(g, "_ = $x\n$A = $A && $x\n", "_ = $x\n$A = $A || $x\n", "if $c {\n$A = true\n}\n")
		g.addUpdate(func() string { return g.expand(form, t, 1, "A", target) })
	case inVariable && (!t.isOrdered() || g.oneIn(8)):
		g.addUpdate(func() string {
			return g.expand("if mix($P, $i) {\n$A = $x\n}\n", t, 0, "A", target, "P", position)
		})
	case !t.isOrdered():
	case g.oneIn(5) || t.kind == floating && g.oneIn(2):
		g.contest(target, t, position)
	default:
		forms := g.commuting(t)
		g.addUpdate(func() string { return g.expand(pick(g, forms...)+"\n", t, g.IntN(2), "A", target) })
	}
	return before
}

// contest keeps the best value and where it was found.
func (g *generator) contest(key string, t *typ, position string) {
	assign := "$A = $E"
	if at, ok := g.take(func(p place) bool { return p.typ == intType }); ok {
		assign = "$A, " + at.text() + " = $E, " + position
	}
	form := "if $E := $V; " + pick(g, "$E < $A", "$E <= $A", "$E > $A", "$E >= $A", "$A < $E") + " {\n" + assign + "\n}\n"
	g.addUpdate(func() string {
		const oftenTied = "$T($i % 3)"
		return g.fill(form, "A", key, "E", g.name("e"), "V", g.expand(pick(g, oftenTied, "$x"), t, 1))
	})
}

// commuting returns the spellings of one update of $A that gives the same bits in any order.
func (g *generator) commuting(t *typ) []string {
	all := [][]string{{"$A = min($A, $x)"}, {"$A = max($A, $x)", "$A = max($x, $A)"}}
	if t.isInteger() {
		sums := []string{"$A += $x", "$A += $x", "$A -= $x", "$A = $A - $x", "$A = $x + $A", "$A++", "addAt(&$A, $x)"}
		all = append(all, sums, sums, sums, []string{"$A *= odd($x)"}, []string{"$A &= $x"}, []string{"$A |= $x"}, []string{"$A ^= $x"})
	}
	return pick(g, all...)
}

// accumulateInto lets iterations share the first length elements of a slice, if it holds anything that commutes.
func (g *generator) accumulateInto(name string, elem *typ, length string) {
	path, t := "", elem
	for t.kind == record {
		path, t = g.part(path, t, nil)
	}
	if !t.isOrdered() {
		return
	}
	forms := g.commuting(t)
	if t.isInteger() && t.bits >= 32 && strings.ContainsAny(t.name, "24") && g.oneIn(4) {
		forms = []string{"atomic." + pick(g, "Add", "Add", "Or") + strings.ToUpper(t.name[:1]) + t.name[1:] + "(&$A, $x)"}
	}
	g.addUpdate(func() string {
		bin := g.name("bin")
		return g.fill("$B := wrap($i, $L)\n", "B", bin, "L", length) + g.expand(pick(g, forms...)+"\n", t, 0, "A", name+"["+bin+"]"+path)
	})
}

// reducingLoop writes an inner par loop that stores nothing.
func (g *generator) reducingLoop() string {
	if !g.inLaunch || len(g.writable()) == 0 {
		return ""
	}
	text, total := g.freshTotal()
	index, count := g.name("r"), g.fill(pick(g, "3", "n%7", "35", "$i&7"))
	defer g.enter()()
	g.depth--
	text += g.startLoop(index, total, 1+g.IntN(2))
	return text + parallelFor(index, "N("+count+")") + g.block(g.IntN(2)) + g.finish(0) + "}\n"
}
