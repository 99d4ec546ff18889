package sinter

import (
	"fmt"
	"math"
)

// Make2 returns a zeroed n×m array whose rows lie one after another in memory.
// Like make, it and its kin panic if a size is negative or too large.
func Make2[T any](n, m int) [][]T {
	return View2(make([]T, volume(n, m)), n, m)
}

// Make3 returns a zeroed, dense n×m×p array.
func Make3[T any](n, m, p int) [][][]T {
	return View3(make([]T, volume(n, m, p)), n, m, p)
}

// Make4 returns a zeroed, dense n×m×p×q array.
func Make4[T any](n, m, p, q int) [][][][]T {
	return View4(make([]T, volume(n, m, p, q)), n, m, p, q)
}

// Make5 returns a zeroed, dense n×m×p×q×r array.
func Make5[T any](n, m, p, q, r int) [][][][][]T {
	return View5(make([]T, volume(n, m, p, q, r)), n, m, p, q, r)
}

// View2 returns the first n×m elements of flat as n rows, without copying.
// It and its kin panic if flat is too short. Appending to a row never overwrites the next.
func View2[T any](flat []T, n, m int) [][]T {
	if need := volume(n, m); need > len(flat) {
		panic(fmt.Sprintf("sinter: the view needs %d elements, but the slice has %d", need, len(flat)))
	}
	rows := make([][]T, n)
	for i := range rows {
		rows[i] = flat[i*m : (i+1)*m : (i+1)*m]
	}
	return rows
}

// Strided2 returns n rows of m elements that start stride apart in flat, without copying. That is how gonum
// and BLAS hold a matrix, also a part of a larger one. It panics if the rows would overlap, or flat is too short.
func Strided2[T any](flat []T, n, m, stride int) [][]T {
	if volume(n, m) == 0 {
		return View2(flat, n, m)
	} else if stride < m {
		panic(fmt.Sprintf("sinter: rows of %d elements cannot start %d apart", m, stride))
	} else if volume(n-1, stride) > len(flat)-m {
		panic(fmt.Sprintf("sinter: %d rows of %d elements, %d apart, do not fit in a slice of %d", n, m, stride, len(flat)))
	}
	rows := make([][]T, n)
	for i := range rows {
		rows[i] = flat[i*stride : i*stride+m : i*stride+m]
	}
	return rows
}

// View3 returns the start of flat as an n×m×p array, without copying.
func View3[T any](flat []T, n, m, p int) [][][]T {
	return View2(View2(flat, volume(n, m), p), n, m)
}

// View4 returns the start of flat as an n×m×p×q array, without copying.
func View4[T any](flat []T, n, m, p, q int) [][][][]T {
	return View2(View3(flat, volume(n, m), p, q), n, m)
}

// View5 returns the start of flat as an n×m×p×q×r array, without copying.
func View5[T any](flat []T, n, m, p, q, r int) [][][][][]T {
	return View2(View4(flat, volume(n, m), p, q, r), n, m)
}

// volume keeps to what compiles inside a par loop, so that a team can make its scratchpad with Make2.
func volume(sizes ...int) int {
	total := 1
	for _, n := range sizes {
		if n < 0 {
			panic(fmt.Sprintf("sinter: negative array size %d", n))
		}
		if n != 0 && total > math.MaxInt/n {
			panic("sinter: the array size is too large")
		}
		total *= n
	}
	return total
}
