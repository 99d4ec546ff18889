package program

import (
	"fmt"
	"strings"
)

// hostBlock writes some par loops, and the host code between them.
func (g *generator) hostBlock(loops int, nests bool) string {
	text, mark := "", len(g.places)
	for range loops {
		for g.oneIn(5) {
			text += g.hostStatement()
		}
		options := []option{{44, g.launch}, {1, g.tiledLaunch}, {2, g.flatGridLaunch}, {1, g.histogramLaunch}, {3, g.libraryLaunch}, {3, g.launchInHelper}}
		if nests {
			options = append(options, option{3, g.hostControl}, option{3, g.timeLoop})
		}
		if g.irregular {
			options = append(options, option{80, g.raggedLaunch}, option{80, g.recursiveLaunch})
		}
		text += g.choose(options...)
	}
	if g.oneIn(8) {
		text += g.hostStatement()
	}
	if len(g.places) > mark {
		text += "sum = sum" + g.terms(g.places[mark:], intType) + "\n"
	}
	return text
}

func (g *generator) hostControl() string {
	defer g.enter()()
	g.inHostControl = true
	head := "if " + g.condition(0)
	if !g.oneIn(3) {
		head, g.exits = "for range "+pick(g, "2", "3", "n%4"), []string{"break", "continue"}
	}
	return head + " {\n" + g.hostBlock(1+g.IntN(2), false) + g.exit() + "}\n"
}

// timeLoop writes a stencil whose buffers swap after each step.
func (g *generator) timeLoop() string {
	arrays, ok := g.twoOfAType()
	if !ok {
		return ""
	}
	defer g.enter()()
	step := g.name("step")
	text := g.fill("for $S := range $N {\n_ = $S\n", "S", step, "N", pick(g, "2", "5", "n%4"))
	g.addConstant(step, intType)
	stencil := pick(g,
		sweep{parallelFor("i", "Range(1, n-1)"), [][]string{{"i"}}, []string{"i-1", "i+1"}},
		sweep{parallelFor("i", "Range(2, n-2)"), [][]string{{"i"}}, []string{"i-2", "i+1", "i+2"}})
	text += g.launchOver(arrays, &stencil)
	return text + g.fill(pick(g, "$A, $B = $B, $A", "$A, $B = $B, $A", "copy($B, $A)"), "A", arrays[0].name, "B", arrays[1].name) + "\n}\n"
}

// twoOfAType returns the arrays in an order that starts with two of one type, if there is one.
func (g *generator) twoOfAType() ([]array, bool) {
	arrays := shuffled(g, g.arrays)
	for i := 1; i < len(arrays); i++ {
		if arrays[i].elem == arrays[0].elem {
			arrays[1], arrays[i] = arrays[i], arrays[1]
			return arrays, true
		}
	}
	return arrays, false
}

// libraryLaunch calls a generic function that has a par loop.
func (g *generator) libraryLaunch() string {
	arrays, two := g.twoOfAType()
	t := arrays[0].elem
	forms := []string{"setAll($A, $x)"}
	if t.isNumber() {
		forms = append(forms, "addTo($A[:n/2], $A[n/2:])", "mapInto($A, $A, func(e $T) $T { return e - $y })")
	}
	if t.isNumber() && two {
		forms = append(forms, "addTo($A, $B)", "addTo($A[n/4:], $B[n/3:])", "mapInto($A, $B, func(e $T) $T { return $T(e * $y) })")
	}
	if t.isInteger() {
		forms = append(forms, "sum += int(dot($A, $A))")
	}
	// The closures run in a par loop, which may use nothing that it could write.
	defer g.enter()()
	g.dropAliases()
	return g.expand(pick(g, forms...)+"\n", t, 0, "A", arrays[0].name, "B", arrays[1].name)
}

// launchInHelper moves a par loop into a function of its own.
func (g *generator) launchInHelper() string {
	name, arrays, result := g.name("stage")+Suffix, shuffled(g, g.arrays)[:2], g.typeThat((*typ).isScalar)
	leave := g.enter()
	g.scope = scope{index: "n", depth: g.depth, arrays: []array{{"dst", arrays[0].elem}, {"src", arrays[1].elem}}}
	g.addConstant("n", intType)
	g.addVariable("result", result)
	body := g.launch()
	leave()
	g.declarations += fmt.Sprintf("\nfunc %s(dst []%s, src []%s, n, m, off int) (result %s) {\n%sreturn result\n}\n",
		name, arrays[0].elem.name, arrays[1].elem.name, result.name, body)
	return g.declare(g.name("l"), result, fmt.Sprintf("%s(%s, %s, n, m, off)", name, arrays[0].name, arrays[1].name))
}

func (g *generator) hostStatement() string {
	scalarCode := func() string {
		depth := g.depth
		defer func() { g.depth = depth }()
		g.depth = 1
		return g.statement()
	}
	return g.choose(option{6, scalarCode}, option{2, g.hostElements}, option{2, g.opaqueCall}, option{4, g.wholeArrays},
		option{1, g.hostLoop}, option{2, g.temporary}, option{1, g.arrayInStruct}, option{1, g.gridStatement})
}

func (g *generator) temporary() string {
	like := pick(g, g.arrays...)
	t := array{g.name("t"), like.elem}
	g.arrays = append(g.arrays, t)
	made := "make([]" + t.elem.name + ", n)"
	// A clone's capacity is unspecified, so it is the length that the programs may slice up to.
	return define(t.name, pick(g, made, made, made, "slices.Clip(slices.Clone("+like.name+"))"))
}

// arrayInStruct renames an array for good. If the old name came back after a swap, two arrays would be one.
func (g *generator) arrayInStruct() string {
	if g.inHostControl {
		return ""
	}
	a, box := &g.arrays[g.IntN(len(g.arrays))], g.name("box")
	text := define(box, pick(g, "", "&")+"holder["+a.elem.name+"]{n, "+a.name+"}")
	a.name = box + ".data"
	return text
}

func (g *generator) useArraysSerially(usual string, others ...string) {
	for _, a := range g.arrays {
		g.vectors = append(g.vectors, vector{name: a.name, elem: a.elem, length: "n", usual: usual, others: others, writable: true})
	}
}

func (g *generator) hostElements() string {
	defer g.enter()()
	g.useArraysSerially("1")
	for _, grid := range g.grids {
		g.vectors = append(g.vectors, vector{name: grid.name + "[n-1]", elem: grid.elem, length: "m", usual: "0", writable: true})
	}
	return "if n > 2 {\n" + g.assignment() + g.assignment() + "}\n"
}

// hostLoop writes a plain loop, which may depend on its order.
func (g *generator) hostLoop() string {
	defer g.enter()()
	g.addConstant("i", intType)
	g.index = "i"
	g.useArraysSerially("i", "i-1")
	body := g.assignment()
	if g.oneIn(3) {
		body += g.assignment()
	}
	return "for i := 1; i < n; i++ {\n" + body + "}\n"
}

func (g *generator) opaqueCall() string {
	return g.fill(pick(g, "sum += digest($A)", "sum ^= digest($A[n/2:])", "slices.Reverse($A)", "slices.Reverse($A[:n/2])")+"\n",
		"A", pick(g, g.arrays...).name)
}

func (g *generator) wholeArrays() string {
	arrays, two := g.twoOfAType()
	forms := []string{"clear($A)", "clear($A[n/3:n/2])", "copy($A, $A[n/3:])", "copy($A[n/3:], $A)"}
	if two {
		forms = append(forms, "$A, $B = $B, $A", "$A, $B = $B, $A", "$A, $B = $B, $A", "copy($A, $B)", "copy($A[n/2:], $B)")
	}
	// These are many kernels each, and the same ones every time.
	if arrays[0].elem.isInteger() && g.oneIn(16) {
		forms = []string{"sum += int(par.Scan($A, $A))", "sum += int(par.Scan($A, $A))", "par.Sort($A[n/4:])"}
		if two {
			forms[0] = "sum += int(par.Scan($A[:n], $B[:n]))"
		}
	}
	return g.fill(pick(g, forms...)+"\n", "A", arrays[0].name, "B", arrays[1].name)
}

func (g *generator) gridStatement() string {
	if len(g.grids) == 0 {
		return ""
	}
	grids := shuffled(g, g.grids)
	form := pick(g, "$A, $B = $B, $A", "sum ^= digest($A)", "slices.Reverse($A)", "if n > 1 {\n$A[0], $A[n-1] = $A[n-1], $A[0]\n}",
		"$G := sinter.Make2[$T](n, m)\n_ = $G", "$G := make([][]$T, n)\nfor r := range $G {\n$G[r] = make([]$T, m)\n}")
	made := array{g.name("grid"), grids[0].elem}
	if strings.HasPrefix(form, "$G") {
		g.grids = append(g.grids, made)
	}
	return g.expand(form+"\n", made.elem, 0, "A", grids[0].name, "B", grids[1].name, "G", made.name)
}
