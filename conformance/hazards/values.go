package hazards

import "github.com/sinter-go/sinter/par"

type record struct {
	cells [4]int
	at    point
}

func (r record) spoiled() int {
	r.cells[1], r.at.x = -1, -1
	return r.cells[0] + r.cells[1]
}

func reversed(a [4]int) (b [4]int) {
	for j := range a {
		b[3-j] = a[j]
	}
	return b
}

//sinter:compile
func copiesAndOrder(out [][6]int, records []record, pick []uint8) {
	for i := range par.N(len(out)) {
		r, p, j := &out[i], &records[i], int(pick[i]%3)
		saved := *p
		p.cells[j]++
		r[0] = saved.cells[j] + p.spoiled() + p.at.x

		// Each of these reads what it overwrites.
		p.at = point{p.at.y, p.at.x}
		p.cells = [4]int{p.cells[3], p.cells[j], p.cells[1], p.cells[0]}
		p.cells = reversed(p.cells)

		// The first ranges over a copy, and the others do not.
		for d, v := range p.cells {
			p.cells[(d+1)%4] += v
		}
		for d, v := range &saved.cells {
			saved.cells[(d+1)%4] += v
		}
		for d, v := range saved.cells[:] {
			saved.cells[3-d] -= v
			d += 2
			r[1] += d
		}
		r[2] = saved.cells[j]

		j, p.cells[j] = j+1, j
		p.cells[j], p.cells[1] = 20, 30
		q := &p.at
		q.y++
		q, q.x = &saved.at, 40
		a, b := q.x, q.y
		for range pick[i] % 5 {
			a, b = b, a+b
		}
		r[3], r[4] = a, b

		if j := j + 1; j > 2 {
			j := 2 * j
			r[5] = j
		} else {
			i := i + j
			r[5] = i
		}
		r[5] += j + i
	}
}

type 粒子 struct {
	größe, größ, _ float32
	double, NULL   int
}

// reservedNames uses the names of C, OpenCL and CUDA, of Go's universe, and of the generated code itself.
//
//sinter:compile
func reservedNames(global []int, kernel []粒子, ctx, dev, call, rt, unsafe int) (err, static int) {
	for threadIdx := range par.N(len(global)) {
		local, half, restrict, sizeof, __global, INFINITY := &kernel[threadIdx], ctx, dev+1, call+2, rt+3, unsafe+4
		int64, nil, true, len := half*restrict, sizeof-__global, INFINITY, threadIdx
		α, β, v1, v2 := int64+nil, true^len, local.double, local.NULL
		var register [3]int
		register[threadIdx%3] = α
	barrier:
		for unsigned := range 3 {
			for void := range 3 {
				if void > unsigned {
					continue barrier
				}
				global[threadIdx] += register[void] * β
			}
		}
		local.größe, local.größ = local.größ, local.größe+1
		err += v1
		static ^= v2
	}
	return err, static
}
