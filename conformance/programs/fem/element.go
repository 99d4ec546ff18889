package fem

import "math"

// The four-point Gauss rule, exact for quadratics: each point lies near one corner.
const (
	gaussNear = 0.5854101966249685
	gaussFar  = (1 - gaussNear) / 3
)

func sub(a, b Point) (c Point) {
	for d := range c {
		c[d] = a[d] - b[d]
	}
	return c
}

func inner(a, b Point) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func cross(a, b Point) (c Point) {
	for d := range 3 {
		e, f := (d+1)%3, (d+2)%3
		c[d] = a[e]*b[f] - a[f]*b[e]
	}
	return c
}

// element is one tetrahedron with the gradients of its shape functions.
type element struct {
	corner, grad [4]Point
	volume       float64
}

func (e *element) load(m *Mesh, tet int) {
	for a, v := range m.Tets[tet] {
		e.corner[a] = m.Points[v]
	}
	var edge [3]Point
	for a, p := range e.corner[1:] {
		edge[a] = sub(p, e.corner[0])
	}
	det := inner(edge[0], cross(edge[1], edge[2]))
	if det == 0 {
		panic("flat tetrahedron")
	}
	e.volume = math.Abs(det) / 6
	e.grad[0] = Point{}
	for a := range edge {
		g := cross(edge[(a+1)%3], edge[(a+2)%3])
		e.grad[a+1] = Point{g[0] / det, g[1] / det, g[2] / det}
		e.grad[0] = sub(e.grad[0], e.grad[a+1])
	}
}

// quadrature calls visit with each Gauss point, the shape functions there and its weight.
func (e *element) quadrature(visit func(p Point, shape [4]float64, weight float64)) {
	for q := range 4 {
		shape := [4]float64{gaussFar, gaussFar, gaussFar, gaussFar}
		shape[q] = gaussNear
		var p Point
		for a, c := range e.corner {
			for d := range p {
				p[d] += shape[a] * c[d]
			}
		}
		visit(p, shape, e.volume/4)
	}
}
