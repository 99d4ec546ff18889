package main

import "github.com/sinter-go/sinter/par"

//go:generate go tool sinter gen

// tile is the side of the block of c that one team computes.
const tile = 16

// Multiply sets c = a·b, for square matrices of any size.
//
// The arrays declared in the outer loops make each of their iterations a team with a scratchpad: shared memory
// on a GPU, and cache on a CPU. Each element of a and b that a team loads is then used tile times.
//
//sinter:compile fma
func Multiply(c, a, b [][]float64) {
	n := len(c)
	tiles := (n + tile - 1) / tile
	for tileRow := range par.N(tiles) {
		for tileColumn := range par.N(tiles) {
			top, left := tileRow*tile, tileColumn*tile
			var fromA, fromB, sum [tile][tile]float64
			for step := range tiles {
				load(&fromA, a, top, step*tile)
				load(&fromB, b, step*tile, left)
				for i := range par.N(tile) {
					for j := range par.N(tile) {
						s := sum[i][j]
						for k := range tile {
							s += fromA[i][k] * fromB[k][j]
						}
						sum[i][j] = s
					}
				}
			}
			store(c, &sum, top, left)
		}
	}
}

// load copies a block of m, with zeros where it reaches past the edge.
func load(block *[tile][tile]float64, m [][]float64, top, left int) {
	for i := range par.N(tile) {
		for j := range par.N(tile) {
			value := 0.0
			if top+i < len(m) && left+j < len(m) {
				value = m[top+i][left+j]
			}
			block[i][j] = value
		}
	}
}

// store copies into m the part of a block that lies inside it.
func store(m [][]float64, block *[tile][tile]float64, top, left int) {
	for i := range par.N(tile) {
		for j := range par.N(tile) {
			if top+i < len(m) && left+j < len(m) {
				m[top+i][left+j] = block[i][j]
			}
		}
	}
}
