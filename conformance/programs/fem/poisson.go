package fem

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// Solution is the field at the nodes, and how well it was found.
type Solution struct {
	U         []float64
	Residuals []float64 // one for each iteration
	Error     float64   // the L2 distance from the exact solution
}

// mode is the cube's lowest eigenfunction of the Laplacian.
func mode(p Point) float64 {
	return math.Sin(math.Pi*p[0]) * math.Sin(math.Pi*p[1]) * math.Sin(math.Pi*p[2])
}

// Poisson solves -∇²u = f on a mesh of the unit cube, for the f whose solution is the lowest mode.
//
//sinter:compile
func Poisson(m *Mesh, tol float64) (Solution, error) {
	a := Pattern(m)
	b := assemble(a, m, func(p Point) float64 { return 3 * math.Pi * math.Pi * mode(p) })
	u, residuals, err := solve(a, b, tol)
	if err != nil {
		return Solution{}, err
	}
	return Solution{U: u, Residuals: residuals, Error: distance(m, u, mode)}, nil
}

// assemble adds the stiffness to a and returns the load. Fixed nodes get rows and columns of the identity.
func assemble(a CSR, m *Mesh, source func(Point) float64) []float64 {
	b := make([]float64, len(m.Points))
	for t := range par.N(len(m.Tets)) {
		var e element
		e.load(m, t)
		var force [4]float64
		e.quadrature(func(p Point, shape [4]float64, weight float64) {
			f := weight * source(p)
			for i := range force {
				force[i] += f * shape[i]
			}
		})
		for i, row := range m.Tets[t] {
			if m.Fixed[row] {
				continue
			}
			b[row] += force[i]
			for j, col := range m.Tets[t] {
				if !m.Fixed[col] {
					*a.entry(row, col) += e.volume * inner(e.grad[i], e.grad[j])
				}
			}
		}
	}
	for v := range par.N(Node(len(b))) {
		if m.Fixed[v] {
			*a.entry(v, v) = 1
		}
	}
	return b
}

func distance(m *Mesh, u []float64, exact func(Point) float64) float64 {
	sum := 0.0
	for t := range par.N(len(m.Tets)) {
		e := new(element)
		e.load(m, t)
		e.quadrature(func(p Point, shape [4]float64, weight float64) {
			miss := exact(p)
			for i, v := range m.Tets[t] {
				miss -= shape[i] * u[v]
			}
			sum += weight * miss * miss
		})
	}
	return math.Sqrt(sum)
}
