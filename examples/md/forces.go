package main

import "github.com/sinter-go/sinter/par"

// energyAtCutoff is taken off every pair, so that energy does not jump when one crosses the cutoff.
const (
	cutoff6        = cutoff * cutoff * cutoff * cutoff * cutoff * cutoff
	energyAtCutoff = 4 / cutoff6 * (1/cutoff6 - 1)
)

// lennardJones gives the force on an atom from one at separation d, and the energy of the pair.
func lennardJones(d vector) (force vector, energy float64) {
	inverse2 := 1 / d.squared()
	inverse6 := inverse2 * inverse2 * inverse2
	return d.times(24 * inverse2 * inverse6 * (2*inverse6 - 1)), 4*inverse6*(inverse6-1) - energyAtCutoff
}

// updateForces returns the potential energy. It meets each pair from both ends, so that an iteration
// writes to its own atom only.
func (s system) updateForces() (potential float64) {
	s.cells.build(s.position)
	for i := range par.N(len(s.position)) {
		p := s.position[i]
		x, y, z := s.cells.coordinates(p)
		var force vector
		energy := 0.0
		for around := range 27 {
			cell := s.cells.index(x+around%3-1, y+around/3%3-1, z+around/9-1)
			for _, j := range s.cells.atom[s.cells.start[cell]:s.cells.start[cell+1]] {
				if d := s.separation(p, s.position[j]); int(j) != i && d.squared() < cutoff*cutoff {
					pairForce, pairEnergy := lennardJones(d)
					force, energy = force.plus(pairForce), energy+pairEnergy
				}
			}
		}
		s.force[i] = force
		potential += energy / 2
	}
	return potential
}
