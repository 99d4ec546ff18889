package neural

import (
	"math"

	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
	"github.com/sinter-go/sinter/par"
)

const (
	meanDecay   = 0.9
	squareDecay = 0.999
	epsilon     = 1e-8
)

// moments are the running means of a parameter's gradient and of its square.
type moments[T tensor.Float] struct{ mean, square T }

// Adam trains a network by Kingma and Ba's method, with the gradient's length clipped.
type Adam[T tensor.Float] struct {
	Net        *Network[T]
	Rate, Clip T
	steps      int
	moments    []moments[T]
}

func sqrt[T tensor.Float](x T) T { return T(math.Sqrt(float64(x))) }

// Step learns from one batch, and reports how the network did before it.
//
//sinter:compile
func (a *Adam[T]) Step(batch Batch[T]) Metrics[T] {
	gradient, metrics := Gradient(a.Net, batch)
	if a.moments == nil {
		a.moments = make([]moments[T], len(gradient))
	}
	var squared T
	for i := range par.N(len(gradient)) {
		squared += gradient[i] * gradient[i]
	}
	scale := min(1, a.Clip/sqrt(squared))

	a.steps++
	unbiased := func(x T, decay float64) T { return x / T(1-math.Pow(decay, float64(a.steps))) }
	for i := range par.N(len(gradient)) {
		g, m := scale*gradient[i], &a.moments[i]
		m.mean = meanDecay*m.mean + (1-meanDecay)*g
		m.square = squareDecay*m.square + (1-squareDecay)*g*g
		a.Net.Params[i] -= a.Rate * unbiased(m.mean, meanDecay) / (sqrt(unbiased(m.square, squareDecay)) + epsilon)
	}
	return metrics
}
