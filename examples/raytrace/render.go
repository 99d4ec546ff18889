package main

import (
	"image"
	"math"

	"github.com/sinter-go/sinter/examples/raytrace/vec"
	"github.com/sinter-go/sinter/par"
)

//go:generate go tool sinter gen

const maxBounces = 12

// Lamp is a point source. Intensity is per unit solid angle.
type Lamp struct{ At, Intensity vec.V }

// Scene is shapes lit by lamps and a uniform sky.
type Scene struct {
	Spheres   []Sphere
	Planes    []Plane
	Materials []Material
	Lamps     []Lamp
	Sky       vec.V
}

// Camera is an upright pinhole. Field is its vertical angle of view, in radians.
type Camera struct {
	Eye, Target vec.V
	Field       float64
}

type hit struct {
	point, normal vec.V // the normal faces the ray
	material      uint8
	inside        bool
}

// Render fills film with the mean radiance of some random paths through each pixel, and counts their segments.
//
//sinter:compile
func Render(film [][]vec.V, scene *Scene, cam Camera, samples int, seed uint64) (rays int64) {
	height, width := len(film), len(film[0])
	forward := cam.Target.Sub(cam.Eye).Unit()
	right := forward.Cross(vec.V{Y: 1}).Unit()
	down := forward.Cross(right)
	pitch := float32(2 * math.Tan(cam.Field/2) / float64(height))
	through := func(x, y float32) Ray {
		offset := right.Scale(x - float32(width)/2).Add(down.Scale(y - float32(height)/2))
		return Ray{cam.Eye, forward.Add(offset.Scale(pitch)).Unit()}
	}

	for y := range par.N(height) {
		for x := range par.N(width) {
			rng := par.NewRand(seed, uint64(y*width+x))
			var sum vec.V
			for range samples {
				light, segments := scene.trace(through(float32(x)+uniform(&rng), float32(y)+uniform(&rng)), &rng)
				sum = sum.Add(light)
				rays += int64(segments)
			}
			film[y][x] = sum.Scale(1 / float32(samples))
		}
	}
	return rays
}

// Develop writes film into img with a gamma of 2.
//
//sinter:compile
func Develop(img *image.RGBA, film [][]vec.V) {
	for y := range par.N(len(film)) {
		for x := range par.N(len(film[y])) {
			c := film[y][x]
			pixel := img.Pix[img.PixOffset(x, y):][:4]
			for k, level := range [4]float32{c.X, c.Y, c.Z, 1} {
				pixel[k] = uint8(255*vec.Sqrt(min(level, 1)) + 0.5)
			}
		}
	}
}

// trace follows one path until it reaches the sky.
func (s *Scene) trace(r Ray, rng *par.Rand) (light vec.V, segments int) {
	weight := vec.All(1)
	for segments < maxBounces {
		segments++
		h, ok := s.intersect(r)
		if !ok {
			return light.Add(weight.Mul(s.Sky)), segments
		}
		m := &s.Materials[h.material]
		weight = weight.Mul(m.Albedo)
		if m.Finish == Matte {
			light = light.Add(weight.Mul(s.irradiance(h)).Scale(1 / math.Pi))
		}
		r = Ray{h.point, m.scatter(r.Dir, h, rng)}
	}
	return light, segments
}

func (s *Scene) intersect(r Ray) (h hit, ok bool) {
	sphere, t := closest(s.Spheres, r, farthest)
	plane, t := closest(s.Planes, r, t)
	h.point = r.at(t)
	switch {
	case plane >= 0:
		h.normal, h.material = s.Planes[plane].Normal, s.Planes[plane].Material
	case sphere >= 0:
		ball := s.Spheres[sphere]
		h.normal, h.material = h.point.Sub(ball.Centre).Unit(), ball.Material
	default:
		return hit{}, false
	}
	if h.inside = h.normal.Dot(r.Dir) > 0; h.inside {
		h.normal = h.normal.Scale(-1)
	}
	return h, true
}

// irradiance sums the lamps that h can see.
func (s *Scene) irradiance(h hit) (sum vec.V) {
lamps:
	for _, lamp := range s.Lamps {
		toLamp := lamp.At.Sub(h.point)
		r2 := toLamp.Dot(toLamp)
		shadow, reach := Ray{h.point, toLamp.Unit()}, vec.Sqrt(r2)
		cos := shadow.Dir.Dot(h.normal)
		if cos <= 0 {
			continue
		}
		for _, ball := range s.Spheres {
			if t, ok := ball.distance(shadow); ok && t < reach {
				continue lamps
			}
		}
		if wall, _ := closest(s.Planes, shadow, reach); wall < 0 {
			sum = sum.Add(lamp.Intensity.Scale(cos / r2))
		}
	}
	return sum
}
