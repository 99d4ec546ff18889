package main

import (
	"fmt"
	"slices"
	"strings"
)

func isFloat(typ string) bool { return strings.HasPrefix(typ, "float") }

// convert keeps clear of the conversions whose result Go leaves open.
func convert(text, from, to string) string {
	if isFloat(from) && !isFloat(to) {
		text = "whole(float64(" + text + "))"
	}
	return to + "(" + text + ")"
}

// operand returns a variable or an element, as a typ.
func (g *generator) operand(typ string) string {
	if g.IntN(3) == 0 {
		local := g.locals[len(g.locals)-1-g.IntN(min(5, len(g.locals)))]
		return convert(local.name, local.typ, typ)
	}
	array, index := pick(g, g.arrays...), "i"
	if g.column != "" && g.IntN(3) > 0 {
		array = variable{name: pick(g, "p", "q"), typ: "float64"}
	}
	if !slices.Contains(g.written, array.name) && g.IntN(4) == 0 {
		index = pick(g, "n-1-i", "0", "i/2", fmt.Sprint("i+", g.margin), fmt.Sprint("i-", g.margin), "wrap("+g.operand("int")+", n)")
	}
	if array.name == "p" || array.name == "q" {
		index += "][j"
	}
	return convert(array.name+"["+index+"]", array.typ, typ)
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
	return strings.NewReplacer("X", x, "Y", y, "T(", typ+"(").Replace(pick(g, forms...))
}

func (g *generator) condition(depth int) string {
	if depth > 0 && g.IntN(3) == 0 {
		return fmt.Sprintf(pick(g, "(%s && %s)", "(%s || %s)", "!(%s && %s)"), g.condition(depth-1), g.condition(depth-1))
	}
	typ := pick(g, types...)
	return fmt.Sprintf("%s %s %s", g.expression(typ, g.IntN(2)), pick(g, "<", "<=", ">", "!="), pick(g, g.operand(typ), "1"))
}
