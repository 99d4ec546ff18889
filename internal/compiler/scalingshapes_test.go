package compiler

import (
	"fmt"
	"math/bits"
	"strings"
)

// A shape writes the declarations of a program that grows in proportion to n.
type shape struct {
	name  string
	write func(n int) string
}

// repeat writes format n times, with $K counting from 0 and $NEXT from 1.
func repeat(n int, format string) string {
	var text strings.Builder
	for k := range n {
		text.WriteString(strings.NewReplacer("$K", fmt.Sprint(k), "$NEXT", fmt.Sprint(k+1)).Replace(format) + "\n")
	}
	return text.String()
}

func marked(signature, body string) string {
	return "//sinter:compile\nfunc " + signature + " {\n" + body + "}\n"
}

func oneLoop(body string) string {
	return marked("F(x, y []float64, c []int)", "for i := range par.N(len(x)) {\n"+body+"}\n")
}

const (
	axpyLoop     = "for i := range par.N(len(x)) { y[i] = y[i]*$K.5 + x[i] }"
	stencilLoops = "for i := range par.Range(1, len(x)-1) { y[i] = x[i-1]*$K.5 + x[i+1] }\n" +
		"for i := range par.Range(1, len(x)-1) { x[i] = y[i-1]*$K.5 + y[i+1] }"
	reductionLoop = "s$K := 0.0\nfor i := range par.N(len(x)) { y[i] += a * x[i]; s$K += y[i] }\na = s$K / (a + $K.5)"
)

// manyLoops are programs of n loops.
var manyLoops = []shape{
	{"chain", func(n int) string { return marked("F(x, y []float64)", repeat(n, axpyLoop)) }},
	{"stencils", func(n int) string { return marked("F(x, y []float64)", repeat(n/2, stencilLoops)) }},
	{"reductions", func(n int) string {
		return marked("F(x, y []float64, a float64) float64", repeat(n, reductionLoop)+"return a\n")
	}},
	{"timeloop", func(n int) string {
		steps := repeat(n/5, axpyLoop+"\n"+axpyLoop+"\n"+stencilLoops+"\n"+reductionLoop)
		return marked("F(x, y []float64, a float64, steps int) float64", "for range steps {\n"+steps+"}\nreturn a\n")
	}},
	{"temporaries", func(n int) string {
		steps := repeat(n, "t$NEXT := make([]float64, len(t0))\nfor i := range par.N(len(t0)) { t$NEXT[i] = t$K[i]*$K.5 + t0[i] }")
		return marked("F(t0 []float64) []float64", steps+fmt.Sprintf("return t%d\n", n))
	}},
	{"functions", func(n int) string { return repeat(n, marked("F$K(x, y []float64)", axpyLoop+"\n")) }},
	{"helpers", func(n int) string {
		return repeat(n, "func step$K(x, y []float64) {\nif len(x) == 0 { return }\n"+axpyLoop+"\n}") +
			marked("F(x, y []float64)", repeat(n, "step$K(x, y)"))
	}},
	{"elements", func(n int) string {
		return marked("F(x, y []float64, steps int)", "for range steps {\n"+repeat(n, axpyLoop+"\ny[0] = x[1]")+"}\n")
	}},
	{"arrays", func(n int) string {
		return "type state struct {\n" + repeat(n+1, "a$K []float64") + "}\n" +
			marked("F(s *state)", repeat(n, "for i := range par.N(len(s.a$K)) { s.a$NEXT[i] += s.a$K[i] }"))
	}},
	{"rows", func(n int) string {
		return marked("F(x, y [][]float64)", repeat(n, "for i := range par.N(len(x)) { for j := range par.N(len(x[i])) { y[i][j] = y[i][j]*$K.5 + x[i][j] } }"))
	}},
}

// longLoops are programs of one loop, with about n statements once its calls are inlined.
var longLoops = []shape{
	{"straight", func(n int) string { return oneLoop("v := x[i]\n" + repeat(n, "v = v*x[i] + $K.5") + "y[i] = v\n") }},
	{"loads", func(n int) string { return oneLoop("v := 0.0\n" + repeat(n, "v += x[i+$K]") + "y[i] = v\n") }},
	{"stores", func(n int) string { return oneLoop(repeat(n, fmt.Sprintf("y[%d*i+$K] = x[i] + $K", n))) }},
	{"switch", func(n int) string {
		return oneLoop("switch c[i] {\n" + repeat(n, "case $K: y[i] = x[i] * $K.5") + "}\n")
	}},
	{"continues", func(n int) string { return oneLoop(repeat(n, "if c[i] == $K { y[i] = x[i] * $K.5; continue }")) }},
	{"branches", func(n int) string {
		return oneLoop("v := x[i]\n" + repeat(n, "v = v*v + $K.5\nif c[i] == $K { y[i] = v }"))
	}},
	{"returns", func(n int) string {
		return repeat(n, "func f$K(v float64) float64 {\nif v < $K { return v }\nreturn f$NEXT(v*0.5) + 1\n}") +
			fmt.Sprintf("func f%d(v float64) float64 { return v }\n", n) + oneLoop("y[i] = f0(x[i])\n")
	}},
	{"matrices", func(n int) string {
		const product = `type matrix [6][6]float64
func product(a, b matrix) (c matrix) {
	for i := range 6 { for j := range 6 { for k := range 6 { c[i][j] += a[i][k] * b[k][j] } } }
	return c
}
`
		nested := strings.Repeat("product(", n/10) + "x[i]" + strings.Repeat(", x[i])", n/10)
		return product + marked("F(x, y []matrix)", "for i := range par.N(len(x)) { y[i] = "+nested+" }\n")
	}},
	{"tree", func(n int) string {
		// Each bit of n calls the level that has as many leaves.
		levels, calls := bits.Len(uint(n)), ""
		for level := range levels {
			if n>>level&1 != 0 {
				calls += fmt.Sprintf("v = f%d(v)\n", level)
			}
		}
		return "func f0(v float64) float64 { return v*v + 0.25 }\n" +
			repeat(levels, "func f$NEXT(v float64) float64 { return f$K(f$K(v)) }") + oneLoop("v := x[i]\n"+calls+"y[i] = v\n")
	}},
}
