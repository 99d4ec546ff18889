package program

import (
	"fmt"
	"strings"
)

// A function is a helper, a method or a closure that has no effects.
type function struct {
	name            string
	params, results []*typ
	// isMethod makes the first parameter the receiver.
	isMethod bool
	// seesWrites is set for a closure that may read what others write.
	seesWrites bool
}

func (g *generator) call(f function) string {
	var args []string
	for _, t := range f.params {
		args = append(args, g.operand(t))
	}
	if f.isMethod {
		return args[0] + "." + f.name + "(" + strings.Join(args[1:], ", ") + ")"
	}
	return f.name + "(" + strings.Join(args, ", ") + ")"
}

// variables brings new ones into scope, and returns each as "name type".
func (g *generator) variables(prefix string, types []*typ) []string {
	var list []string
	for _, t := range types {
		name := g.name(prefix)
		g.addVariable(name, t)
		list = append(list, name+" "+t.name)
	}
	return list
}

func (g *generator) someTypes(count int) []*typ {
	var types []*typ
	for range count {
		types = append(types, g.someType())
	}
	return types
}

// functionBody writes the results and the body of a function whose parameters are in scope.
func (g *generator) functionBody(results []*typ) string {
	g.exits, g.updates = []string{"return"}, nil
	var values []string
	mark, list := len(g.places), g.variables("out", results)
	text := g.block(g.few())
	for _, t := range results {
		value := g.expression(t, 1)
		if t.isNumber() {
			value += g.terms(g.places[mark:], t)
			mark = len(g.places)
		}
		values = append(values, value)
	}
	return fmt.Sprintf("(%s) {\n%sreturn %s\n}\n", strings.Join(list, ", "), text, strings.Join(values, ", "))
}

// use brings a new function into scope, and keeps the results of one call.
func (g *generator) use(f function) string {
	call := g.call(f)
	var names []string
	for _, t := range f.results {
		names = append(names, g.name("l"))
		g.addVariable(names[len(names)-1], t)
	}
	g.functions = append(g.functions, f)
	return fmt.Sprintf("%s := %s\n%s_ = %[1]s\n", strings.Join(names, ", "), call, strings.Repeat("_, ", len(names)-1))
}

// helper declares a function, a method or a generic function, and calls it.
func (g *generator) helper() string {
	f := function{name: g.name("helper") + Suffix, params: g.someTypes(1 + g.IntN(2)), results: g.someTypes(1 + g.IntN(2))}
	// The body needs an index and a size like any other code.
	f.params = append(f.params, intType)
	declared, typeParameters := f, ""
	switch g.IntN(4) {
	case 0:
		f.isMethod, f.params[0] = true, pick(g, levelType, metresType, pointType, cellType)
	case 1:
		typeParameters = "[T integer]"
		f.params[0] = g.typeThat((*typ).isInteger)
		f.results[0] = f.params[0]
		declared.params = append([]*typ{typeParameter}, f.params[1:]...)
		declared.results = append([]*typ{typeParameter}, f.results[1:]...)
	}
	leave, risks := g.enter(), g.risksLeft
	g.scope, g.risksLeft = scope{index: "n", depth: min(g.depth, 1), inLaunch: g.inLaunch}, 0
	g.addConstant("n", intType)
	params := append(g.variables("in", declared.params[:len(f.params)-1]), "n int")
	head := fmt.Sprintf("func %s%s(%s) ", f.name, typeParameters, strings.Join(params, ", "))
	if f.isMethod {
		head = fmt.Sprintf("func (%s) %s(%s) ", params[0], f.name, strings.Join(params[1:], ", "))
	}
	// Callers pass any int, and the rest of the generator takes n to be a length.
	body := strings.Replace(g.functionBody(declared.results), "{\n", "{\nn &= 63\n", 1)
	g.declarations += "\n" + head + body
	leave()
	g.risksLeft = risks
	return g.use(f)
}

func (g *generator) closure() string {
	if g.oneIn(2) && len(g.writable()) > 0 {
		return g.closureWithEffects()
	}
	f := function{name: g.name("f"), params: g.someTypes(g.IntN(3)), results: g.someTypes(1), seesWrites: g.inLaunch && g.oneIn(2)}
	leave := g.enter()
	if !f.seesWrites {
		g.dropAliases()
		g.places = those(g.places, func(p place) bool { return !p.writable })
		g.vectors = those(g.vectors, func(v vector) bool { return !v.writable })
	}
	g.freeze()
	g.depth--
	text := fmt.Sprintf("%s := func(%s) ", f.name, strings.Join(g.variables("in", f.params), ", ")) + g.functionBody(f.results)
	leave()
	return text + g.use(f)
}

func (g *generator) closureWithEffects() string {
	f := function{name: g.name("do"), params: g.someTypes(g.IntN(2))}
	leave := g.enter()
	g.exits, g.width = []string{"return"}, ""
	text := fmt.Sprintf("%s := func(%s) {\n", f.name, strings.Join(g.variables("in", f.params), ", ")) + g.nested() + "}\n"
	leave()
	g.actions = append(g.actions, func() string { return g.call(f) + "\n" })
	return text + g.call(f) + "\n"
}

func (g *generator) action() string {
	if len(g.actions) == 0 {
		return ""
	}
	return pick(g, g.actions...)()
}
