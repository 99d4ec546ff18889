package hazards

import "github.com/sinter-go/sinter/par"

type point struct{ x, y int }

// rereads gives each iteration two elements of each array, and which of them a store hits is in the data.
//
//sinter:compile
func rereads(out [][6]int, a []int, points []point, pick []uint8) {
	for i := range par.N(len(a) / 2) {
		r, own, side := &out[i], 2*i, int(pick[i]&1)
		before := a[own]
		a[own+side] = before + 1
		r[0] = a[own]

		a[own] = 5
		p := &a[own+1-side]
		*p = 9
		r[1] = a[own]

		copy(a[own+side:], a[own+1:own+2])
		r[2] = a[own]

		x := points[own].x
		points[own+side] = point{x + 1, x + 2}
		r[3] = points[own].x

		local := [2]int{before, x}
		local[side]++
		r[4] = local[0]

		for range pick[i] % 4 {
			r[5] += a[own]
			a[own+side]++
		}
	}
}

// rereadsAtOffset has j == i when by is 0.
//
//sinter:compile
func rereadsAtOffset(out, a []int, by int) {
	for i := range par.N(len(a) / 2) {
		before := a[i]
		a[i+by] = before + 1
		out[i] = a[i] + before
	}
}

// blend reads from again after it has written to, and again in a loop that could fuse.
func blend(to, from []int) (sum int) {
	for i := range par.N(min(len(to), len(from))) {
		to[i] = 3*from[i] + 1
		to[i] += from[i]
	}
	for i := range par.N(min(len(to), len(from))) {
		sum += from[i] * i
	}
	return sum
}

//sinter:compile
func blendArguments(to, from []int) int { return blend(to, from) }

type buffers struct{ to, from []int }

//sinter:compile
func (b *buffers) blend() int { return blend(b.to, b.from) }

// blendChosen makes the overlap itself, out of an array that no caller has seen.
//
//sinter:compile
func blendChosen(x []int, shift int) int {
	own := make([]int, len(x)+1)
	for i, v := range x {
		own[i] = v + 1
	}
	return blend(own[shift:], own)
}
