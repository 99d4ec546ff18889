package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A generator writes one program. Its par loops keep their promise, because each starts
// by narrowing the scope to what its iterations can use without a race.
type generator struct {
	*rand.Rand
	scope
	names int
	// mayFail is set until the program has its one failure, so that the error does not depend on order.
	mayFail bool
	// pendingSum names the last local if the next par loop is to add to it.
	pendingSum string
}

// A scope is what a statement may use.
type scope struct {
	locals []variable
	// arrays are the flat ones, all of length n.
	arrays        []variable
	reads, writes []element
	// updates write the reductions and accumulations of the par loops around.
	updates []func() string
	// exits are the branch statements that may be used.
	exits []string
	// team is nil except in the serial code of a team.
	team *team
}

type variable struct {
	name, typ string
	fixed     bool
}

// An element writes one that is safe to use, perhaps another each time.
type element struct {
	typ  string
	text func() string
}

var types = []string{"float64", "float32", "int", "int32", "uint8"}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// enter starts a scope, and returns what ends it.
func (g *generator) enter() (leave func()) {
	outer := g.scope
	g.locals, g.arrays, g.exits = slices.Clone(g.locals), slices.Clone(g.arrays), slices.Clone(g.exits)
	g.reads, g.writes, g.updates = slices.Clone(g.reads), slices.Clone(g.writes), slices.Clone(g.updates)
	if g.team != nil {
		g.team = &team{g.team.width, slices.Clone(g.team.vectors), g.team.cells}
	}
	return func() { g.scope = outer }
}

func (g *generator) declare(v variable, value string) string {
	g.locals = append(g.locals, v)
	return fmt.Sprintf("%s := %s\n_ = %[1]s\n", v.name, value)
}

// own lets the current iteration read and write one element.
func (g *generator) own(typ, text string) {
	e := element{typ, func() string { return text }}
	g.reads, g.writes = append(g.reads, e), append(g.writes, e)
}

// anywhere returns the elements of an array. Most are at the usual index, which lets loops fuse.
func (g *generator) anywhere(array variable, length, usual string, others ...string) element {
	return element{array.typ, func() string {
		index := usual
		if g.oneIn(8) {
			index = "wrap(" + g.operand("int") + ", " + length + ")"
		} else if g.oneIn(4) {
			index = pick(g, append([]string{"0", length + "-1-(" + usual + ")", "(" + usual + ")/2"}, others...)...)
		}
		return array.name + "[" + index + "]"
	}}
}

// twoOfAType returns different arrays, if it happens on some.
func (g *generator) twoOfAType(arrays []variable) (x, y variable, ok bool) {
	x = pick(g, arrays...)
	others := slices.DeleteFunc(slices.Clone(arrays), func(y variable) bool { return y.typ != x.typ || y == x })
	if len(others) == 0 {
		return x, x, false
	}
	return x, pick(g, others...), true
}

func (g *generator) program() string {
	for i, names := range [][]string{{"a", "b", "c"}, {"f", "g"}, {"k", "m"}, {"w", "x"}, {"u", "v"}} {
		for _, name := range names {
			g.arrays = append(g.arrays, variable{name: name, typ: types[i]})
		}
	}
	// Few arrays make loops meet more often.
	g.Shuffle(len(g.arrays), func(i, j int) { g.arrays[i], g.arrays[j] = g.arrays[j], g.arrays[i] })
	g.arrays, g.mayFail = g.arrays[:2+g.IntN(4)], g.oneIn(2)
	g.locals = []variable{{"n", "int", true}, {"all", "bool", false}, {"at", "int", false}, {"least", "float64", false}, {"sum", "int", false}}
	text := "sum, least, at, all = n, float64(n%3), n/2, n != 8\n"
	for range g.IntN(3) {
		text += g.temporary()
	}
	text += g.hostBlock(2+g.IntN(2), 1)
	for _, local := range g.locals[5:] {
		text += "sum ^= " + convert(local.name, local.typ, "int") + "\n"
	}
	return text + "failIf(n == failingSize, 0)\nreturn sum, least, at, all\n"
}
