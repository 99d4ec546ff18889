package neural

import (
	"math"
	"testing"

	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
	"github.com/sinter-go/sinter/par"
)

const arms = 3

// spirals is points on interleaved arms, which no straight line separates.
func spirals[T tensor.Float](n int) Batch[T] {
	b := Batch[T]{tensor.New[T](n, 2), make([]uint8, n)}
	rng := par.NewRand(5, 0)
	for i := range n {
		r := 0.1 + rng.Float64()
		sin, cos := math.Sincos(2*math.Pi*float64(i%arms)/arms + 4*r + 0.1*rng.NormFloat64())
		copy(b.Features.Row(i), []T{T(r * cos), T(r * sin)})
		b.Classes[i] = uint8(i % arms)
	}
	return b
}

func trainer[T tensor.Float](width int) *Adam[T] {
	net := New[T](1, Layer{In: 2, Out: width, Activation: Tanh}, Layer{In: width, Out: width, Activation: ReLU}, Layer{In: width, Out: arms})
	return &Adam[T]{Net: net, Rate: 0.02, Clip: 1}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const h = 1e-6
	net, batch := trainer[float64](7).Net, spirals[float64](20)
	gradient, _ := Gradient(net, batch)
	for i, p := range net.Params {
		net.Params[i] = p + h
		_, above := Gradient(net, batch)
		net.Params[i] = p - h
		_, below := Gradient(net, batch)
		net.Params[i] = p
		if want := (above.Loss - below.Loss) / (2 * h); !(math.Abs(gradient[i]-want) < 1e-7) {
			t.Errorf("parameter %d: gradient %g, difference quotient %g", i, gradient[i], want)
		}
	}
}

func TestTrainingSeparatesSpirals(t *testing.T) {
	adam, batch := trainer[float32](16), spirals[float32](150)
	for range 200 {
		adam.Step(batch)
	}
	if m := adam.Step(batch); m.Correct < 148 || !(m.Loss < 0.05) {
		t.Errorf("after training: %+v of 150", m)
	}
}
