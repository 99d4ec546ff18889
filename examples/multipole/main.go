// Multipole computes neutron cross sections from their poles, broadened by temperature, in the manner of RSBench.
// The poles are random. It is an ordinary program:
//
//	sinter ensemble -args runs.txt ./examples/multipole
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/sinter-go/sinter/par"
)

var (
	nuclides    = flag.Int("nuclides", 12, "how many nuclides the material has")
	windows     = flag.Int("windows", 100, "ranges of energy for each nuclide")
	poles       = flag.Int("poles", 8, "poles in a window")
	lookups     = flag.Int("lookups", 5_000, "lookups in a batch")
	batches     = flag.Int("batches", 4, "how many batches to run")
	temperature = flag.Float64("temperature", 300, "in kelvin")
	seed        = flag.Uint64("seed", 1, "seed of the poles and the particles")
)

// A pole has a residue for each reaction.
type pole struct{ at, total, absorption complex128 }

// A window is a range of energies. A line stands for the poles outside it.
type window struct{ level, slope, radius float64 }

type material struct {
	windows           []window
	poles             []pole
	nuclides          int
	perNuclide, inOne int
}

func newMaterial(nuclides, perNuclide, inOne int, seed uint64) material {
	m := material{make([]window, nuclides*perNuclide), make([]pole, nuclides*perNuclide*inOne), nuclides, perNuclide, inOne}
	for w := range par.N(len(m.windows)) {
		random := par.NewRand(seed, uint64(w))
		m.windows[w] = window{random.Float64(), random.Float64(), random.Float64()}
		for k := range inOne {
			energy := (float64(w%perNuclide) + random.Float64()) / float64(perNuclide)
			m.poles[w*inOne+k] = pole{
				complex(math.Sqrt(energy), -0.01-0.1*random.Float64()), complex(random.Float64(), random.Float64()), complex(random.Float64(), random.Float64()),
			}
		}
	}
	return m
}

// faddeeva is w(z) by four-point Gauss-Hermite quadrature, which holds well above the real axis.
func faddeeva(z complex128) complex128 {
	root := math.Sqrt(6)
	over := func(weight, node float64) complex128 {
		d := z*z - complex(node, 0)
		scale := weight / (real(d)*real(d) + imag(d)*imag(d))
		return complex(scale*real(d), -scale*imag(d))
	}
	return 1i * z * (over((3+root)/6/math.SqrtPi, (3-root)/2) + over((3-root)/6/math.SqrtPi, (3+root)/2))
}

func (m *material) sections(energy, doppler float64) (total, absorption float64) {
	speed := math.Sqrt(energy)
	for nuclide := range m.nuclides {
		at := nuclide*m.perNuclide + int(energy*float64(m.perNuclide))
		w := m.windows[at]
		sin, cos := math.Sincos(2 * w.radius * speed)
		total += w.level + w.slope*energy
		for k := range m.inOne {
			p := m.poles[at*m.inOne+k]
			shape := faddeeva((complex(speed, 0) - p.at) * complex(doppler, 0))
			total += real(p.total * shape * complex(cos, -sin))
			absorption += real(p.absorption * shape)
		}
	}
	return total, absorption
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); min(*nuclides, *windows, *poles, *lookups, *batches) < 1 || !(*temperature > 0) {
		log.Fatal("multipole: the counts and -temperature must be positive")
	}
	m, doppler := newMaterial(*nuclides, *windows, *poles, *seed), 2000/math.Sqrt(*temperature)
	var total, absorption float64
	for batch := range *batches {
		for i := range par.N(*lookups) {
			random := par.NewRand(*seed+1+uint64(batch), uint64(i))
			t, a := m.sections(random.Float64(), doppler)
			total, absorption = total+t, absorption+a
		}
	}
	n := float64(*lookups * *batches)
	fmt.Printf("mean total section %.6g\nmean absorption %.6g\n", total/n, absorption/n)
}
