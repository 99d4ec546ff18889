package main

import (
	"fmt"
	"strings"
)

func isFloat(typ string) bool { return strings.HasPrefix(typ, "float") }

// convert keeps clear of the conversions whose result Go leaves open.
func convert(text, from, to string) string {
	if from == "bool" {
		text = "bit(" + text + ")"
	} else if isFloat(from) && !isFloat(to) {
		text = "whole(float64(" + text + "))"
	}
	return to + "(" + text + ")"
}

// fill puts operands, and any further pairs, in place of the capitals in form.
func fill(form, x, y string, pairs ...string) string {
	return strings.NewReplacer(append(pairs, "X", x, "Y", y)...).Replace(form)
}

// operand returns a variable or an element, as a typ. It favours those that came into scope last.
func (g *generator) operand(typ string) string {
	if len(g.reads) == 0 || g.oneIn(3) {
		local := g.locals[max(g.IntN(len(g.locals)), g.IntN(len(g.locals)))]
		return convert(local.name, local.typ, typ)
	}
	e := g.reads[max(g.IntN(len(g.reads)), g.IntN(len(g.reads)))]
	return convert(e.text(), e.typ, typ)
}

func (g *generator) expression(typ string, depth int) string {
	if depth == 0 {
		return g.operand(typ)
	}
	x := g.expression(typ, depth-1)
	y := pick(g, g.expression(typ, g.IntN(depth)), g.operand(typ), fmt.Sprint(1+g.IntN(7)))
	forms := []string{"(X + Y)", "(X - Y)", "T(X * Y)", "min(X, Y)", "max(X, Y)", "(-X)", "clamp(X, 1, Y)"}
	if isFloat(typ) {
		forms = append(forms, "T(X / Y)", "T(math.Sqrt(float64(X)))", "T(math.Floor(float64(X)))")
	} else {
		forms = append(forms, "(X / (Y | 1))", "(X % (Y | 1))", "(X ^ Y)", "(X &^ Y)", "(X << (Y & 7))", "(X >> uint8(Y))")
	}
	return fill(pick(g, forms...), x, y, "T(", typ+"(")
}

func (g *generator) condition(depth int) string {
	if depth > 0 && g.IntN(3) == 0 {
		return fmt.Sprintf(pick(g, "(%s && %s)", "(%s || %s)", "!(%s && %s)"), g.condition(depth-1), g.condition(depth-1))
	}
	typ := pick(g, types...)
	return fmt.Sprintf("%s %s %s", g.expression(typ, g.IntN(2)), pick(g, "<", "<=", ">", "!="), pick(g, g.operand(typ), "1"))
}
