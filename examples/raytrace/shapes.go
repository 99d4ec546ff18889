package main

import "github.com/sinter-go/sinter/examples/raytrace/vec"

const (
	// nearest keeps a ray from hitting the surface that it leaves.
	nearest = 1e-3
	// farthest is the distance of the sky.
	farthest = 1e30
)

// Ray is a half-line. Dir has length 1.
type Ray struct{ From, Dir vec.V }

func (r Ray) at(t float32) vec.V { return r.From.Add(r.Dir.Scale(t)) }

// Sphere is a ball of one material.
type Sphere struct {
	Centre   vec.V
	Radius   float32
	Material uint8
}

// Plane is the points p with Normal·p = Offset.
type Plane struct {
	Normal   vec.V
	Offset   float32
	Material uint8
}

type shape interface {
	distance(r Ray) (t float32, ok bool)
}

func (s Sphere) distance(r Ray) (float32, bool) {
	toCentre := s.Centre.Sub(r.From)
	mid := toCentre.Dot(r.Dir)
	disc := mid*mid - toCentre.Dot(toCentre) + s.Radius*s.Radius
	if disc < 0 {
		return 0, false
	}
	half := vec.Sqrt(disc)
	for _, t := range [...]float32{mid - half, mid + half} {
		if t > nearest {
			return t, true
		}
	}
	return 0, false
}

func (p Plane) distance(r Ray) (float32, bool) {
	t := (p.Offset - p.Normal.Dot(r.From)) / p.Normal.Dot(r.Dir)
	return t, t > nearest
}

// closest finds the first of the shapes that r meets before limit; index is -1 if there is none.
func closest[S shape](shapes []S, r Ray, limit float32) (index int, t float32) {
	index, t = -1, limit
	for i, s := range shapes {
		if d, ok := s.distance(r); ok && d < t {
			index, t = i, d
		}
	}
	return index, t
}
