package main

import (
	"math"

	"github.com/sinter-go/sinter"
)

// newFlow samples initial at the centres of ny rows of nx cells. The longer side has length 1.
func newFlow(ny, nx int, sides Boundary, initial func(x, y float64) Primitive) *Flow {
	f := &Flow{Cells: sinter.Make2[Conserved](ny, nx), Dx: 1 / float64(max(nx, ny)), SidesX: sides, SidesY: sides}
	for j, row := range f.Cells {
		for i := range row {
			row[i] = initial((float64(i)+0.5)*f.Dx, (float64(j)+0.5)*f.Dx).conserved()
		}
	}
	return f
}

// kelvinHelmholtz is a dense stream in a light one, with a ripple that rolls both interfaces up.
func kelvinHelmholtz(n int) *Flow {
	return newFlow(n, n, Periodic, func(x, y float64) Primitive {
		w := Primitive{Rho: 1, U: -0.5, V: 0.01 * math.Sin(4*math.Pi*x), P: 2.5}
		if math.Abs(y-0.5) < 0.25 {
			w.Rho, w.U = 2, 0.5
		}
		return w
	})
}

func (f *Flow) clone() *Flow {
	c := *f
	c.Cells = sinter.Make2[Conserved](len(f.Cells), len(f.Cells[0]))
	for j, row := range f.Cells {
		copy(c.Cells[j], row)
	}
	return &c
}
