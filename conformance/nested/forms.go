package nested

import (
	"math"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// This file has recursion in the forms that programs commonly give it.

//sinter:compile
func selfCallingClosure(children [][]int32, depth []int) {
	var visit func(node int32, d int)
	visit = func(node int32, d int) {
		depth[node] = d
		for k := range par.N(len(children[node])) {
			visit(children[node][k], d+1)
		}
	}
	visit(0, 0)
}

//sinter:compile
func closureInTheLoop(x []int) {
	for i := range par.N(len(x)) {
		total := 0
		var halve func(n int)
		halve = func(n int) {
			if total += n; n > 1 {
				halve(n / 2)
				halve(n / 3)
			}
		}
		halve(i % 50)
		x[i] = total
	}
}

func placeQueens(columns [8]int8, row, n int, found *atomic.Int64) {
	if row == n {
		found.Add(1)
		return
	}
	for column := range par.N(int8(n)) {
		free := true
		for r := range row {
			apart := int(columns[r] - column)
			free = free && apart != 0 && apart != row-r && apart != r-row
		}
		if free {
			next := columns
			next[row] = column
			placeQueens(next, row+1, n, found)
		}
	}
}

//sinter:compile
func queens(n int) int64 {
	var found atomic.Int64
	placeQueens([8]int8{}, 0, n, &found)
	return found.Load()
}

type picture struct {
	pixels [][]uint8
	name   string
}

func (p picture) flood(x, y int, from uint8, random par.Rand) {
	if y < 0 || y >= len(p.pixels) || x < 0 || x >= len(p.pixels[y]) || p.pixels[y][x]%4 == 0 || p.pixels[y][x] < from {
		return
	}
	p.pixels[y][x] = 4 * (uint8(random.IntN(60)) ^ p.name[x%len(p.name)])
	for _, step := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		p.flood(x+step[0], y+step[1], from, random)
	}
}

//sinter:compile
func floodFills(pictures [][][]uint8) {
	for i := range par.N(len(pictures)) {
		picture{pictures[i], "flood"}.flood(0, 0, 1, par.NewRand(1, uint64(i)))
	}
}

func refine(f func(float64) float64, a, b, whole float64, area *float64) {
	middle := (a + b) / 2
	left, right := (f(a)+f(middle))*(middle-a)/2, (f(middle)+f(b))*(b-middle)/2
	if math.Abs(left+right-whole) < 1e-5 {
		*area += left + right
		return
	}
	refine(f, a, middle, left, area)
	refine(f, middle, b, right, area)
}

// quadrature must add up each area in plain Go's order.
//
//sinter:compile
func quadrature(areas []float64) {
	for i := range par.N(len(areas)) {
		refine(func(x float64) float64 { return math.Sqrt(x + float64(i)) }, 0, 1, 0, &areas[i])
	}
}

type cell struct {
	value       float32
	left, right int32
}

func nearest(cells []cell, c *cell, to float32, best *cell) {
	if math.Abs(float64(c.value-to)) < math.Abs(float64(best.value-to)) {
		*best = *c
	}
	if c.left > 0 {
		nearest(cells, &cells[c.left], to, best)
	}
	if c.right > 0 && best.value != to {
		nearest(cells, &cells[c.right], to, best)
	}
}

//sinter:compile
func searches(cells, found []cell) {
	for i := range par.N(len(found)) {
		best := cells[0]
		nearest(cells, &cells[0], found[i].value, &best)
		found[i] = best
	}
}

func sortShorterFirst(a []int32) {
	for len(a) > 1 {
		below, above := partition(a)
		done := a[:below]
		a = a[above:]
		sortShorterFirst(done)
	}
}

//sinter:compile
func sortRows(rows [][]int32) {
	for i := range par.N(len(rows)) {
		sortShorterFirst(rows[i])
	}
}

// halvings recurses on the host, in a closure.
//
//sinter:compile
func halvings(x []int) (calls int) {
	var halve func(part []int)
	halve = func(part []int) {
		calls++
		for i := range par.N(len(part)) {
			part[i] += calls
		}
		if len(part) > 8 {
			halve(part[:len(part)/2])
			calls *= 2
		}
	}
	halve(x)
	return calls
}
