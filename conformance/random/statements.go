package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A generator writes one program. Each of its par loops keeps its promise: an array that a loop
// writes is used there only at the loop's own index.
type generator struct {
	*rand.Rand
	names int
	// arrays gives the element type of each flat array, all of length n.
	arrays []variable
	// written are the arrays that the current par loop may write, and element how it indexes them.
	written []string
	// margin is how far the index is from both ends of the arrays.
	margin int
	// column is the inner index of a loop over a grid, or "".
	column string
	locals []variable
	// exits are the branch statements that may be used here.
	exits []string
	// reductions are the statements that the current loop may still use.
	reductions []func() string
}

type variable struct {
	name, typ string
	fixed     bool
}

var types = []string{"float64", "float32", "int", "int32", "uint8"}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) program() string {
	for i, names := range [][]string{{"a", "b", "c"}, {"f", "g"}, {"k", "m"}, {"w", "x"}, {"u", "v"}} {
		for _, name := range names {
			g.arrays = append(g.arrays, variable{name: name, typ: types[i]})
		}
	}
	// Few arrays make loops meet more often.
	g.Shuffle(len(g.arrays), func(i, j int) { g.arrays[i], g.arrays[j] = g.arrays[j], g.arrays[i] })
	g.arrays = g.arrays[:2+g.IntN(4)]
	text := "all = true\nscale := 1.5\n_ = scale\n"
	g.locals = []variable{{"scale", "float64", true}, {"n", "int", true}}
	for range g.IntN(3) {
		t := variable{name: g.name("t"), typ: pick(g, g.arrays...).typ}
		text += fmt.Sprintf("%s := make([]%s, n)\n_ = %[1]s\n", t.name, t.typ)
		g.arrays = append(g.arrays, t)
	}
	return text + g.hostBlock(2+g.IntN(3), 1) + "return sum, least, at, all\n"
}

func (g *generator) hostBlock(loops, depth int) string {
	text := ""
	for range loops {
		switch x, y := pick(g, g.arrays...), pick(g, g.arrays...); g.IntN(14) {
		case 0:
			text += "scale = float64(sum%5) / 2\n"
		case 1:
			text += fmt.Sprintf("if n > 2 {\n%s[1] = %[1]s[n-1]\n}\n", x.name)
		case 2:
			if x.typ == y.typ && x != y {
				text += fmt.Sprintf("%[1]s, %[2]s = %[2]s, %[1]s\n", x.name, y.name)
			}
		case 3, 4:
			if depth > 0 {
				text += pick(g, "for range 2", "if sum%2 == 0") + " {\n" + g.hostBlock(2, depth-1) + "}\n"
			}
		}
		text += g.parLoop()
	}
	return text
}

func (g *generator) parLoop() string {
	outer := g.locals
	defer func() { g.locals = outer }()
	g.written, g.margin, g.column, g.exits = nil, pick(g, 0, 0, 0, 0, 1), "", []string{"continue"}
	for range 1 + g.IntN(2) {
		g.written = append(g.written, pick(g, g.arrays...).name)
	}
	g.reductions = []func() string{
		func() string { return pick(g, "sum += ", "sum = sum - ") + g.operand("int") + "\n" },
		func() string { return "all = all && " + g.condition(1) + "\n" },
		func() string {
			return fmt.Sprintf("if e := %s; e %s least {\nleast, at = e, i\n}\n", g.expression("float64", 1), pick(g, "<", "<="))
		},
	}
	g.locals = append(slices.Clip(g.locals), variable{"i", "int", true})
	head := fmt.Sprintf("for i := range par.Range(%d, %s-%[1]d) {\n_ = i\n", g.margin, pick(g, "n", "n", "len("+g.written[0]+")"))
	if g.IntN(4) > 0 {
		return head + g.block(1+g.IntN(3), 3) + g.store() + "}\n"
	}
	g.written = []string{pick(g, "p", "q")}
	for range 1 + g.IntN(2) {
		g.column, g.reductions = "j", g.reductions[:min(1, len(g.reductions))]
		inside := g.locals
		g.locals = append(slices.Clip(g.locals), variable{"j", "int", true})
		head += pick(g, "for j := range par.N(len(p[0])) {\n", "for j := range par.N(len(q[i])) {\n", "for j := range p[i] {\n") +
			g.block(g.IntN(3), 2) + g.store() + "}\n"
		g.locals = inside
	}
	return head + "}\n"
}

func (g *generator) store() string {
	name := pick(g, g.written...)
	element, typ := name+"[i][j]", "float64"
	if g.column == "" {
		element, typ = name+"[i]", g.arrays[slices.IndexFunc(g.arrays, func(v variable) bool { return v.name == name })].typ
	}
	return fmt.Sprintf("%s %s %s\n", element, pick(g, "=", "=", "+=", "-="), g.expression(typ, 2))
}

func (g *generator) block(statements, depth int) string {
	text := ""
	for range statements {
		text += g.statement(depth)
	}
	return text
}

func (g *generator) scoped(depth int, extra ...variable) string {
	outer := g.locals
	defer func() { g.locals = outer }()
	g.locals = slices.Concat(g.locals, extra)
	return g.block(1+g.IntN(3), depth-1)
}

func (g *generator) statement(depth int) string {
	switch choice := g.IntN(12); {
	case choice < 2:
		local := variable{name: g.name("l"), typ: pick(g, types...)}
		text := fmt.Sprintf("%s := %s\n_ = %[1]s\n", local.name, g.expression(local.typ, 2))
		g.locals = append(slices.Clip(g.locals), local)
		return text
	case choice < 5:
		if local := g.locals[len(g.locals)-1-g.IntN(min(3, len(g.locals)))]; !local.fixed {
			return fmt.Sprintf("%s %s %s\n", local.name, pick(g, "=", "+="), g.expression(local.typ, 2))
		}
	case choice == 5 && len(g.reductions) > 0:
		at := g.IntN(len(g.reductions))
		reduction := g.reductions[at]
		if at > 0 {
			g.reductions = slices.Delete(slices.Clone(g.reductions), at, at+1)
		}
		return reduction()
	case choice == 6:
		return fmt.Sprintf("if %s {\n%s\n}\n", g.condition(1), pick(g, g.exits...))
	case depth > 0 && choice < 9:
		text := fmt.Sprintf("if %s {\n%s}", g.condition(2), g.scoped(depth))
		if g.IntN(2) == 0 {
			text += " else {\n" + g.scoped(depth) + "}"
		}
		return text + "\n"
	case depth > 0 && choice < 11:
		return g.plainLoop(depth)
	}
	return g.store()
}

func (g *generator) plainLoop(depth int) string {
	index, label, outer := g.name("s"), g.name("L"), g.exits
	small := func() string { return pick(g, "3", "n%7", g.operand("int")+"&7", "i%5") }
	head := pick(g,
		fmt.Sprintf("for %s := range %s", index, small()),
		fmt.Sprintf("for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++", index, small(), small()),
		fmt.Sprintf("for %[1]s := %[2]s; %[1]s >= 0; %[1]s -= 2", index, small()),
		fmt.Sprintf("for %[1]s := 1; %[1]s < 9 && %[2]s; %[1]s *= 2", index, g.condition(0)))
	g.exits = append(slices.Clip(g.exits), "break", "break "+label, "continue "+label)
	defer func() { g.exits = outer }()
	return fmt.Sprintf("%[1]s:\n%[2]s {\n%[3]sif %[4]s > 99 {\nbreak %[1]s\n}\n}\n", label, head, g.scoped(depth, variable{index, "int", true}), index)
}
