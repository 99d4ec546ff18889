package main

import (
	"fmt"
	"slices"
)

func (g *generator) block(statements, depth int) string {
	text := ""
	for range statements {
		text += g.statement(depth)
	}
	return text
}

func (g *generator) scoped(depth int) string {
	defer g.enter()()
	return g.block(1+g.IntN(3), depth-1)
}

func (g *generator) statement(depth int) string {
	if g.team != nil && g.oneIn(3) {
		return g.teamStatement()
	}
	switch choice := g.IntN(26); {
	case choice < 4:
		return g.newLocal()
	case choice < 8:
		return g.assignment()
	case choice < 12 && len(g.updates) > 0:
		return pick(g, g.updates...)()
	case choice == 12 || choice == 13:
		return g.exit()
	case choice == 14 && g.mayFail:
		g.mayFail = false
		return "failIf(n == failingSize && " + g.condition(0) + ", 1)\n"
	case depth > 0 && choice == 15:
		return g.reducingLoop(depth)
	case depth > 0 && choice > 15 && choice < 20:
		text := fmt.Sprintf("if %s {\n%s}", g.condition(2), g.scoped(depth))
		if g.oneIn(2) {
			text += " else {\n" + g.scoped(depth) + "}"
		}
		return text + "\n"
	case depth > 0 && choice > 19 && choice < 24:
		return g.plainLoop(depth)
	}
	return g.store()
}

func (g *generator) newLocal() string {
	local := variable{name: g.name("l"), typ: pick(g, types...)}
	return g.declare(local, g.expression(local.typ, 2))
}

func (g *generator) assignment() string {
	free := slices.DeleteFunc(slices.Clone(g.locals), func(v variable) bool { return v.fixed || v.typ == "bool" })
	if len(free) == 0 {
		return g.store()
	}
	local := pick(g, free...)
	return fmt.Sprintf("%s %s %s\n", local.name, pick(g, "=", "+="), g.expression(local.typ, 2))
}

func (g *generator) store() string {
	if len(g.writes) == 0 {
		return ""
	}
	e := pick(g, g.writes...)
	return fmt.Sprintf("%s %s %s\n", e.text(), pick(g, "=", "=", "+=", "-="), g.expression(e.typ, 2))
}

func (g *generator) exit() string {
	return fmt.Sprintf("if %s {\n%s\n}\n", g.condition(1), pick(g, g.exits...))
}

func (g *generator) plainLoop(depth int) string {
	index, label := g.name("s"), g.name("L")
	small := func() string { return pick(g, "3", "n%7", g.operand("int")+"&7", "i%5") }
	head := pick(g,
		fmt.Sprintf("for %s := range %s", index, small()),
		fmt.Sprintf("for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++", index, small(), small()),
		fmt.Sprintf("for %[1]s := %[2]s; %[1]s >= 0; %[1]s -= 2", index, small()),
		fmt.Sprintf("for %[1]s := 1; %[1]s < 9 && %[2]s; %[1]s *= 2", index, g.condition(0)))
	defer g.enter()()
	g.exits = append(g.exits, "break", "break "+label, "continue "+label)
	g.locals = append(g.locals, variable{index, "int", true})
	return fmt.Sprintf("%[1]s:\n%[2]s {\n%[3]sif %[4]s > 99 {\nbreak %[1]s\n}\n}\n", label, head, g.scoped(depth), index)
}
