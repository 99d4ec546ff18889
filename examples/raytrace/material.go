package main

import (
	"math"

	"github.com/sinter-go/sinter/examples/raytrace/vec"
	"github.com/sinter-go/sinter/par"
)

// Finish is the way that a surface scatters light.
type Finish int8

// The finishes.
const (
	Matte Finish = iota
	Mirror
	Glass
)

// Material is what a shape is made of.
type Material struct {
	Finish     Finish
	Albedo     vec.V
	Refraction float32 // the index, for glass
}

// scatter draws the direction in which a ray that arrived along dir leaves h.
func (m *Material) scatter(dir vec.V, h hit, rng *par.Rand) vec.V {
	switch m.Finish {
	case Matte:
		// A point on the unit sphere that rests on the surface is distributed by Lambert's cosine law.
		return h.normal.Add(onSphere(rng).Scale(0.9999)).Unit()
	case Glass:
		ratio := 1 / m.Refraction
		if h.inside {
			ratio = m.Refraction
		}
		cos := min(-dir.Dot(h.normal), 1)
		if k := 1 - ratio*ratio*(1-cos*cos); k > 0 && uniform(rng) > schlick(cos, ratio) {
			return dir.Scale(ratio).Add(h.normal.Scale(ratio*cos - vec.Sqrt(k))).Unit()
		}
		fallthrough
	case Mirror:
		return dir.Reflect(h.normal).Unit()
	default:
		panic("unknown finish")
	}
}

// schlick approximates the share of light that glass reflects.
func schlick(cos, ratio float32) float32 {
	r := (1 - ratio) / (1 + ratio)
	return r*r + (1-r*r)*float32(math.Pow(float64(1-cos), 5))
}

func uniform(rng *par.Rand) float32 { return float32(rng.Float64()) }

func onSphere(rng *par.Rand) vec.V {
	for {
		p := vec.V{X: uniform(rng), Y: uniform(rng), Z: uniform(rng)}.Scale(2).Sub(vec.All(1))
		if r2 := p.Dot(p); 1e-6 < r2 && r2 <= 1 {
			return p.Unit()
		}
	}
}
