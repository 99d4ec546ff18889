package main

import (
	"fmt"
	"slices"
)

// freshSum may declare a float for the next par loop to add to. It holds only small
// whole numbers, so the order of the additions does not show.
func (g *generator) freshSum() string {
	if !g.oneIn(4) {
		return ""
	}
	g.pendingSum = g.name("total")
	return g.declare(variable{name: g.pendingSum, typ: "float64"}, g.exactTerm())
}

func (g *generator) exactTerm() string { return "float64(int8(" + g.operand("int") + "))" }

// startReductions is called on entering a par loop. It takes some variables out of scope to reduce into, and fixes the rest.
func (g *generator) startReductions(position string) {
	if total := g.pendingSum; total != "" {
		g.locals, g.pendingSum = g.locals[:len(g.locals)-1], ""
		g.addUpdate(func() string { return fill(pick(g, "X += Y", "X = X - Y", "X = Y + X"), total, g.exactTerm()) + "\n" })
	}
	for range g.IntN(3) {
		if v, ok := g.takeVariable(""); ok {
			g.reduceInto(v, position)
		}
	}
	g.fixLocals()
}

// fixLocals keeps the iterations of a par loop from assigning what they share.
func (g *generator) fixLocals() {
	for i := range g.locals {
		g.locals[i].fixed = true
	}
}

func (g *generator) addUpdate(update func() string) { g.updates = append(g.updates, update) }

// takeVariable removes one that may be assigned from the scope. An empty typ stands for any.
func (g *generator) takeVariable(typ string) (variable, bool) {
	for _, i := range g.Perm(len(g.locals)) {
		if v := g.locals[i]; !v.fixed && (typ == "" || v.typ == typ) {
			g.locals = slices.Delete(g.locals, i, i+1)
			return v, true
		}
	}
	return variable{}, false
}

func (g *generator) reduceInto(v variable, position string) {
	switch {
	case v.typ == "bool":
		form := pick(g, "X = X && Y\n", "X = X || Y\n")
		g.addUpdate(func() string { return fill(form, v.name, g.condition(1)) })
	case g.oneIn(6):
		g.addUpdate(func() string {
			return fmt.Sprintf("if (%s+%s)%%3 == 0 {\n%s = %s\n}\n", position, g.operand("int"), v.name, g.operand(v.typ))
		})
	case g.oneIn(4) || isFloat(v.typ) && g.oneIn(2):
		g.contest(v, position)
	default:
		forms := g.commuting(v.typ)
		g.addUpdate(func() string { return fill(pick(g, forms...), v.name, g.expression(v.typ, g.IntN(2))) + "\n" })
	}
}

// contest keeps the best value and where it was found.
func (g *generator) contest(key variable, position string) {
	assign := key.name + " = e"
	if at, ok := g.takeVariable("int"); ok {
		assign = fmt.Sprintf("%s, %s = e, %s", key.name, at.name, position)
	}
	beats := pick(g, "<", "<=", ">", ">=")
	g.addUpdate(func() string {
		oftenTied := fmt.Sprintf("%s(%s %% 3)", key.typ, g.operand("int"))
		return fmt.Sprintf("if e := %s; e %s %s {\n%s\n}\n", pick(g, oftenTied, g.expression(key.typ, 1)), beats, key.name, assign)
	})
}

// commuting returns the spellings of one update of X by Y that gives the same bits in any order.
func (g *generator) commuting(typ string) []string {
	all := [][]string{{"X = min(X, Y)"}, {"X = max(X, Y)", "X = max(Y, X)"}}
	if !isFloat(typ) {
		sums := []string{"X += Y", "X -= Y", "X = X - Y", "X = Y + X", "X++"}
		all = append(all, sums, sums, sums, []string{"X *= Y | 1"}, []string{"X &= Y"}, []string{"X |= Y"}, []string{"X ^= Y"})
	}
	return pick(g, all...)
}

// accumulateInto lets iterations share the first length elements of an array.
func (g *generator) accumulateInto(array variable, length string) {
	forms := g.commuting(array.typ)
	g.addUpdate(func() string {
		at := g.name("e")
		return fmt.Sprintf("%s := wrap(%s, %s)\n", at, g.operand("int"), length) +
			fill(pick(g, forms...), array.name+"["+at+"]", g.operand(array.typ)) + "\n"
	})
}

// finish makes sure that a par loop's body does something.
func (g *generator) finish() string {
	text := ""
	if len(g.updates) > 0 {
		text += g.updates[len(g.updates)-1]()
	}
	return text + g.store()
}
