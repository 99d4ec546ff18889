package main

import "github.com/sinter-go/sinter/par"

// A cellList sorts the atoms into cubes at least as wide as the cutoff, so that all of an atom's
// neighbours are in the 27 cubes around it.
type cellList struct {
	side  int
	width float64
	// The atoms of cell c are atom[start[c]:start[c+1]], and cell has the cell of each.
	start, atom, cell []int32
}

func newCellList(atoms int, box float64) cellList {
	side := int(box / cutoff)
	return cellList{
		side: side, width: box / float64(side),
		start: make([]int32, side*side*side+1), atom: make([]int32, atoms), cell: make([]int32, atoms),
	}
}

// build uses a stable sort, so forces are summed in the same order on every device.
func (c cellList) build(position []vector) {
	for cell := range par.N(len(c.start)) {
		c.start[cell] = 0
	}
	for i := range par.N(len(position)) {
		cell := c.index(c.coordinates(position[i]))
		c.cell[i], c.atom[i] = int32(cell), int32(i)
		c.start[cell]++
	}
	par.Scan(c.start, c.start)
	par.SortPairs(c.cell, c.atom)
}

func (c cellList) coordinates(p vector) (x, y, z int) {
	return int(p.x / c.width), int(p.y / c.width), int(p.z / c.width)
}

// index takes coordinates up to one cell outside the box.
func (c cellList) index(x, y, z int) int {
	return (c.periodic(z)*c.side+c.periodic(y))*c.side + c.periodic(x)
}

func (c cellList) periodic(coordinate int) int { return (coordinate + c.side) % c.side }
