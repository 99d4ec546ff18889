package program

// guarded writes an operation that would fail in the iterations that do not reach it.
func (g *generator) guarded() string {
	defer g.enter()()
	name, t := g.name("d"), g.typeThat((*typ).isInteger)
	head, operation := "$D := $x % 3; $D != 0", pick(g, "($x / $D)", "($x % $D)")
	var pairs []string
	switch choice := g.IntN(6); {
	case choice == 0:
		head, operation = "$D := $i; $D >= 0", pick(g, "($x << $D)", "($x >> $D)")
	case choice == 1:
		return g.expand("if $D := $x; $D&1 == 0 && $D*$D&1 != 0 {\npanic(\"odd\")\n}\n", t, 0, "D", name)
	case choice > 2 && len(g.vectors) > 0:
		v := pickRecent(g, g.vectors)
		t, pairs = v.elem, []string{"V", v.name, "L", v.length, "U", v.usual}
		head = pick(g, "$D := $U + 1; $D < $L", "$D := $U - 2; $D >= 0", "$D := $i; $D >= 0 && $D < $L", "$D := $U + $i; uint($D) < uint($L)")
		operation = "$V[$D]"
	}
	pairs = append(pairs, "D", name)
	head, operation = g.expand(head, t, 0, pairs...), g.expand(operation, t, 0, pairs...)
	if t.isOrdered() && g.oneIn(4) {
		return g.expand("if $A && $B > $y {\n", t, 0, "A", head, "B", operation) + g.nested() + "}\n"
	}
	return "if " + head + " {\n" + g.show(t, operation) + "}\n"
}

// show writes an effect that depends on a value.
func (g *generator) show(t *typ, value string) string {
	text, from := g.leaf(place{typ: t, text: func() string { return value }})
	target, to := g.target()
	if to == nil || !to.isNumber() {
		return g.declare(g.name("v"), from, text) + g.effect()
	}
	return target + " += " + g.convert(text, from, to) + "\n"
}

func (g *generator) takeRisk() bool {
	if g.risksLeft == 0 {
		return false
	}
	g.risksLeft, g.risksTaken = g.risksLeft-1, g.risksTaken+1
	return true
}

// risk writes one line that can fail in one way, and only if the parameter off is not 0.
func (g *generator) risk() string {
	if !g.takeRisk() {
		return ""
	}
	t := intType
	var pairs []string
	values := []string{
		"($x / ($I + 1 - off))", "($x % (1 - off*bit($c)))", "($x / (1 - off))", "($x << ($I - off))", "($x >> (-off * bit($c)))",
		"len(make([]int16, min(2, $I-off)))", "([3]int{$x, 1, 2})[$I%3+off]",
	}
	switch choice := g.IntN(8); {
	case choice == 0:
		return g.fill(pick(g, "if off != 0 && $c {\npanic(\"stop\")\n}\n", "failIf(off != 0 && $c, $I)\n",
			"if $I+1 == off {\npanic(fmt.Sprintf(\"stop at %d\", $I))\n}\n"))
	case choice == 1 && g.oneIn(2):
		pointer := g.name("ptr")
		return g.fill("$P := new($i)\nif off != 0 && $c {\n$P = nil\n}\n", "P", pointer) + g.show(t, "(*"+pointer+")")
	case choice > 2 && len(g.vectors) > 0:
		// Reading further along a vector is no race, because the iteration may read all of it.
		v := pickRecent(g, g.vectors)
		pairs = []string{"V", v.name, "L", v.length, "U", v.usual}
		values = []string{"len($V[$U:$U+1+off])", "len($V[$U+1+off:])", "len($V[$U+off:$U])"}
		if choice > 3 {
			t = v.elem
			values = []string{
				"$V[$U+off]", "$V[$U+off]", "$V[$U-off]", "$V[($U)*(1+off)]", "$V[$L-1+off]", "$V[$U+off*bit($c)]",
				"$V[$U+off*($i&3)]", "$V[$L-1-($U)+off]",
			}
		}
	}
	value := g.fill(pick(g, values...), pairs...)
	if g.oneIn(5) {
		return "_ = " + value + "\n"
	}
	return g.show(t, value)
}
