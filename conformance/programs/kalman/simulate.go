package kalman

import (
	"math"
	"math/cmplx"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

// priorSigma is how little a new filter knows of its target.
var priorSigma = Vector{30, 30, 5, 5}

// Simulate flies targets by the model. It returns filters that roughly know where they start, the echoes, and the last states.
//
//sinter:compile
func Simulate(m Model, targets, scans int, seed uint64) (bank Bank, echoes [][]Echo, truth []Vector) {
	bank, echoes, truth = make(Bank, targets), sinter.Make2[Echo](scans, targets), make([]Vector, targets)
	f, push := m.motion()
	for i := range par.N(targets) {
		rng := par.NewRand(seed, uint64(i))
		normal := rng.NormFloat64
		start := cmplx.Rect(2e4*(1+rng.Float64()), 2*math.Pi*rng.Float64())
		x := Vector{real(start), imag(start), 50 * normal(), 50 * normal()}
		for k, sigma := range priorSigma {
			bank[i].X[k] = x[k] + sigma*normal()
			bank[i].P[k][k] = sigma * sigma
		}
		for t := range scans {
			x = f.apply(x)
			for _, effect := range push {
				a := m.Acceleration * normal()
				for k := range x {
					x[k] += a * effect[k]
				}
			}
			r, bearing := cmplx.Polar(complex(x[0], x[1]))
			switch luck := rng.IntN(100); {
			case luck < 10:
				echoes[t][i] = Echo(cmplx.NaN())
			case luck == 10: // an echo that came by a longer path
				r *= 1.5
				fallthrough
			default:
				echoes[t][i] = Echo(cmplx.Rect(r+m.Noise[0]*normal(), bearing+m.Noise[1]*normal()))
			}
		}
		truth[i] = x
	}
	return bank, echoes, truth
}
