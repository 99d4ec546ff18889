// Package tensor is dense matrices and the loops that a neural network needs of them.
package tensor

import "github.com/sinter-go/sinter/par"

// Float is a precision to train in.
type Float interface{ ~float32 | ~float64 }

// Matrix is a view of Data with a stride for each axis.
type Matrix[T Float] struct {
	Rows, Cols       int
	RowStep, ColStep int
	Data             []T
}

// View lays a matrix over data, row by row.
func View[T Float](data []T, rows, cols int) Matrix[T] {
	return Matrix[T]{Rows: rows, Cols: cols, RowStep: cols, ColStep: 1, Data: data[:rows*cols]}
}

// New makes a matrix of zeros.
func New[T Float](rows, cols int) Matrix[T] { return View(make([]T, rows*cols), rows, cols) }

// At reads an element.
func (m Matrix[T]) At(i, j int) T { return m.Data[i*m.RowStep+j*m.ColStep] }

// Row is the i-th row of a matrix that is not transposed.
func (m Matrix[T]) Row(i int) []T { return m.Data[i*m.RowStep : i*m.RowStep+m.Cols] }

// Transposed shares the elements of m.
func (m Matrix[T]) Transposed() Matrix[T] {
	return Matrix[T]{m.Cols, m.Rows, m.ColStep, m.RowStep, m.Data}
}

// Fill sets every element to value of its row and column.
func (m Matrix[T]) Fill(value func(i, j int) T) {
	for i := range par.N(m.Rows) {
		for j := range par.N(m.Cols) {
			m.Data[i*m.RowStep+j*m.ColStep] = value(i, j)
		}
	}
}

// Mul sets m to the product of a and b.
func (m Matrix[T]) Mul(a, b Matrix[T]) {
	if a.Cols != b.Rows || m.Rows != a.Rows || m.Cols != b.Cols {
		panic("tensor: shapes do not match")
	}
	m.Fill(func(i, j int) (sum T) {
		for k := range a.Cols {
			sum += a.At(i, k) * b.At(k, j)
		}
		return sum
	})
}

// SumRows sets sums to the sum of the rows of m.
func (m Matrix[T]) SumRows(sums []T) {
	clear(sums)
	for i := range par.N(m.Rows) {
		for j := range par.N(m.Cols) {
			sums[j] += m.At(i, j)
		}
	}
}
