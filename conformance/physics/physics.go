// Package physics is a library with private fields, functions and variables, for kernels in another package to call.
package physics

import "github.com/sinter-go/sinter/par"

var (
	stiffness = 2.0
	weights   = [4]float64{0.5, 0.25, 0.125, 0.125}
)

// SetStiffness changes what Force reads.
func SetStiffness(k float64) { stiffness = k }

// A Spring has nothing that another package can name.
type Spring struct {
	tag  uint8
	rest float32
	_    [0]int
	gain float64
}

func (s Spring) stretch(x float64) float64 { return x - float64(s.rest) }

// Force is a kernel helper.
func (s Spring) Force(x float64) float64 {
	return -stiffness * s.gain * s.stretch(x) * weights[s.tag&3]
}

// A Field keeps its values private.
type Field struct{ values []float64 }

// Scale has a par loop of its own.
func (f *Field) Scale(by float64) {
	for i := range par.N(len(f.values)) {
		f.values[i] *= by
	}
}

// Sum is generic and has a par loop.
func Sum[T ~int32 | ~float64](x []T) (s T) {
	for i := range par.N(len(x)) {
		s += x[i]
	}
	return s
}

// Total reaches a par loop through a second call.
func (f *Field) Total() float64 { return Sum(f.values) }
