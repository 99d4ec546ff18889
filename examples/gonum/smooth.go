package main

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

// Affinities sets k to the Gaussian weight between each pair of points, which are the rows of a matrix.
// gonum's own At and Set compile, whatever the stride.
//
//sinter:compile
func Affinities(k, points *mat.Dense, width float64) {
	n, dimensions := points.Dims()
	for i := range par.N(n) {
		for j := range par.N(n) {
			square := 0.0
			for d := range dimensions {
				step := points.At(i, d) - points.At(j, d)
				square += step * step
			}
			k.Set(i, j, math.Exp(-square/(2*width*width)))
		}
	}
}

// Average sets each row of out to the mean of all the rows of in, weighted by a row of k.
// As nested slices, in and out are known to be apart even if they are columns of one matrix.
//
//sinter:compile
func Average(out, in [][]float64, k *mat.Dense) {
	for i := range par.N(len(out)) {
		for c := range out[i] {
			sum, weights := 0.0, 0.0
			for j := range par.N(len(in)) {
				sum, weights = sum+k.At(i, j)*in[j][c], weights+k.At(i, j)
			}
			out[i][c] = sum / weights
		}
	}
}

// Distance returns the root mean square of x - y. Each may be a column of a matrix.
//
//sinter:compile
func Distance(x, y *mat.VecDense) float64 {
	sum := 0.0
	for i := range par.N(x.Len()) {
		d := x.AtVec(i) - y.AtVec(i)
		sum += d * d
	}
	return math.Sqrt(sum / float64(x.Len()))
}

// rowsOf shares m's memory.
func rowsOf(m *mat.Dense) [][]float64 {
	raw := m.RawMatrix()
	return sinter.Strided2(raw.Data, raw.Rows, raw.Cols, raw.Stride)
}
