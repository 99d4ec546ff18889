package neural

import (
	"math"

	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
	"github.com/sinter-go/sinter/par"
)

// Batch is a row of features and a class for each sample.
type Batch[T tensor.Float] struct {
	Features tensor.Matrix[T]
	Classes  []uint8
}

// Metrics is how well a network did on a batch.
type Metrics[T tensor.Float] struct {
	Loss    T
	Correct int
}

// Gradient differentiates the mean cross-entropy by the network's parameters.
//
//sinter:compile
func Gradient[T tensor.Float](net *Network[T], batch Batch[T]) ([]T, Metrics[T]) {
	outputs := net.forward(batch.Features)
	delta, metrics := crossEntropy(outputs[len(outputs)-1], batch.Classes)
	return net.backward(outputs, delta), metrics
}

func argmax[S ~[]T, T tensor.Float](values S) (at int) {
	for i, v := range values {
		if v > values[at] {
			at = i
		}
	}
	return at
}

// crossEntropy scores the softmax of each row of logits, and gives the gradient by the logits.
func crossEntropy[T tensor.Float](logits tensor.Matrix[T], classes []uint8) (delta tensor.Matrix[T], m Metrics[T]) {
	delta = tensor.New[T](logits.Rows, logits.Cols)
	share := 1 / T(logits.Rows)
	for i := range par.N(logits.Rows) {
		z, d, class := logits.Row(i), delta.Row(i), classes[i]
		guess := argmax(z)
		if guess == int(class) {
			m.Correct++
		}
		var total T
		for j := range par.N(len(z)) {
			d[j] = T(math.Exp(float64(z[j] - z[guess]))) // shifted, lest it overflow
			total += d[j]
		}
		for j := range par.N(len(z)) {
			d[j] *= share / total
		}
		d[class] -= share
		m.Loss += share * (T(math.Log(float64(total))) + z[guess] - z[class])
	}
	return delta, m
}
