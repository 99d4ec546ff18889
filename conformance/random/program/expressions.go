package program

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// expand fills in a form. The pairs give names and their text. Of the other names, each of which is drawn once:
//
//	$T      is t             $x, $z  are expressions of type t     $y  is one of those, or a constant
//	$k      is a constant    $c      is a condition                $f  and $h are of type float64
//	$i, $j  are ints         $u      is of some integer type       $I  is the scope's index
//
// Only $y and $k may be constants, so nothing overflows or divides by zero at compile time.
func (g *generator) expand(form string, t *typ, depth int, pairs ...string) string {
	known := map[string]string{"I": g.index}
	for pair := range slices.Chunk(pairs, 2) {
		known[pair[0]] = pair[1]
	}
	return os.Expand(form, func(name string) string {
		if _, ok := known[name]; !ok {
			// One more try makes the likes of x = x and x < x rare.
			text := g.draw(name, t, depth)
			if slices.Contains(slices.Collect(maps.Values(known)), text) {
				text = g.draw(name, t, max(depth, 1))
			}
			known[name] = text
		}
		return known[name]
	})
}

// fill is expand for a form that needs no more than operands of type int.
func (g *generator) fill(form string, pairs ...string) string {
	return g.expand(form, intType, 0, pairs...)
}

func (g *generator) draw(name string, t *typ, depth int) string {
	switch name {
	case "T":
		return t.name
	case "x", "z":
		return g.expression(t, depth)
	case "y":
		if t.isNumber() && g.oneIn(3) {
			return g.constant(t)
		}
		return g.expression(t, g.IntN(depth+1))
	case "k":
		return g.constant(t)
	case "c":
		return g.condition(depth)
	case "f", "h":
		return g.convert(g.expression(t, depth), t, float64Type)
	case "i", "j":
		return g.operand(intType)
	case "u":
		return g.operand(g.typeThat((*typ).isInteger))
	}
	panic("a form has the unknown name $" + name)
}

// operand returns a variable or an element, as a t.
func (g *generator) operand(t *typ) string {
	places := g.reachable()
	if !t.isScalar() || g.oneIn(2) {
		if text := g.find(places, t); text != "" {
			return text
		}
	}
	if !t.isScalar() {
		return g.literal(t, 0)
	}
	text, from := g.leaf(pickRecent(g, places))
	return g.convert(text, from, t)
}

func (g *generator) literal(t *typ, depth int) string {
	var parts []string
	for _, f := range t.fields {
		if !g.oneIn(4) {
			parts = append(parts, f.name+": "+g.expression(f.typ, g.IntN(depth+1)))
		}
	}
	for range t.length - g.IntN(2) {
		parts = append(parts, g.expression(t.elem, g.IntN(depth+1)))
	}
	return "(" + t.name + "{" + strings.Join(parts, ", ") + "})"
}

var (
	arithmetic = []string{"($x + $y)", "($x + $y)", "($x - $y)", "($y - $x)", "$T($x * $y)", "(-$x)"}
	ordering   = []string{"min($x, $y)", "max($x, $y)", "max($x, $y, $z)", "clamp($x, 1, $y)", "(span[$T]{$x, $y}).width()"}
	bitwise    = []string{
		"($x / ($z | 1))", "($x % ($z | 1))", "($x / $k)", "($x % $k)", "($x ^ $y)", "($x &^ $y)", "($x & $y)", "($x | $y)", "(^$x)",
		"($x << ($u & 7))", "($x >> uint8($u))", "($x << uint64($u))", "($x >> 3)", "($x << 5)", "($x + $z*$k>>1&^$k)",
	}
	integerLibrary = []string{
		"$T(bits.OnesCount64(uint64($x)))", "$T(bits.OnesCount8(uint8($x)))", "$T(bits.LeadingZeros32(uint32($x)))",
		"$T(bits.TrailingZeros16(uint16($x)))", "$T(bits.TrailingZeros64(uint64($x)))", "$T(bits.Len(uint($x)))",
		"$T(bits.RotateLeft32(uint32($x), $i))", "$T(bits.RotateLeft8(uint8($x), -3))", "$T(bits.Reverse16(uint16($x)))",
		"$T(bits.ReverseBytes64(uint64($x)))", "$T(wideProduct(uint64($x), uint64($z)))", "$T(cmp.Compare($x, $y))",
		"$T(primes[$i&7])", "$T(motto[wrap($i, len(motto))])", "$T(level($x).doubled())", "$T(origin.id)", "gcd($x, $z)",
		"$T(draw($i, $I))",
	}
	rounding = []string{
		"$T($x / $y)", "$T($x / $y)", "($T($x * $z) - $T($z * $x))", "$T(math.Sqrt($f))", "$T(math.Abs($f))", "$T(math.Floor($f))",
	}
	floatLibrary = []string{
		"$T(math.Ceil($f))", "$T(math.Trunc($f))", "$T(math.Round($f))", "$T(math.RoundToEven($f))", "$T(math.FMA($f, $h, 0.1))",
		"$T(math.Max($f, $h))", "$T(math.Min($f, $h))", "$T(math.Copysign($f, float64($i)))", "$T(math.Dim($f, $h))",
		"$T(math.Float32frombits(uint32($u)))", "$T(math.Ldexp($f, $i%70))", "$T(metres($x).halved())", "$T(gain)",
		"$T(taps[wrap($i, len(taps))])",
	}
	complexForms = []string{"($x / $y)", "$T(cmplx.Conj(complex128($x)))", "complex(imag($x), real($z))"}
)

func (g *generator) formsFor(t *typ) []string {
	switch {
	case t.isInteger():
		return pick(g, arithmetic, arithmetic, arithmetic, ordering, bitwise, bitwise, bitwise, integerLibrary)
	case t.kind == floating:
		return pick(g, arithmetic, arithmetic, arithmetic, ordering, rounding, rounding, floatLibrary)
	}
	return pick(g, arithmetic, arithmetic, complexForms)
}

func (g *generator) expression(t *typ, depth int) string {
	switch {
	case depth == 0:
		return g.operand(t)
	case t.kind == boolean:
		return g.convert("("+g.condition(depth-1)+")", boolType, t)
	case g.oneIn(20):
		return g.expand("either[$T]($c, $x, $y)", t, depth-1)
	case t == pointType && g.oneIn(2):
		return g.expand("$x.plus($z)", t, depth-1)
	case !t.isScalar():
		return g.literal(t, depth-1)
	case len(g.functions) > 0 && g.oneIn(3):
		if f := pickRecent(g, g.functions); len(f.results) == 1 {
			text, from := g.leaf(place{typ: f.results[0], text: func() string { return g.call(f) }})
			return g.convert(text, from, t)
		}
	case g.oneIn(10):
		from := g.typeThat((*typ).isNumber)
		return g.convert(g.expression(from, depth), from, t)
	}
	return g.expand(pick(g, g.formsFor(t)...), t, depth-1)
}

func (g *generator) condition(depth int) string {
	if depth > 0 && g.oneIn(3) {
		return g.fill(pick(g, "($A && $B)", "($A || $B)", "!($A && $B)", "(($A) != ($B))"), "A", g.condition(depth-1), "B", g.condition(0))
	}
	t := g.someType()
	var forms []string
	switch {
	case g.oneIn(5):
		forms = []string{"$I%3 == 1", "$I&4 == 0", "$I > 5", "$i&1 == 0", "($I+$i)%5 < 3"}
	case t.kind == boolean:
		forms = []string{"bool($x)", "!bool($x)"}
	case t.kind == floating && g.oneIn(8):
		forms = []string{"math.IsNaN($f)", "math.IsInf($f, 0)", "!($x < $y)"}
	case t.isOrdered():
		forms = []string{"$x < $y", "$x <= $y", "$x > $y", "$x >= $y", "$x != $y", "$x == $y", "$x > 0", "$x < 2"}
	case g.oneIn(3):
		forms = []string{"$x == $z", "$x != $z"}
	default:
		return g.expand("$x < $y", g.typeThat((*typ).isOrdered), 0)
	}
	return g.expand(pick(g, forms...), t, g.IntN(min(depth, 1)+1))
}
