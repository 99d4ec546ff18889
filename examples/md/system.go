package main

import "math"

// The classic Lennard-Jones melt, in units where an atom's mass, its diameter and the depth of the well are 1.
const (
	density          = 0.8442
	startTemperature = 1.44
	cutoff           = 2.5
	timeStep         = 0.005
)

// atomsPerUnitCell is that of a face-centred cubic crystal.
const atomsPerUnitCell = 4

// A system is a periodic cube of atoms.
type system struct {
	side                      int     // in the crystal's unit cells
	box                       float64 // the same as a length
	position, velocity, force []vector
	cells                     cellList
}

func newSystem(side int) system {
	atoms := atomsPerUnitCell * side * side * side
	box := math.Cbrt(float64(atoms) / density)
	return system{
		side: side, box: box,
		position: make([]vector, atoms), velocity: make([]vector, atoms), force: make([]vector, atoms),
		cells: newCellList(atoms, box),
	}
}

// wrapped is the copy of a point that lies in the box.
func (s system) wrapped(p vector) vector {
	return p.minus(vector{math.Floor(p.x / s.box), math.Floor(p.y / s.box), math.Floor(p.z / s.box)}.times(s.box))
}

// separation is the way to p from the nearest copy of q. Both must be in the box.
func (s system) separation(p, q vector) vector {
	return vector{s.shortest(p.x - q.x), s.shortest(p.y - q.y), s.shortest(p.z - q.z)}
}

func (s system) shortest(d float64) float64 {
	switch {
	case d > s.box/2:
		return d - s.box
	case d < -s.box/2:
		return d + s.box
	}
	return d
}
