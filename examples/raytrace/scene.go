package main

import (
	"math"

	"github.com/sinter-go/sinter/examples/raytrace/vec"
)

// stillLife is a glass ball in a ring of matte and mirrored ones, on a floor before a wall.
func stillLife() (*Scene, Camera) {
	const (
		chalk = iota
		glass
		clay
		brass
		slate
		ring = 15
	)
	scene := &Scene{
		Materials: []Material{
			chalk: {Finish: Matte, Albedo: vec.All(0.6)},
			glass: {Finish: Glass, Albedo: vec.All(1), Refraction: 1.5},
			clay:  {Finish: Matte, Albedo: vec.V{X: 0.8, Y: 0.25, Z: 0.15}},
			brass: {Finish: Mirror, Albedo: vec.V{X: 0.9, Y: 0.75, Z: 0.4}},
			slate: {Finish: Matte, Albedo: vec.V{X: 0.15, Y: 0.3, Z: 0.6}},
		},
		Spheres: []Sphere{{Centre: vec.V{Y: 1}, Radius: 1, Material: glass}},
		Planes:  []Plane{{Normal: vec.V{Y: 1}, Material: chalk}, {Normal: vec.V{Z: 1}, Offset: -5, Material: chalk}},
		Lamps:   []Lamp{{vec.V{X: -4, Y: 6, Z: 4}, vec.All(90)}, {vec.V{X: 5, Y: 4, Z: 2}, vec.V{X: 30, Y: 22, Z: 14}}},
		Sky:     vec.V{X: 0.25, Y: 0.3, Z: 0.4},
	}
	for i := range uint8(ring) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / ring)
		centre := vec.V{X: float32(2.6 * cos), Y: 0.45, Z: float32(2.6 * sin)}
		scene.Spheres = append(scene.Spheres, Sphere{Centre: centre, Radius: 0.45, Material: clay + i%3})
	}
	return scene, Camera{Eye: vec.V{Y: 3.5, Z: 7.5}, Target: vec.V{Y: 0.4}, Field: 0.7}
}
