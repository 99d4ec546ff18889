// Package vec is three-dimensional vector algebra in single precision.
package vec

import "math"

// V is a point, a direction or a colour.
type V struct{ X, Y, Z float32 }

// All has s in every component.
func All(s float32) V { return V{s, s, s} }

// Add is a + b.
func (a V) Add(b V) V { return V{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub is a - b.
func (a V) Sub(b V) V { return V{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul multiplies component by component.
func (a V) Mul(b V) V { return V{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Scale is s times a.
func (a V) Scale(s float32) V { return a.Mul(All(s)) }

// Dot is the scalar product.
func (a V) Dot(b V) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross is the vector product.
func (a V) Cross(b V) V { return V{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X} }

// Unit has the direction of a and length 1.
func (a V) Unit() V { return a.Scale(1 / Sqrt(a.Dot(a))) }

// Reflect mirrors a in the plane with unit normal n.
func (a V) Reflect(n V) V { return a.Sub(n.Scale(2 * a.Dot(n))) }

// Sqrt is the square root in single precision.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
