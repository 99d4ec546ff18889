package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/sinter-go/sinter/examples/internal/sparse"
)

const (
	// entryTolerance allows for the rounding in a matrix that was computed and then printed.
	entryTolerance = 1e-12
	// rowSumTolerance is what rounding leaves of a row that sums to zero, relative to its diagonal entry.
	rowSumTolerance = 1e-15
)

// checkSolvable refuses a matrix whose entries show that it is not symmetric and positive definite.
// Messages count rows and columns from 1, as the file does.
func checkSolvable(a sparse.CSR) error {
	if a.Rows != a.Cols {
		return fmt.Errorf("the matrix is not square: it has %d rows and %d columns", a.Rows, a.Cols)
	}
	if a.Rows == 0 {
		return errors.New("the matrix is empty")
	}
	for _, check := range []func(sparse.CSR) error{checkSymmetric, checkDiagonal, checkOffDiagonal, checkRowSums} {
		if err := check(a); err != nil {
			return err
		}
	}
	return nil
}

func checkSymmetric(a sparse.CSR) error {
	for e := range a.Entries {
		opposite, _ := a.At(e.Col, e.Row)
		if opposite != e.Val && math.Abs(e.Val-opposite) > entryTolerance*max(math.Abs(e.Val), diagonalMean(a, e)) {
			return fmt.Errorf("the matrix is not symmetric: entry (%d, %d) is %g but entry (%d, %d) is %g",
				e.Row+1, e.Col+1, e.Val, e.Col+1, e.Row+1, opposite)
		}
	}
	return nil
}

func checkDiagonal(a sparse.CSR) error {
	for i := range int32(a.Rows) {
		value, stored := a.At(i, i)
		if !stored {
			return fmt.Errorf("the matrix is not positive definite: diagonal entry (%d, %d) is missing", i+1, i+1)
		}
		if value <= 0 {
			return fmt.Errorf("the matrix is not positive definite: diagonal entry (%d, %d) is %g", i+1, i+1, value)
		}
	}
	return nil
}

// checkOffDiagonal looks for a negative 2 x 2 principal minor.
func checkOffDiagonal(a sparse.CSR) error {
	for e := range a.Entries {
		if math.Abs(e.Val) > (1+entryTolerance)*diagonalMean(a, e) {
			return fmt.Errorf("the matrix is not positive definite: entry (%d, %d) is %g, "+
				"which outweighs the diagonal entries of its row and column", e.Row+1, e.Col+1, e.Val)
		}
	}
	return nil
}

// checkRowSums catches a Laplacian with no boundary, for which b = A·1 = 0 and CG would stop at once with x = 0.
func checkRowSums(a sparse.CSR) error {
	for i := range int32(a.Rows) {
		row := a.Val[a.RowStart[i]:a.RowStart[i+1]]
		sum := 0.0
		for _, value := range row {
			sum += value
		}
		if diagonal, _ := a.At(i, i); math.Abs(sum) > rowSumTolerance*float64(len(row))*diagonal {
			return nil
		}
	}
	return errors.New("the matrix is singular, not positive definite: every row sums to zero")
}

// diagonalMean is the geometric mean of the diagonal entries in e's row and column: the scale to judge e by.
func diagonalMean(a sparse.CSR, e sparse.Entry) float64 {
	inRow, _ := a.At(e.Row, e.Row)
	inColumn, _ := a.At(e.Col, e.Col)
	return math.Sqrt(math.Abs(inRow)) * math.Sqrt(math.Abs(inColumn))
}
