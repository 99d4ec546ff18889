package program

import (
	"cmp"
	"fmt"
)

func parallelFor(index, bounds string) string {
	return fmt.Sprintf("for %s := range par.%s {\n_ = %[1]s\n", index, bounds)
}

// A sweep is the range of a launch, with the indices that are valid in it.
type sweep struct {
	// head may use the array $A.
	head string
	// own lists ways to give each iteration elements of its own, and others are further indices to read at.
	own    [][]string
	others []string
}

func (g *generator) someSweep() sweep {
	usual := [][]string{{"i"}, {"i"}, {"i"}, {"i"}, {"i"}, {"i"}, {"i"}, {"i"}, {"i"}, {"n-1-i"}}
	switch g.IntN(16) {
	case 0, 1:
		return sweep{parallelFor("i", "Range(1, n-1)"), append(usual, []string{"i+1"}), []string{"i-1", "i+1"}}
	case 2:
		return sweep{parallelFor("i", "N(n/2)"), [][]string{{"i"}, {"2*i"}, {"2*i", "2*i+1"}, {"i", "n-1-i"}}, []string{"2*i+1", "i+n/2"}}
	case 3:
		head := g.expand(pick(g, "for i0 := range par.N($T(n%128)) {\ni := int(i0)\n", "for i0 := range par.Range(-3, n-3) {\ni := i0 + 3\n"),
			pick(g, integerTypes...), 0)
		return sweep{head: head + "_ = i\n", own: usual}
	case 4, 5, 6, 7:
		return sweep{head: parallelFor("i", "N(len($A))"), own: usual}
	case 8:
		return sweep{parallelFor("i", "N(n)"), usual, []string{"(i+1)%n", "max(i-1, 0)"}}
	}
	return sweep{head: parallelFor("i", "N(n)"), own: usual}
}

// launch writes an outermost par loop. Each array is written at indices of the iteration's own,
// or accumulated into, or only read.
func (g *generator) launch() string { return g.launchOver(shuffled(g, g.arrays), nil) }

// launchOver writes the first of the arrays, over a given sweep or any.
func (g *generator) launchOver(arrays []array, given *sweep) string {
	text, total := g.freshTotal()
	defer g.enter()()
	text += g.startLoop("i", total, pick(g, 0, 0, 1, 1, 1, 2))
	if g.sweep == nil || g.oneIn(6) {
		g.sweep = new(g.someSweep())
	}
	s := *cmp.Or(given, g.sweep)
	onlyReduces := len(g.updates) > 0 && given == nil && g.oneIn(4)
	if g.lookup != nil {
		g.read(*g.lookup, "i", s.others...)
	}
	for i, a := range arrays {
		switch written := i == 0 && !onlyReduces || i > 1 && g.oneIn(4); {
		case g.lookup != nil && given == nil && !g.oneIn(9):
			g.addPlace(a.elem, a.name+"[i]", a.name, written)
		case written:
			g.own(a, s)
		case given == nil && g.oneIn(6):
			// Only a short array is worth a private copy in each group.
			bins := g.name("bins")
			text += define(bins, a.name+pick(g, "[:min(n, 3)]", "[n/2:min(n, n/2+5)]"))
			g.accumulateInto(bins, a.elem, "len("+bins+")")
		case given == nil && g.oneIn(6):
			g.accumulateInto(a.name, a.elem, pick(g, "n", "min(n, 3)"))
		case g.oneIn(3):
			g.read(a, pick(g, append([]string{"n-1-i", "0", "i/2"}, s.others...)...), "i")
		default:
			g.read(a, "i", s.others...)
		}
	}
	return text + g.fill(s.head, "A", arrays[0].name) + g.choose(option{12, g.body}, option{16, g.gridBody}, option{12, g.jaggedBody}, option{24, g.cubeBody}, option{1, g.teamBody}) + "}\n"
}

func (g *generator) own(a array, s sweep) {
	indices := pick(g, s.own...)
	shift := ""
	if len(indices) == 1 && g.risksLeft > 0 && g.oneIn(8) && g.takeRisk() {
		// Every line that uses the element can fail.
		shift, g.risksTaken = "+off", g.risksTaken+1
	}
	for _, index := range indices {
		g.addPlace(a.elem, a.name+"["+index+shift+"]", a.name, true)
	}
}

func (g *generator) read(a array, usual string, others ...string) {
	g.vectors = append(g.vectors, vector{name: a.name, elem: a.elem, length: "n", usual: usual, others: others})
}

// gridBody writes loops along the rows of grids.
func (g *generator) gridBody() string {
	if len(g.grids) == 0 {
		return ""
	}
	grids := shuffled(g, g.grids)
	switch g.IntN(6) {
	case 0:
		return g.rowTeam(grids[0])
	case 1:
		// Each loop keeps to row i, so the second may read what the first wrote.
		return g.rowLoop(grids, "i") + g.rowLoop(shuffled(g, grids), "i")
	}
	return g.rowLoop(grids, pick(g, "i", "i", "n-1-i", "max(i-1, 0)"))
}

// rowLoop writes row i of the first grid, and reads a row of each of the others.
func (g *generator) rowLoop(grids []array, readRow string) string {
	defer g.enter()()
	written, usual := grids[0].name+"[i]", "j"
	var others []string
	head := g.startLoop("j", nil, g.IntN(2))
	switch g.IntN(6) {
	case 0:
		head, others = head+parallelFor("j", "Range(1, m-1)"), []string{"j-1", "j+1"}
	case 1:
		head, usual = head+parallelFor("j", pick(g, "N(", "Range(i%3, ")+"len("+written+"))"), "min(j, m-1)"
	case 2:
		head, usual = head+"for j := range "+written+" {\n", "j%m"
	default:
		head += parallelFor("j", "N(m)")
	}
	for _, other := range grids[1:] {
		g.vectors = append(g.vectors, vector{name: other.name + "[" + readRow + "]", elem: other.elem, length: "m", usual: usual, others: others})
	}
	g.addPlace(grids[0].elem, written+"[j]", grids[0].name, true)
	return head + g.body() + "}\n"
}

// jaggedBody walks a row that may be empty or nil.
func (g *generator) jaggedBody() string {
	if g.jagged == nil {
		return ""
	}
	row := g.jagged.name + "[i]"
	if g.oneIn(3) {
		g.vectors = append(g.vectors, vector{name: row, elem: g.jagged.elem, length: "len(" + row + ")", usual: "0", writable: true, short: true})
		return "if len(" + row + ") == 0 {\ncontinue\n}\n" + g.rangeLoop() + g.body()
	}
	head := g.startLoop("j", nil, g.IntN(2)) + parallelFor("j", "N(len("+row+"))")
	g.addPlace(g.jagged.elem, row+"[j]", g.jagged.name, true)
	return head + g.body() + "}\n"
}

func (g *generator) cubeBody() string {
	if g.cube == nil {
		return ""
	}
	text := g.startLoop("j", nil, 0) + parallelFor("j", "N(m)") + g.startLoop("k", nil, 0) + parallelFor("k", pick(g, "N(m)", "Range(j, m)"))
	g.addPlace(g.cube.elem, g.cube.name+pick(g, "[i][j][k]", "[i][k][j]"), g.cube.name, true)
	return text + g.body() + "}\n}\n"
}

// flatGridLaunch treats flat arrays as rows of m.
func (g *generator) flatGridLaunch() string {
	text, total := g.freshTotal()
	defer g.enter()()
	text += g.startLoop("i", total, g.IntN(2)) + parallelFor("i", "N(n/m)") + g.startLoop("j", nil, 0) + parallelFor("j", "N(m)")
	arrays := shuffled(g, g.arrays)
	g.own(arrays[0], sweep{own: [][]string{{"i*m+j"}, {"i*m+j"}, {"j*(n/m)+i"}}})
	for _, a := range arrays[1:] {
		g.read(a, "i*m+j", "j*(n/m)+i", "i", "j")
	}
	return text + g.body() + "}\n}\n"
}

// histogramLaunch accumulates floats exactly, into an array that it makes.
func (g *generator) histogramLaunch() string {
	others := g.arrays
	bins := array{g.name("t"), pick(g, float64Type, float32Type, complex128Type)}
	g.arrays = append(g.arrays, bins)
	defer g.enter()()
	text := define(bins.name, "make([]"+bins.elem.name+", n)") + g.startLoop("i", nil, 0) + parallelFor("i", "N(n)")
	for _, a := range others {
		g.read(a, "i")
	}
	length := pick(g, "n", "min(n, 4)")
	g.addUpdate(func() string {
		return g.fill("$A[wrap($i, $L)] += $E\n", "A", bins.name, "L", length, "E", g.exactTerm(bins.elem))
	})
	return text + g.body() + "}\n" + "sum += digest(" + bins.name + ")\n"
}
