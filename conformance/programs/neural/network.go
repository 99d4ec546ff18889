// Package neural trains a multilayer perceptron to classify, in either precision.
package neural

import (
	"math"

	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
	"github.com/sinter-go/sinter/par"
)

//go:generate go tool sinter gen

// Activation is the nonlinearity after a layer.
type Activation int

// The activations.
const (
	Linear Activation = iota
	ReLU
	Tanh
)

func activate[T tensor.Float](kind Activation, x T) T {
	switch kind {
	case ReLU:
		return max(x, 0)
	case Tanh:
		return T(math.Tanh(float64(x)))
	default:
		return x
	}
}

// slope is the derivative of the activation where its value is y.
func slope[T tensor.Float](kind Activation, y T) T {
	switch {
	case kind == Tanh:
		return 1 - y*y
	case kind == ReLU && y <= 0:
		return 0
	default:
		return 1
	}
}

// Layer is fully connected.
type Layer struct {
	In, Out    int
	Activation Activation
	offset     int
}

// Network keeps the weights and biases of all its layers in one vector, for the optimiser's sake.
type Network[T tensor.Float] struct {
	Layers []Layer
	Params []T
}

// New draws weights by Glorot's rule.
func New[T tensor.Float](seed uint64, layers ...Layer) *Network[T] {
	net := &Network[T]{}
	rng := par.NewRand(seed, 0)
	for _, l := range layers {
		l.offset = len(net.Params)
		for range l.In * l.Out {
			net.Params = append(net.Params, T(rng.NormFloat64()*math.Sqrt(2/float64(l.In+l.Out))))
		}
		net.Params = append(net.Params, make([]T, l.Out)...)
		net.Layers = append(net.Layers, l)
	}
	return net
}

// split finds a layer's share of the parameters, or of their gradient.
func split[T tensor.Float](all []T, l Layer) (weights tensor.Matrix[T], bias []T) {
	own := all[l.offset:]
	return tensor.View(own, l.In, l.Out), own[l.In*l.Out:][:l.Out]
}

// forward returns x and the output of every layer.
func (net *Network[T]) forward(x tensor.Matrix[T]) []tensor.Matrix[T] {
	outputs := []tensor.Matrix[T]{x}
	for _, l := range net.Layers {
		weights, bias := split(net.Params, l)
		y := tensor.New[T](x.Rows, l.Out)
		y.Mul(x, weights)
		y.Fill(func(i, j int) T { return activate(l.Activation, y.At(i, j)+bias[j]) })
		outputs, x = append(outputs, y), y
	}
	return outputs
}

// backward turns delta, the loss's gradient by the last output, into its gradient by the parameters.
func (net *Network[T]) backward(outputs []tensor.Matrix[T], delta tensor.Matrix[T]) []T {
	gradient := make([]T, len(net.Params))
	for k := len(net.Layers) - 1; k >= 0; k-- {
		l, x, y := net.Layers[k], outputs[k], outputs[k+1]
		delta.Fill(func(i, j int) T { return delta.At(i, j) * slope(l.Activation, y.At(i, j)) })
		byWeights, byBias := split(gradient, l)
		byWeights.Mul(x.Transposed(), delta)
		delta.SumRows(byBias)
		if k > 0 {
			weights, _ := split(net.Params, l)
			earlier := tensor.New[T](x.Rows, l.In)
			earlier.Mul(delta, weights.Transposed())
			delta = earlier
		}
	}
	return gradient
}
