package conformance

import (
	"github.com/sinter-go/sinter/conformance/physics"

	"github.com/sinter-go/sinter/par"
)

type vec struct{ x, y, z float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) times(s float64) vec { return vec{x: a.x * s, y: a.y * s, z: a.z * s} }

type body struct {
	vec
	alive    bool
	velocity [3]float32
	id       uint16
}

func (b *body) drift(dt float32) {
	for d, v := range b.velocity {
		b.velocity[2-d] = v * dt
	}
}

//sinter:compile
func structs(bodies []body, push vec) (centre vec) {
	for i := range par.N(len(bodies)) {
		b := &bodies[i]
		before := *b
		b.vec = b.plus(push.times(0.5))
		b.drift(2)
		b.alive = before.vec == push || before.velocity != b.velocity && b.alive
		b.id += before.id
		centre = centre.plus(b.vec)
	}
	return centre
}

//sinter:compile
func localArrays(out []float64, k []uint8) {
	for i := range par.N(len(out)) {
		var fixed [8]float64
		made := make([]float64, 1+k[i]%5, 9)
		var large [9000]float64
		fixed[k[i]%8]++
		made[len(made)-1] += 2
		large[k[i]] += 4
		copied := fixed
		copied[0] = 50
		for j, v := range made[:cap(made)] {
			out[i] += v*float64(j) + fixed[j%8] + large[j]
		}
		out[i] += copied[k[i]%3]
	}
}

//sinter:compile
func smallArrays(out [][3]float64, m [3][3]float64, pick []uint8) {
	for i := range par.N(len(out)) {
		var r [3]float64
		for a := range 3 {
			for b := range 3 {
				r[a] += m[a][b] * out[i][b]
			}
		}
		r[0], r[2] = r[2], m[pick[i]%3][1]
		out[i] = r
	}
}

//sinter:compile
func copies(rows [][]int32, source []int32) (moved int) {
	for i := range par.N(len(rows)) {
		row := rows[i]
		moved += copy(row[1:], row)
		copy(row, row[len(row)/2:])
		clear(row[:len(row)/4])
		copy(row[len(row)/2:], source[i:])
	}
	return moved
}

//sinter:compile
func tuples(a, b []int) {
	for i := range par.N(len(a) / 2) {
		j := 2 * i
		j, a[j] = j+1, a[j+1]
		a[j], b[j] = b[j], a[j]
		int, 温度, float := j, 3, a[j]
		{
			j := j - 1
			b[j] = int + 温度*float
		}
	}
}

//sinter:compile
func pointers(out, a, b []float64) {
	for i := range par.N(len(out)) {
		x, y := a[i], b[i]
		p, from := &x, a
		if y > x {
			p, from = &y, b
		}
		*p *= 2
		out[i] = x - y + from[len(out)-1-i]
	}
}

//sinter:compile
func swappedLocals(out []float64, steps []uint8) {
	for i := range par.N(len(out)) {
		now, next := make([]float64, 6), make([]float64, 6)
		now[0] = out[i]
		for range steps[i] % 5 {
			for j := 1; j < len(now); j++ {
				next[j] = now[j] + now[j-1]
			}
			now, next = next, now
		}
		out[i] = now[2] + next[1]
	}
}

//sinter:compile
func keptAllocations(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range par.N(n) {
		row := make([]float64, i%5)
		for j := range row {
			row[j] = float64(i + j)
		}
		rows[i] = row
	}
	return rows
}

type node struct {
	mass float64
	next *node
}

//sinter:compile
func linkedLists(out []float64, heads []*node) {
	for i := range par.N(len(out)) {
		for n := heads[i]; n != nil; n = n.next {
			out[i] += n.mass
		}
	}
}

func apply[T any](x []T, f func(int, T) T) {
	for i := range par.N(len(x)) {
		x[i] = f(i, x[i])
	}
}

func scaler(by float64) func(int, float64) float64 {
	return func(_ int, v float64) float64 { return by * v }
}

type shape interface{ area() float64 }

func (a vec) area() float64 { return a.x * a.y }

func totalArea[S shape](shapes []S) (s float64) {
	for i := range par.N(len(shapes)) {
		s += shapes[i].area()
	}
	return s
}

func sumAll(values ...float64) (s float64) {
	for _, v := range values {
		s += v
	}
	return s
}

//sinter:compile
func closures(x []float64, shapes []vec) (float64, int) {
	offset, calls := 1.0, 0
	shift := func(i int, v float64) float64 {
		calls++
		return sumAll(v, offset, float64(i))
	}
	offset *= 2
	apply(x, shift)
	apply(x, scaler(3))
	return totalArea(shapes), calls
}

var (
	gravity  = 9.75
	alphabet = "ACGT"
)

//sinter:compile
func globalsAndStrings(out []byte, x []float64) {
	const digits = "0123456789"
	for i := range par.N(len(out)) {
		out[i] = alphabet[out[i]%4] + digits[2:][i%8]
		x[i] *= gravity
		if alphabet[:1+i%3] == "AC" {
			x[i]++
		}
	}
}

//sinter:compile
func otherPackage(f *physics.Field, springs []physics.Spring, x []float64, k []int32) (float64, int32) {
	physics.SetStiffness(4)
	for i := range par.N(len(x)) {
		x[i] = springs[i].Force(x[i])
	}
	f.Scale(2)
	return f.Total(), physics.Sum(k)
}
