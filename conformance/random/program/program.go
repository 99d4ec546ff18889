// Package program writes random programs that are free of races and whose results do not depend on rounding order.
package program

import (
	_ "embed"
	"fmt"
	"strings"
)

// Library declares the types, functions and variables that all programs share.
//
//go:embed library.txt
var Library string

const (
	// Suffix ends each name that a program declares, so that many can be renamed into one package.
	Suffix = "_P"
	// Entry is the function that is compiled.
	Entry = "program" + Suffix
	// SeveralRisks opens a program in which more than one line can fail.
	SeveralRisks = "// Any of several lines may fail.\n"
)

// A Program is Go declarations, without imports.
type Program struct {
	// Seed also decides the program's inputs.
	Seed   uint64
	Source string
}

// Generate returns the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{Rand: seeded(seed), size: 1, rank: Rank(seed), irregular: IsIrregular(seed)}
	for g.size < 4 && g.oneIn(10) {
		g.size++
	}
	g.muted = g.Uint64() & g.Uint64()
	g.risksLeft = pick(g, 0, 0, 0, 1, 1, 1, 1, 2)
	g.awkwardNames = shuffled(g, []string{"kernel", "global", "double", "half", "register", "größe", "t", "done", "ctx", "err", "call"})
	for range 1 + g.IntN(2) + g.IntN(g.size) {
		g.palette = append(g.palette, g.unrelatedType())
	}
	g.index, g.depth = "n", min(1+g.IntN(2)+g.IntN(g.size), 3)

	parameters, block := g.parameters, func() string { return g.opening() + g.hostBlock(pick(g, 1, 2, 2, 2, 3, 3)+g.IntN(g.size), true) }
	if g.rank > 0 {
		parameters, block = g.latticeParameters, g.latticeBlock
	}
	params := strings.Join(parameters(), ", ")
	g.addVariable("sum", intType)
	results := strings.Join(append([]string{"sum int"}, g.variables("res", g.someTypes(1+g.IntN(2)))...), ", ")
	body := block()
	source := fmt.Sprintf("//sinter:compile\nfunc %s(%s) (%s) {\n%sreturn\n}\n%s", Entry, params, results, body, g.declarations)
	if g.risksTaken > 1 {
		source = SeveralRisks + "\n" + source
	}
	return Program{seed, source}
}

// parameters brings the entry point's into scope. The trial package tells their shapes by their names.
func (g *generator) parameters() []string {
	var list []string
	// Few arrays make loops meet more often.
	for _, name := range []string{"a", "b", "c", "d", "e"}[:2+g.IntN(2)+g.IntN(min(g.size, 3))] {
		g.arrays = append(g.arrays, array{name, pick(g, g.palette[0], pick(g, g.palette...))})
		list = append(list, name+" []"+g.arrays[len(g.arrays)-1].elem.name)
	}
	if !g.oneIn(3) {
		g.lookup = &array{"lookup", g.someType()}
		list = append(list, "lookup []"+g.lookup.elem.name)
	}
	switch elem, choice := g.someType(), g.IntN(40); {
	case choice < 7:
		g.grids = []array{{"p", elem}, {"q", elem}}
		list = append(list, "p [][]"+elem.name, "q [][]"+elem.name)
	case choice < 10:
		g.jagged = &array{"jagged", elem}
		list = append(list, "jagged [][]"+elem.name)
	case choice == 10:
		g.cube = &array{"cube", elem}
		list = append(list, "cube [][][]"+elem.name)
	}
	g.addConstant("n", intType)
	if t := g.someType(); g.oneIn(3) {
		g.addConstant("x", t)
		list = append(list, "x "+t.name)
	}
	if t := g.someType(); g.oneIn(8) {
		g.addPlace(t, "(*ref)", "ref", true)
		list = append(list, "ref *"+t.name)
	}
	return append(list, "n int", "m int", "off int")
}

// opening gives the results values that are not identities, and declares what the first loop may use.
func (g *generator) opening() string {
	text := ""
	for _, p := range g.places {
		if p.writable && p.root != "ref" && !g.oneIn(4) {
			target, t := g.leaf(p)
			text += target + " = " + g.convert(pick(g, "n", "(n%3)", "(m-n)"), intType, t) + "\n"
		}
	}
	if g.oneIn(12) {
		name, t := g.name("shared")+Suffix, g.someType()
		g.declarations += fmt.Sprintf("\nvar %s %s\n", name, t.name)
		text += name + " = " + g.operand(t) + "\n"
		g.addVariable(name, t)
	}
	if g.oneIn(4) {
		text += g.temporary()
	}
	if g.oneIn(10) {
		text += g.closure()
	}
	return text
}
