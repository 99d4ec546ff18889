package members

import (
	"errors"
	"math"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// ring averages over rows up to radius away, around a cylinder.
//
//sinter:compile
func ring(u, v [][]float64, radius, steps int) {
	n := len(u)
	for range steps {
		for i := range par.N(n) {
			for j := range par.N(len(u[0])) {
				v[i][j] = (u[(i+radius)%n][j] + u[(i+n*radius-radius)%n][j] + u[(i+1)%n][j]) / 3
			}
		}
		u, v = v, u
	}
}

//sinter:compile
func reverse(y, x []float64) {
	for i := range par.N(len(y)) {
		y[i] = x[len(y)-1-i]
	}
}

// sample looks up a few elements from all over a table.
//
//sinter:compile
func sample(out, table []float64) {
	for i := range par.N(len(out)) {
		r := par.NewRand(7, uint64(i))
		out[i] = table[r.IntN(len(table))]
	}
}

//sinter:compile
func squares(out []float64, in [][]float64, m int) {
	for i := range par.N(len(in)) {
		for j := range par.N(m) {
			out[i*m+j] = in[i][j] * in[i][j]
		}
	}
}

// renewed makes a grid in each step.
//
//sinter:compile
func renewed(n, steps int) (sum uint64) {
	u := make([]float64, n)
	for step := range steps {
		next := make([]float64, n)
		for i := range par.Range(1, n-1) {
			next[i] = (u[i-1]+u[i+1])/2 + noise(i+step)
		}
		u = next
	}
	for i := range par.N(n) {
		checksum(&sum, u[i], i)
	}
	return sum
}

type body struct {
	name    string
	x       float32
	partner *int
	v       [2]float64
}

// drift leaves each body's pointers alone, which mean nothing to another rank.
//
//sinter:compile
func drift(bodies []body, steps int) {
	for range steps {
		for i := range par.N(len(bodies)) {
			bodies[i].v[0] += float64(bodies[(i+1)%len(bodies)].x)
		}
		for i := range par.N(len(bodies)) {
			bodies[i].x += float32(bodies[i].v[0] / 16)
		}
	}
}

//sinter:compile
func deposit(grid [][]int, counted *int64, cells []int) {
	for i := range par.N(len(cells)) {
		grid[cells[i]%len(grid)][cells[i]%len(grid[0])] += i
		atomic.AddInt64(counted, 2)
	}
}

//sinter:compile
func scatter(to []int16, places []int) {
	for i := range par.N(len(places)) {
		to[places[i]] = int16(i)
	}
}

// tickets needs one counter for all iterations.
//
//sinter:compile
func tickets(taken []bool) {
	var next atomic.Int64
	for range par.N(len(taken)) {
		taken[next.Add(1)-1] = true
	}
}

// walked has the host go along an array that the members hold.
//
//sinter:compile
func walked(n int) (sum float64) {
	x := make([]float64, n)
	for i := range par.N(n) {
		x[i] = noise(i)
	}
	for i := range n {
		sum = sum/2 + x[i]
	}
	return sum
}

// failsAt goes on for some steps after the one in which an element is out of range.
//
//sinter:compile
func failsAt(u, v []float64, step, at int) {
	for s := range step + 5 {
		for i := range par.Range(1, len(u)-1) {
			k := i
			if s == step && i == at || s > step {
				k = len(u) + s
			}
			v[i] = u[i-1] + u[k] + u[i+1]
		}
		u, v = v, u
	}
}

// spins never ends in the elements from one on.
//
//sinter:compile
func spins(x []float64, from int) {
	for i := range par.N(len(x)) {
		for x[i] = 1; i >= from && x[i] > 0; {
			x[i] = math.Sqrt(x[i] + 1)
		}
	}
}

var errRefused = errors.New("refused")

//sinter:compile
func asks(x []float64, approves func() bool) error {
	for range 2 {
		for i := range par.N(len(x)) {
			x[i]++
		}
		if !approves() {
			return errRefused
		}
	}
	return nil
}
