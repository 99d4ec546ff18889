package program

import "fmt"

// whole returns the safe part of v as a slice.
func (v vector) whole() string {
	if v.alias {
		return v.name
	}
	return v.name + "[:" + v.length + "]"
}

func (g *generator) pointer() string {
	target, t := g.target()
	if t == nil {
		return ""
	}
	name := g.name("ptr")
	text := define(name, "&"+target)
	switch g.IntN(8) {
	case 0, 1:
		text += g.fill("if $c {\n$P = &$B\n}\n", "P", name, "B", g.find(g.writable(), t))
	case 2:
		text = define(name, "new("+t.name+")")
	}
	g.addPlace(t, "(*"+name+")", "", true)
	return text + g.assignment()
}

// pointerCall writes through a pointer in a helper or a method.
func (g *generator) pointerCall() string {
	target, t := g.target()
	var forms []string
	switch {
	case t == nil:
		return ""
	case t == pointType:
		forms = []string{"$A.scale(float32($i))"}
	case t == cellType:
		forms = []string{"$A.absorb($x)"}
	case t.isOrdered():
		// The second needs the effect to happen only where the first operand holds.
		forms = []string{"addAt(&$A, $x)", "_ = $c && raised(&$A, $x)"}
	}
	return g.expand(pick(g, append(forms, "exchange(&$A, &$B)")...)+"\n", t, 0, "A", target, "B", g.find(g.writable(), t))
}

func (g *generator) subSlice() string {
	if len(g.vectors) == 0 {
		return ""
	}
	of, name, from := pickRecent(g, g.vectors), g.name("part"), g.name("from")
	text := from + " := " + g.indexInto(of) + "\n" + define(name, g.fill(
		pick(g, "$V[$A:min($A+4, $L)]", "$V[max($A-2, 0):$A+1]", "$V[$A:][:1]", "$V[$A:$A+1:$L]"), "V", of.name, "A", from, "L", of.length))
	g.vectors = append(g.vectors, vector{
		name: name, elem: of.elem, length: "len(" + name + ")", usual: "len(" + name + ")-1", writable: of.writable, short: true, alias: true,
	})
	return text + g.choose(option{2 * min(g.depth, 1), g.rangeLoop}, option{1, g.bulk}, option{1, g.effect})
}

// smallScratch makes a slice whose size may differ between iterations.
func (g *generator) smallScratch() string {
	length := g.name("size")
	text := define(length, g.fill(pick(g, "3", "1+n%4", "1+$I%3", "1+$i&3")))
	return text + g.scratch(g.someType(), length, 4) + g.assignment()
}

// scratch declares a vector of zeros whose length is at most limit.
func (g *generator) scratch(elem *typ, length string, limit int) string {
	v := vector{name: g.name("scratch"), elem: elem, length: length, usual: length + "/2", writable: true, swappable: true, short: true}
	form := "$V := make([]$T, $L)\n"
	switch g.IntN(4) {
	case 0:
		form, v.swappable = "var $V [$M]$T\n", false
	case 1:
		form = "var ${V}Array [$M]$T\n$V := ${V}Array[:$L]\n"
	}
	g.vectors = append(g.vectors, v)
	return g.expand(form+"_ = $V\n", elem, 0, "V", v.name, "L", length, "M", fmt.Sprint(limit))
}

// bulk writes a statement on whole vectors.
func (g *generator) bulk() string {
	targets := those(g.vectors, func(v vector) bool { return v.writable && v.short })
	if len(targets) == 0 {
		return ""
	}
	to := pickRecent(g, targets)
	from := pick(g, those(g.vectors, func(v vector) bool { return v.elem == to.elem })...)
	forms := []string{"clear($A)", "clear($A[$L/2:])", "copy($A, $B)", "copy($A, $B[$M/3:])", "copy($A[$L/2:], $B)", "rotate($A)"}
	if to.elem.isNumber() && g.width != "" {
		forms = append(forms, "addTo($A[:$L/2], $A[$L/2:])")
		if from.name != to.name && !from.alias && !to.alias {
			forms = append(forms, "addTo($A[$L/3:], $B)")
		}
	}
	return g.fill(pick(g, forms...)+"\n", "A", to.whole(), "B", from.whole(), "L", to.length, "M", from.length)
}
