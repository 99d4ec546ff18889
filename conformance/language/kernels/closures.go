package kernels

import (
	"math"

	"github.com/sinter-go/sinter/conformance/language/kernels/curves"
	"github.com/sinter-go/sinter/par"
)

var (
	halve    = func(v float64) float64 { return v / 2 }
	truncate = math.Trunc
)

type ode struct {
	f     func(float64) float64
	h     float64
	steps int
}

func newODE(f func(float64) float64) *ode {
	o := &ode{f: f}
	o.h = 0.25
	return o
}

func (o ode) step(x []float64) {
	for i := range par.N(len(x)) {
		x[i] += o.h * o.f(x[i])
	}
}

func (o *ode) countedStep(x []float64) {
	o.steps++
	o.step(x)
}

func (o *ode) deferredStep(x []float64) {
	defer func() { o.steps++ }()
	o.step(x)
}

func (o *ode) next(v float64) float64 {
	o.steps++
	return v + o.h*o.f(v)
}

func (o *ode) replace(f func(float64) float64) { o.f = f }

type shape interface{ area() float64 }

type square float64

func (s square) area() float64 { return float64(s * s) }

type scene struct {
	solver ode
	shapes [2]shape
}

func chain(v float64, stages ...func(float64) float64) float64 {
	for _, stage := range stages {
		v = stage(v)
	}
	return v
}

func scaleAndAbs(a float64) (f, g func(float64) float64) {
	f = func(v float64) float64 { return v * a }
	g = math.Abs
	a++
	return
}

//sinter:compile
func functionsInFields(x []float64, rate float64) int {
	byValue := ode{f: func(v float64) float64 { return -rate * v }, h: 0.5}
	byValue.step(x)
	inPlace := ode{f: math.Floor, h: 1}
	inPlace.h *= 2
	inPlace.countedStep(x)
	made := newODE(math.Abs)
	made.deferredStep(x)
	return inPlace.steps + made.steps
}

//sinter:compile
func functionsInKernel(x []float64, side float64) {
	var late func(float64) float64
	scale, abs := scaleAndAbs(2)
	late = func(v float64) float64 { return v + side }
	s := scene{ode{f: late, h: 2}, [2]shape{square(side), square(2)}}
	line := curves.Line(side)
	stages := []func(float64) float64{scale, abs}
	for i := range par.N(len(x)) {
		own := ode{f: func(v float64) float64 { return v * float64(i%3) }, h: 1}
		v := own.next(chain(x[i], late, math.Ceil, s.solver.f)) + float64(own.steps)
		for k := range s.shapes {
			v += s.shapes[k].area()
		}
		x[i] = chain(v, stages...) + stages[0](v) + halve(truncate(line(v)))
	}
}

func swapEnds(fs ...func(float64) float64) float64 {
	fs[0], fs[1] = fs[1], fs[0]
	return fs[0](0.5)
}

type pipeline []func(float64) float64

func (p pipeline) swapEnds() { p[0], p[1] = p[1], p[0] }

// replacedFunctions changes each after it was known.
//
//sinter:compile
func replacedFunctions(x []float64) (results [9]float64) {
	byMethod, byAlias, whole := ode{f: math.Floor}, newODE(math.Floor), &ode{f: math.Floor}
	byMethod.replace(math.Ceil)
	alias := byAlias
	alias.f = math.Ceil
	*whole = ode{f: math.Ceil}
	byClosure := [1]ode{{f: math.Floor}}
	func() { byClosure[0].f = math.Ceil }()
	shared := []func(float64) float64{math.Floor, math.Ceil}
	results[0] = swapEnds(shared...)
	named := pipeline{math.Floor, math.Ceil}
	named.swapEnds()
	stored := ode{f: curves.Line(3)}
	stored.replace(stored.f)
	var sometimes func(float64) float64
	if len(x) > 3 {
		sometimes = math.Ceil
	}
	if sometimes != nil {
		results[1] = sometimes(0.5)
	}
	for i := range par.N(len(x)) {
		x[i]++
	}
	copy(results[2:], []float64{byMethod.f(0.5), byAlias.f(0.5), whole.f(0.5), byClosure[0].f(0.5), shared[0](0.5), named[0](0.5), stored.f(1)})
	return results
}
