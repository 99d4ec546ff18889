package main

import (
	"fmt"
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

//go:generate go tool sinter gen

const (
	ghosts  = 2 // layers of cells outside the domain, as MUSCL needs
	courant = 0.4
)

// Boundary says what lies beyond two opposite sides of the domain.
type Boundary uint8

// The kinds of boundary.
const (
	Periodic Boundary = iota
	Outflow
)

// source is the interior cell that the cell at index i, of n and their ghosts, copies.
func (b Boundary) source(i, n int) int {
	if b == Periodic {
		return (i - ghosts + n) % n
	}
	return min(max(i-ghosts, 0), n-1)
}

// Flow is an ideal gas on a grid of square cells.
type Flow struct {
	Cells          [][]Conserved // by row, then column
	Dx, Time       float64
	SidesX, SidesY Boundary
}

// scratch is what one Runge-Kutta stage needs besides the cells.
type scratch struct {
	w            [][]Primitive // with ghosts
	fluxX, fluxY [][]Conserved
}

// Advance integrates to the time end by Heun's method, and calls progress, if not nil, after each step.
//
//sinter:compile
func (f *Flow) Advance(end float64, progress func(step int, time float64)) (steps int, err error) {
	ny, nx := len(f.Cells), len(f.Cells[0])
	s := scratch{
		w:     sinter.Make2[Primitive](ny+2*ghosts, nx+2*ghosts),
		fluxX: sinter.Make2[Conserved](ny, nx+1),
		fluxY: sinter.Make2[Conserved](ny+1, nx),
	}
	predicted := sinter.Make2[Conserved](ny, nx)
	for f.Time < end {
		speed, lowest := f.extremes()
		if !(lowest > 0) {
			return steps, fmt.Errorf("pressure %g at time %g", lowest, f.Time)
		}
		dt := min(courant*f.Dx/speed, end-f.Time)

		f.fluxes(&s, f.Cells, vanLeer)
		eachCell(ny, nx, func(j, i int) {
			predicted[j][i] = f.Cells[j][i].minus(s.outflow(j, i).times(dt / f.Dx))
		})
		f.fluxes(&s, predicted, vanLeer)
		eachCell(ny, nx, func(j, i int) {
			corrected := predicted[j][i].minus(s.outflow(j, i).times(dt / f.Dx))
			f.Cells[j][i] = f.Cells[j][i].plus(corrected).times(0.5)
		})

		f.Time += dt
		steps++
		if progress != nil {
			progress(steps, f.Time)
		}
	}
	return steps, nil
}

// Total integrates the conserved quantities over the domain.
//
//sinter:compile
func (f *Flow) Total() Conserved {
	var sum Conserved
	for j := range par.N(len(f.Cells)) {
		for i := range par.N(len(f.Cells[j])) {
			q := &f.Cells[j][i]
			sum.Mass += q.Mass
			sum.MomX += q.MomX
			sum.MomY += q.MomY
			sum.Energy += q.Energy
		}
	}
	return sum.times(f.Dx * f.Dx)
}

func eachCell(ny, nx int, visit func(j, i int)) {
	for j := range par.N(ny) {
		for i := range par.N(nx) {
			visit(j, i)
		}
	}
}

// extremes finds the fastest signal and the lowest pressure.
func (f *Flow) extremes() (speed, pressure float64) {
	pressure = math.Inf(1)
	eachCell(len(f.Cells), len(f.Cells[0]), func(j, i int) {
		w := f.Cells[j][i].primitive()
		speed = max(speed, math.Abs(w.U)+w.soundSpeed(), math.Abs(w.V)+w.soundSpeed())
		pressure = min(pressure, w.P)
	})
	return speed, pressure
}

// fluxes fills s with the flux through every face of the cells q.
func (f *Flow) fluxes(s *scratch, q [][]Conserved, limit limiter) {
	ny, nx := len(q), len(q[0])
	w := s.w
	eachCell(ny+2*ghosts, nx+2*ghosts, func(j, i int) {
		w[j][i] = q[f.SidesY.source(j, ny)][f.SidesX.source(i, nx)].primitive()
	})
	eachCell(ny, nx+1, func(j, i int) {
		c := w[j+ghosts][i : i+4]
		s.fluxX[j][i] = hllc(extrapolate(c[0], c[1], c[2], limit), extrapolate(c[3], c[2], c[1], limit))
	})
	eachCell(ny+1, nx, func(j, i int) {
		var c [4]Primitive
		for k := range c {
			c[k] = w[j+k][i+ghosts].transposed()
		}
		s.fluxY[j][i] = hllc(extrapolate(c[0], c[1], c[2], limit), extrapolate(c[3], c[2], c[1], limit)).transposed()
	})
}

// outflow is the net flux out of a cell.
func (s *scratch) outflow(j, i int) Conserved {
	return s.fluxX[j][i+1].minus(s.fluxX[j][i]).plus(s.fluxY[j+1][i].minus(s.fluxY[j][i]))
}
