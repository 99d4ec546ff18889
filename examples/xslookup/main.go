// Xslookup looks up neutron cross sections in tables, as a Monte Carlo transport code does, in the manner of XSBench.
// The tables are random. It is an ordinary program:
//
//	sinter ensemble -args runs.txt ./examples/xslookup
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/sinter-go/sinter/par"
)

var (
	nuclides = flag.Int("nuclides", 34, "how many nuclides there are; the fuel has them all")
	points   = flag.Int("points", 1024, "energies in each nuclide's table")
	lookups  = flag.Int("lookups", 20_000, "lookups in a batch")
	batches  = flag.Int("batches", 4, "how many batches to run")
	seed     = flag.Uint64("seed", 1, "seed of the tables and the particles")
)

const channels, materials = 5, 12

// A library has a row of points for each nuclide, in order of energy. Material m has the first count[m] nuclides.
type library struct {
	energy        []float64
	section       [][channels]float64
	concentration []float64
	count         [materials]int
	nuclides      int
	points        int
}

func newLibrary(nuclides, points int, seed uint64) library {
	l := library{
		energy: make([]float64, nuclides*points), section: make([][channels]float64, nuclides*points),
		concentration: make([]float64, materials*nuclides), nuclides: nuclides, points: points,
	}
	for m := range materials {
		l.count[m] = (nuclides + m) / (m + 1)
	}
	for at := range par.N(len(l.energy)) {
		random := par.NewRand(seed, uint64(at))
		even := (float64(at%points) + random.Float64()) / float64(points)
		// Real tables crowd towards low energies.
		l.energy[at] = even * even
		for c := range channels {
			l.section[at][c] = random.Float64()
		}
	}
	for at := range par.N(len(l.concentration)) {
		random := par.NewRand(seed+1, uint64(at))
		l.concentration[at] = random.Float64()
	}
	return l
}

// below returns the last point of a nuclide's that is not above an energy, or its first, but never its last.
func (l *library) below(nuclide int, energy float64) int {
	at := nuclide * l.points
	for left := l.points - 1; left > 1; left -= left / 2 {
		if l.energy[at+left/2] <= energy {
			at += left / 2
		}
	}
	return at
}

// macroscopic adds up the sections of a material's nuclides, each interpolated between two points.
func (l *library) macroscopic(material int, energy float64) (sum [channels]float64) {
	for nuclide := range l.count[material] {
		at := l.below(nuclide, energy)
		part := (energy - l.energy[at]) / (l.energy[at+1] - l.energy[at])
		for c := range channels {
			low, high := l.section[at][c], l.section[at+1][c]
			sum[c] += l.concentration[material*l.nuclides+nuclide] * (low + part*(high-low))
		}
	}
	return sum
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); *nuclides < 1 || *points < 2 || *lookups < 1 || *batches < 1 {
		log.Fatal("xslookup: -points must be at least 2, and -nuclides, -lookups and -batches at least 1")
	}
	l, checksum, total := newLibrary(*nuclides, *points, *seed), 0, 0.0
	for batch := range *batches {
		for i := range par.N(*lookups) {
			random := par.NewRand(*seed+2+uint64(batch), uint64(i))
			// The particles are sorted by material, as in an event-based code.
			sum, largest := l.macroscopic(i*materials / *lookups, random.Float64()), 0
			most := sum[0]
			for c := range channels {
				if sum[c] > most {
					most, largest = sum[c], c
				}
			}
			checksum, total = checksum+largest+1, total+sum[0]
		}
	}
	fmt.Printf("checksum %d\nmean total section %.6g\n", checksum, total/float64(*lookups**batches))
}
