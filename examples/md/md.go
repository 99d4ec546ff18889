package main

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

//go:generate go tool sinter gen

// energy is that of the whole system.
type energy struct{ kinetic, potential float64 }

func (e energy) total() float64 { return e.kinetic + e.potential }

// Start puts the atoms on a crystal lattice, with random velocities of the start temperature and no net momentum.
//
//sinter:compile
func Start(s system, seed uint64) energy {
	atoms := len(s.position)
	var momentum vector
	for i := range par.N(atoms) {
		s.position[i] = s.latticeSite(i)
		random := par.NewRand(seed, uint64(i)) // a stream for each atom, so that their order does not matter
		s.velocity[i] = vector{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		momentum = momentum.plus(s.velocity[i])
	}
	for i := range par.N(atoms) {
		s.velocity[i] = s.velocity[i].minus(momentum.times(1 / float64(atoms)))
	}
	scale := math.Sqrt(startTemperature / s.temperature(s.kineticEnergy()))
	for i := range par.N(atoms) {
		s.velocity[i] = s.velocity[i].times(scale)
	}
	return energy{kinetic: s.kineticEnergy(), potential: s.updateForces()}
}

// Advance takes one or more velocity Verlet steps of length dt.
//
//sinter:compile
func Advance(s system, steps int, dt float64) (e energy) {
	for range steps {
		s.kick(dt / 2)
		s.drift(dt)
		e.potential = s.updateForces()
		s.kick(dt / 2)
	}
	e.kinetic = s.kineticEnergy()
	return e
}

func (s system) kick(dt float64) {
	for i := range par.N(len(s.velocity)) {
		s.velocity[i] = s.velocity[i].plus(s.force[i].times(dt))
	}
}

func (s system) drift(dt float64) {
	for i := range par.N(len(s.position)) {
		s.position[i] = s.wrapped(s.position[i].plus(s.velocity[i].times(dt)))
	}
}

func (s system) kineticEnergy() (sum float64) {
	for i := range par.N(len(s.velocity)) {
		sum += s.velocity[i].squared() / 2
	}
	return sum
}

// temperature leaves out the three degrees of freedom that the fixed momentum takes.
func (s system) temperature(kinetic float64) float64 {
	return 2 * kinetic / float64(3*len(s.velocity)-3)
}

// latticeSite is a corner of a unit cell, or the centre of one of the three faces that meet there.
func (s system) latticeSite(i int) vector {
	cell, site := i/atomsPerUnitCell, i%atomsPerUnitCell
	corner := vector{float64(cell % s.side), float64(cell / s.side % s.side), float64(cell / s.side / s.side)}
	halves := vector{float64(site % 2), float64(site / 2), float64(site%2 ^ site/2)}
	return corner.plus(halves.times(0.5)).times(s.box / float64(s.side))
}
