// Package fem solves Poisson's equation with linear finite elements on tetrahedra.
package fem

import "github.com/sinter-go/sinter/par"

//go:generate go tool sinter gen

// Node numbers a vertex of the mesh.
type Node int32

// Point is a position or a direction.
type Point [3]float64

// Mesh is a domain cut into tetrahedra.
type Mesh struct {
	Points []Point
	Tets   [][4]Node
	Fixed  []bool // nodes where the solution is held at zero
}

// kuhn cuts a cube into six tetrahedra. Bit d of a corner's number is its coordinate d.
var kuhn = [6][4]uint8{{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}

// UnitCube meshes the unit cube with n cells a side, and moves the inner nodes by up to jitter cells.
//
//sinter:compile
func UnitCube(n int, jitter float64) *Mesh {
	side := n + 1
	m := &Mesh{
		Points: make([]Point, side*side*side),
		Tets:   make([][4]Node, len(kuhn)*n*n*n),
		Fixed:  make([]bool, side*side*side),
	}
	for v := range par.N(len(m.Points)) {
		grid := [3]int{v % side, v / side % side, v / (side * side)}
		for _, g := range grid {
			m.Fixed[v] = m.Fixed[v] || g == 0 || g == n
		}
		rng := par.NewRand(7, uint64(v))
		for d, g := range grid {
			x := float64(g)
			if !m.Fixed[v] {
				x += jitter * (2*rng.Float64() - 1)
			}
			m.Points[v][d] = x / float64(n)
		}
	}
	for z := range par.N(n) {
		for y := range par.N(n) {
			for x := range par.N(n) {
				tets := m.Tets[len(kuhn)*((z*n+y)*n+x):]
				for t, corners := range kuhn {
					for a, c := range corners {
						tets[t][a] = Node(((z+int(c>>2))*side+y+int(c>>1&1))*side + x + int(c&1))
					}
				}
			}
		}
	}
	return m
}
