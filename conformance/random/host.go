package main

import "fmt"

// hostBlock writes some par loops, and the host code between them.
func (g *generator) hostBlock(loops, depth int) string {
	text := ""
	for range loops {
		for g.oneIn(2) {
			text += g.hostStatement()
		}
		if depth > 0 && g.oneIn(4) {
			text += g.hostControl(depth)
		} else {
			text += pick(g, g.launch, g.launch, g.launch, g.launch, g.tiledLaunch)()
		}
	}
	return text
}

func (g *generator) hostControl(depth int) string {
	defer g.enter()()
	if g.oneIn(3) {
		return "if " + g.condition(0) + " {\n" + g.hostBlock(1+g.IntN(2), depth-1) + "}\n"
	}
	head := "for range " + pick(g, "2", "3", "n%4") + " {\n"
	g.exits = []string{"break", "continue"}
	return head + g.hostBlock(1+g.IntN(2), depth-1) + g.hostStatement() + "}\n"
}

func (g *generator) hostStatement() string {
	switch g.IntN(9) {
	case 0:
		return g.newLocal()
	case 1:
		return g.hostElements()
	case 2:
		return g.opaqueCall()
	case 3, 4:
		return g.wholeArrays()
	case 5:
		return g.hostLoop()
	case 6:
		if len(g.exits) > 0 {
			return g.exit()
		}
	}
	return g.assignment()
}

func (g *generator) temporary() string {
	like := pick(g, g.arrays...)
	t := variable{name: g.name("t"), typ: like.typ}
	g.arrays = append(g.arrays, t)
	made := "make([]" + t.typ + ", n)"
	return fmt.Sprintf("%s := %s\n_ = %[1]s\n", t.name, pick(g, made, made, "slices.Clone("+like.name+")"))
}

func (g *generator) hostElements() string {
	defer g.enter()()
	for _, array := range g.arrays {
		g.reads = append(g.reads, g.anywhere(array, "n", "1"))
	}
	g.reads = append(g.reads, g.anywhere(variable{name: pick(g, "p[0]", "q[n-1]"), typ: "float64"}, "len(p[0])", "0"))
	g.writes = g.reads
	return "if n > 2 {\n" + pick(g, g.store, g.assignment)() + pick(g, g.store, g.assignment)() + "}\n"
}

// hostLoop writes a plain loop, which may depend on its order.
func (g *generator) hostLoop() string {
	defer g.enter()()
	g.locals = append(g.locals, variable{"i", "int", true})
	for _, array := range g.arrays {
		g.reads = append(g.reads, g.anywhere(array, "n", "i", "i-1"))
	}
	g.writes = g.reads
	body := g.store()
	if g.oneIn(3) {
		body += pick(g, g.store, g.assignment)()
	}
	return "for i := 1; i < n; i++ {\n" + body + "}\n"
}

func (g *generator) opaqueCall() string {
	x, rows := pick(g, g.arrays...).name, pick(g, "p", "q")
	return pick(g, "sum += digest("+x+")", "at = digest("+x+"[n/2:])", "sum ^= digest("+rows+")",
		"slices.Reverse("+x+")", "slices.Reverse("+x+"[:n/2])", "reverse("+rows+")") + "\n"
}

func (g *generator) wholeArrays() string {
	x, y, two := g.twoOfAType(g.arrays)
	forms := []string{"clear(X)", "clear(X[n/3:n/2])", "copy(X, X[n/3:])", "copy(X[n/3:], X)", "addTo(X[:n/2], X[n/2:])", "p, q = q, p"}
	if two {
		forms = append(forms, "X, Y = Y, X", "X, Y = Y, X", "copy(X, Y)", "copy(X[n/2:], Y)", "addTo(X[n/4:], Y[n/3:])")
	}
	if !isFloat(x.typ) {
		forms = append(forms, "sum += int(par.Scan(X, Y))", "par.Sort(X[n/4:])")
	}
	if g.oneIn(8) {
		return g.temporary()
	}
	return fill(pick(g, forms...), x.name, y.name) + "\n"
}
