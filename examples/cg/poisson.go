package main

import "github.com/sinter-go/sinter/examples/internal/sparse"

// poisson returns the seven-point Laplacian on a cube of side³ points, with zero beyond its faces.
func poisson(side int32) (sparse.CSR, error) {
	points := side * side * side
	entries := make([]sparse.Entry, 0, 7*int(points))
	for i := range points {
		entries = append(entries, sparse.Entry{Row: i, Col: i, Val: 6})
		for _, stride := range []int32{1, side, side * side} {
			coordinate := i / stride % side
			if coordinate > 0 {
				entries = append(entries, sparse.Entry{Row: i, Col: i - stride, Val: -1})
			}
			if coordinate < side-1 {
				entries = append(entries, sparse.Entry{Row: i, Col: i + stride, Val: -1})
			}
		}
	}
	return sparse.FromEntries(int(points), int(points), entries)
}
