package main

import "fmt"

// launch writes an outermost par loop. Each array is written at the loop's own index,
// or accumulated into, or only read.
func (g *generator) launch() string {
	text := g.freshSum()
	defer g.enter()()
	margin, arrays := pick(g, 0, 0, 0, 0, 1), g.startLaunch()
	head := fmt.Sprintf("for i := range par.Range(%d, %s-%[1]d) {\n_ = i\n", margin, pick(g, "n", "n", "len("+arrays[0].name+")"))
	for i, array := range arrays {
		switch {
		case i == 0 || i == 1 && g.oneIn(2):
			g.own(array.typ, array.name+"[i]")
		case g.oneIn(8):
			// Only a short array is worth a private copy in each group.
			bins := variable{name: g.name("bins"), typ: array.typ}
			text += fmt.Sprintf("%s := %s[%s]\n_ = %[1]s\n", bins.name, array.name, pick(g, ":min(n, 3)", "n/2:min(n, n/2+5)"))
			g.accumulateInto(bins, "len("+bins.name+")")
		case g.oneIn(8):
			g.accumulateInto(array, pick(g, "n", "min(n, 3)"))
		default:
			g.reads = append(g.reads, g.anywhere(array, "n", "i", fmt.Sprint("i+", margin), fmt.Sprint("i-", margin)))
		}
	}
	return text + head + pick(g, g.flatBody, g.flatBody, g.flatBody, g.gridBody, g.gridBody, g.teamBody, g.teamBody, g.teamBody)() + "}\n"
}

// startLaunch opens the scope of a loop over i, and returns the arrays in a new order.
func (g *generator) startLaunch() []variable {
	g.exits = []string{"continue"}
	g.startReductions("i")
	g.locals = append(g.locals, variable{"i", "int", true})
	g.Shuffle(len(g.arrays), func(i, j int) { g.arrays[i], g.arrays[j] = g.arrays[j], g.arrays[i] })
	return g.arrays
}

func (g *generator) flatBody() string { return g.block(g.IntN(4), 3) + g.finish() }

// gridBody writes loops over a row of p or q.
func (g *generator) gridBody() string {
	text := ""
	for range 1 + g.IntN(2) {
		text += g.rowLoop()
	}
	return text
}

func (g *generator) rowLoop() string {
	defer g.enter()()
	written, read := "p", "q"
	if g.oneIn(2) {
		written, read = read, written
	}
	g.writes = nil
	g.locals = append(g.locals, variable{"j", "int", true})
	g.own("float64", written+"[i][j]")
	g.reads = append(g.reads, g.anywhere(variable{name: read + "[i]", typ: "float64"}, "len(p[0])", "j"))
	head := "for j := range " + pick(g, "par.N(len(p[0]))", "par.N(len(p[0]))", "par.N(len(q[i]))", "par.Range(i%3, len(p[i]))", "p[i]") + " {\n"
	return head + g.block(g.IntN(3), 2) + g.finish() + "}\n"
}

// reducingLoop writes an inner par loop that stores nothing.
func (g *generator) reducingLoop(depth int) string {
	text, index := g.freshSum(), g.name("r")
	head := fmt.Sprintf("for %s := range par.N(%s) {\n_ = %[1]s\n", index, pick(g, "3", "n%7", "35", g.operand("int")+"&7"))
	defer g.enter()()
	g.writes, g.exits, g.team = nil, []string{"continue"}, nil
	g.startReductions(index)
	g.locals = append(g.locals, variable{index, "int", true})
	return text + head + g.block(g.IntN(2), depth-1) + g.finish() + "}\n"
}
