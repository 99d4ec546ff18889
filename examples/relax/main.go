// Relax runs the smoother of an algebraic multigrid solver, weighted Jacobi on a sparse matrix, for Poisson's equation in a cube.
// It is an ordinary program:
//
//	sinter ensemble -args runs.txt ./examples/relax
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/sinter-go/sinter/par"
)

var (
	side      = flag.Int("side", 20, "points along each edge of the cube")
	sweeps    = flag.Int("sweeps", 500, "the most sweeps to make")
	weight    = flag.Float64("weight", 0.8, "the part of each correction that is applied")
	tolerance = flag.Float64("tolerance", 1e-6, "stop once the residual has fallen by this factor")
	report    = flag.Int("report", 0, "print the residual every so many sweeps")
)

// A matrix is in compressed rows, each of which starts with its diagonal.
type matrix struct {
	start, column []int32
	value         []float64
}

// laplacian has seven points.
func laplacian(side int) matrix {
	rows := side * side * side
	neighbours := func(row int, visit func(column int)) {
		for _, stride := range [3]int{1, side, side * side} {
			if row/stride%side > 0 {
				visit(row - stride)
			}
			if row/stride%side < side-1 {
				visit(row + stride)
			}
		}
	}
	start := make([]int32, rows+1)
	for row := range par.N(rows) {
		count := int32(1)
		neighbours(row, func(int) { count++ })
		start[row] = count
	}
	entries := par.Scan(start, start)
	a := matrix{start, make([]int32, entries), make([]float64, entries)}
	for row := range par.N(rows) {
		at := start[row]
		a.column[at], a.value[at] = int32(row), 6
		neighbours(row, func(column int) {
			at++
			a.column[at], a.value[at] = int32(column), -1
		})
	}
	return a
}

// sweep returns the norm of x's residual.
func (a matrix) sweep(next, x, b []float64, weight float64) float64 {
	squares := 0.0
	for row := range par.N(len(x)) {
		residual := b[row]
		for k := a.start[row]; k < a.start[row+1]; k++ {
			residual -= a.value[k] * x[a.column[k]]
		}
		next[row] = x[row] + weight*residual/a.value[a.start[row]]
		squares += residual * residual
	}
	return math.Sqrt(squares)
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); *side < 1 || *side > 600 || *sweeps < 1 || *report < 0 {
		log.Fatal("relax: -side must be from 1 to 600, -sweeps positive, and -report not negative")
	}
	a := laplacian(*side)
	rows := len(a.start) - 1
	x, next, b := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	for row := range par.N(rows) {
		b[row] = 1
	}
	done, fallen := 0, 1.0
	for done < *sweeps && fallen > *tolerance {
		fallen = a.sweep(next, x, b, *weight) / math.Sqrt(float64(rows))
		x, next = next, x
		if done++; *report > 0 && done%*report == 0 {
			fmt.Printf("after %d sweeps %.6g\n", done, fallen)
		}
		if fallen > 1e9 {
			log.Fatalf("relax: diverged after %d sweeps; lower -weight", done)
		}
	}
	fmt.Printf("sweeps %d\nresidual %.6g\ncentre %.6g\n", done, fallen, x[*side/2*(1+*side+*side**side)])
}
