// Package bezier tessellates curves, each into as many points as its bend calls for.
package bezier

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// A Point lies in the plane.
type Point struct{ X, Y float64 }

// A Curve is quadratic: it runs from From to To, drawn towards Control.
type Curve struct{ From, Control, To Point }

// At returns the point for a t from 0 to 1.
func (c Curve) At(t float64) Point {
	a, b, d := (1-t)*(1-t), 2*t*(1-t), t*t
	return Point{a*c.From.X + b*c.Control.X + d*c.To.X, a*c.From.Y + b*c.Control.Y + d*c.To.Y}
}

// Chords returns how many equal steps in t keep a line within tolerance of the curve.
func (c Curve) Chords(tolerance float64) int {
	x, y := c.From.X-2*c.Control.X+c.To.X, c.From.Y-2*c.Control.Y+c.To.Y
	return max(int(math.Ceil(math.Sqrt(math.Sqrt(x*x+y*y)/(4*tolerance)))), 1)
}

// Plan sets start, which is one longer than curves, to where the points of each begin. It returns how many there are in all.
//
//sinter:compile
func Plan(start []int, curves []Curve, tolerance float64) int {
	for i := range par.N(len(curves)) {
		start[i] = curves[i].Chords(tolerance) + 1
	}
	start[len(curves)] = 0
	return par.Scan(start, start)
}

// Tessellate fills in the points that Plan has made room for.
//
//sinter:compile
func Tessellate(points []Point, start []int, curves []Curve) {
	for i := range par.N(len(curves)) {
		curve, own := curves[i], points[start[i]:start[i+1]]
		for k := range par.N(len(own)) {
			own[k] = curve.At(float64(k) / float64(len(own)-1))
		}
	}
}
