package main

import "math"

// gamma is the ratio of specific heats of a diatomic gas.
const gamma = 1.4

// Conserved is the mass, momentum and total energy per unit volume, or a flux of them.
type Conserved struct{ Mass, MomX, MomY, Energy float64 }

// Primitive is the density, velocity and pressure.
type Primitive struct{ Rho, U, V, P float64 }

func (a Conserved) plus(b Conserved) Conserved {
	return Conserved{a.Mass + b.Mass, a.MomX + b.MomX, a.MomY + b.MomY, a.Energy + b.Energy}
}

func (a Conserved) minus(b Conserved) Conserved { return a.plus(b.times(-1)) }

func (a Conserved) times(s float64) Conserved {
	return Conserved{s * a.Mass, s * a.MomX, s * a.MomY, s * a.Energy}
}

// transposed exchanges x and y, so that one Riemann solver serves both directions.
func (a Conserved) transposed() Conserved {
	a.MomX, a.MomY = a.MomY, a.MomX
	return a
}

func (w Primitive) transposed() Primitive {
	w.U, w.V = w.V, w.U
	return w
}

func (a Conserved) primitive() Primitive {
	u, v := a.MomX/a.Mass, a.MomY/a.Mass
	return Primitive{Rho: a.Mass, U: u, V: v, P: (gamma - 1) * (a.Energy - 0.5*a.Mass*(u*u+v*v))}
}

func (w Primitive) conserved() Conserved {
	return Conserved{w.Rho, w.Rho * w.U, w.Rho * w.V, w.P/(gamma-1) + 0.5*w.Rho*(w.U*w.U+w.V*w.V)}
}

func (w Primitive) soundSpeed() float64 { return math.Sqrt(gamma * w.P / w.Rho) }

// flux is the physical flux in the x direction.
func (w Primitive) flux() Conserved {
	q := w.conserved()
	return Conserved{q.MomX, q.MomX*w.U + w.P, q.MomY * w.U, (q.Energy + w.P) * w.U}
}
