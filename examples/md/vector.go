package main

type vector struct{ x, y, z float64 }

func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) minus(w vector) vector  { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) times(s float64) vector { return vector{s * v.x, s * v.y, s * v.z} }
func (v vector) squared() float64       { return v.x*v.x + v.y*v.y + v.z*v.z }
