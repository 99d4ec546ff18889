package program

import (
	"fmt"
	"strings"
)

// This file writes child loops whose lengths come from the data, and recursion.

// IsIrregular reports whether a seed's program has those.
func IsIrregular(seed uint64) bool { return seed%6 == 4 }

// maxChildren is more than any parent has.
const maxChildren = 24

// A family is the arrays of a launch with child loops: how many children each parent has, and an element for each child.
type family struct {
	counts string
	cells  array
}

func (g *generator) raggedLaunch() string {
	f := family{g.name("counts"), array{g.name("cells"), g.someType()}}
	text := g.fill("$C := make([]int, n)\nfor r := range $C {\n$C[r] = (r*r*7+m)%$M*((r+n)%3)/2 - r%2\n}\n", "C", f.counts, "M", fmt.Sprint(maxChildren))
	text += define(f.cells.name, fmt.Sprintf("make([]%s, n*%d)", f.cells.elem.name, maxChildren))
	before, total := g.freshTotal()
	defer g.enter()()
	text += before + g.startLoop("i", total, g.IntN(3)) + parallelFor("i", "N(n)")
	for k, a := range shuffled(g, g.arrays) {
		if k == 0 {
			g.addPlace(a.elem, a.name+"[i]", a.name, true)
		} else if g.oneIn(4) {
			g.accumulateInto(a.name, a.elem, "n")
		} else {
			g.read(a, "i", "n-1-i")
		}
	}
	return text + g.parent(f, true) + "}\nsum ^= digest(" + f.cells.name + ")\n"
}

// parent writes code around child loops. Only those of the outermost have elements of their own.
func (g *generator) parent(f family, outermost bool) string {
	g.depth = min(g.depth, 1)
	mark := len(g.places)
	text := g.newLocal() + g.newLocal() + g.block(g.IntN(2))
	for range 1 + g.IntN(3)/2 {
		head := pick(g, "", "", "", "if $c {\n", "for range 1+$I%2 {\n")
		if head == "" {
			text += g.childLoop(f, outermost) + g.block(g.IntN(2))
			continue
		}
		leave := g.enter()
		if text += g.fill(head); strings.HasPrefix(head, "for") {
			g.exits = []string{"break", "continue"}
		}
		text += g.childLoop(f, outermost) + g.block(g.IntN(2)) + g.exit() + "}\n"
		leave()
	}
	return text + g.finish(mark)
}

func (g *generator) childLoop(f family, outermost bool) string {
	text, total := g.freshTotal()
	index, count := g.name("j"), f.counts+"[wrap("+g.index+", n)]"
	defer g.enter()()
	text += g.startLoop(index, total, g.IntN(3)) + parallelFor(index, pick(g, "N("+count+")", "Range("+count+"/3, "+count+")"))
	if !outermost {
		return text + g.body() + "}\n"
	}
	g.addPlace(f.cells.elem, fmt.Sprintf("%s[i*%d+%s]", f.cells.name, maxChildren, index), f.cells.name, true)
	if g.oneIn(4) {
		return text + g.parent(f, false) + "}\n"
	}
	return text + g.body() + "}\n"
}

// recursiveLaunch gives each of a few iterations a part of an array, which a function hands down in ever smaller parts.
func (g *generator) recursiveLaunch() string {
	arrays, swaps := g.twoOfAType()
	forks, name, given := !g.oneIn(3), g.name("recurse")+Suffix, g.someType()
	second := arrays[1].name
	if swaps = swaps && g.oneIn(2); swaps {
		second += "[lo:hi]"
	}
	function := g.recursiveFunction(name, arrays[0].elem, arrays[1].elem, given, swaps, forks)
	g.declarations += function
	defer g.enter()()
	g.forget("sum")
	parts := pick(g, "1", "min(n, 5)", "n")
	text := g.startLoop("i", nil, 0) + parallelFor("i", "N("+parts+")")
	text += g.fill("lo, hi := n*i/$P, n*(i+1)/$P\nkept := i\n", "P", "max("+parts+", 1)")
	call := fmt.Sprintf("%s(%s[lo:hi], %s, %s, &kept, &sum, n, m, off)\n", name, arrays[0].name, second, g.operand(given))
	if g.oneIn(3) {
		call = "if " + g.condition(0) + " {\n" + call + "}\n"
	}
	return text + call + pick(g, "", "sum += kept * (i+1)\n") + "}\n"
}

func (g *generator) recursiveFunction(name string, first, second, given *typ, swaps, forks bool) string {
	defer g.enter()()
	g.scope = scope{index: "size", depth: min(g.depth, 1), inLaunch: true, exits: []string{"return"}}
	g.addConstant("n", intType)
	g.addConstant("size", intType)
	g.addVariable("given", given)
	g.vectors = []vector{{name: "own", elem: first, length: "size", usual: "0", writable: true}, {name: "other", elem: second, length: "n", usual: "size%n"}}
	if swaps {
		g.vectors[1] = vector{name: "other", elem: second, length: "size", usual: "0", writable: true}
	}
	if !forks {
		g.addPlace(intType, "(*kept)", "kept", true)
	}
	g.addUpdate(func() string { return g.fill("*total += $i\n") })
	body := "size := len(own)\nif size == 0 {\nreturn\n}\n" + g.newLocal() + g.body()
	if g.oneIn(3) {
		body += g.loopOverOwn()
	}
	call := func(part, parts string) string {
		bounds := g.fill("[1+(size-1)*$K/$P:1+(size-1)*($K+1)/$P]", "K", part, "P", parts)
		arrays := "own" + bounds + ", other"
		if swaps {
			arrays = pick(g, "other"+bounds+", own"+bounds, arrays+bounds)
		}
		text := fmt.Sprintf("%s(%s, %s, kept, total, n, m, off)\n", name, arrays, g.operand(given))
		if g.oneIn(4) {
			return "if " + part + " == 0 || " + g.condition(0) + " {\n" + text + "}\n"
		}
		return text
	}
	parts := pick(g, "2", "3", "(1+size%4)")
	switch {
	case forks:
		// The calls must not read what their siblings write.
		if g.dropAliases(); swaps {
			g.vectors = nil
		}
		g.vectors = those(g.vectors, func(v vector) bool { return v.name != "own" })
		g.freeze()
		body += parallelFor("part", "N("+parts+")") + call("part", parts) + "}\n"
	case g.oneIn(3):
		body += call("0", "1")
	case g.oneIn(2):
		body += call("1", "2") + call("0", "2")
	default:
		body += "for part := range " + parts + " {\n" + g.effect() + call("part", parts) + "}\n"
	}
	return fmt.Sprintf("\nfunc %s(own []%s, other []%s, given %s, kept, total *int, n, m, off int) {\n%s}\n", name, first.name, second.name, given.name, body)
}

func (g *generator) loopOverOwn() string {
	text, total := g.freshTotal()
	defer g.enter()()
	elem := g.vectors[0].elem
	g.vectors = g.vectors[1:]
	text += g.startLoop("j", total, g.IntN(2)) + parallelFor("j", "N(size)")
	g.addPlace(elem, "own[j]", "own", true)
	return text + g.body() + "}\n"
}
