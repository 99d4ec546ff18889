package conformance

import (
	"slices"

	"github.com/sinter-go/sinter/par"
)

func dot(x, y []float64) (s float64) {
	for i := range par.N(len(x)) {
		s += x[i] * y[i]
	}
	return s
}

func axpy(y []float64, a float64, x []float64) {
	if len(x) < len(y) {
		panic("axpy: x is too short")
	}
	for i := range par.N(len(y)) {
		y[i] += a * x[i]
	}
}

//sinter:compile
func chain(x, y, z []float64, a float64) float64 {
	axpy(y, a, x)
	half := a / 2
	axpy(z, half, y)
	return dot(y, z) + dot(x, x)
}

//sinter:compile
func normalise(x []float64) {
	s := 1.0
	for i := range par.N(len(x)) {
		s += x[i] * x[i]
	}
	for i := range par.N(len(x)) {
		x[i] /= s
	}
}

//sinter:compile
func readsNeighbour(a, b, c []float64) {
	for i := range par.N(len(a) - 1) {
		b[i] = 2 * a[i]
	}
	for i := range par.N(len(a) - 1) {
		c[i] = b[i+1]
	}
}

//sinter:compile
func readsMirror(a, b, c []float64, n int) {
	for i := range par.N(n) {
		b[i] = 2 * a[i]
	}
	for i := range par.N(n) {
		c[i] = b[n-1-i]
	}
}

//sinter:compile
func overwritesNeighbour(a, b []float64, n int) {
	for i := range par.N(n - 1) {
		b[i] = 2 * a[i]
	}
	for i := range par.N(n - 1) {
		a[i+1] = b[i] + 1
	}
}

func bump(p *float64) { *p++ }

//sinter:compile
func hiddenWrites(a, b []float64, n int) {
	for i := range par.N(n - 1) {
		tail := a[i+1:]
		bump(&tail[0])
	}
	for i := range par.N(n - 1) {
		b[i] = a[i] + a[i+1]
	}
}

//sinter:compile
func temporaries(x, y []float64) float64 {
	t, u := make([]float64, len(x)), slices.Clone(x)
	for i := range par.N(len(x)) {
		if x[i] > 0 {
			t[i] = x[i] * 3
		}
	}
	axpy(u, 2, t)
	for i := range par.N(len(y)) {
		y[i] = u[i] - t[i]
	}
	return dot(u, u)
}

//sinter:compile
func returnedTemporary(x []float64) (t, u []float64) {
	t, u = make([]float64, len(x)), slices.Clone(x)
	axpy(t, 2, x)
	axpy(u, 2, t)
	return t, u
}

// carriedTemporary reads in one step what the step before left in t.
//
//sinter:compile
func carriedTemporary(x []float64) {
	t := make([]float64, len(x))
	for range 3 {
		for i := range par.N(len(x)) {
			if x[i] > 0 {
				t[i] = x[i]
			}
		}
		axpy(x, -2, t)
	}
}

// shrinkingProducer fills less of t on each step, so the consumer reads older values.
//
//sinter:compile
func shrinkingProducer(x, y []float64) {
	t := make([]float64, len(x))
	for step := range 3 {
		part := x[:len(x)>>step]
		for i := range par.N(len(part)) {
			t[i] = part[i] + float64(step)
		}
		axpy(y, 1, t)
	}
}

//sinter:compile
func freshEachStep(x []float64) {
	var previous []float64
	for range 3 {
		next := make([]float64, len(x))
		axpy(next, 2, x)
		if previous != nil {
			axpy(x, 0.5, previous)
		}
		previous = next
	}
}

//sinter:compile
func scalarsBetween(x, y []float64, out *float64) {
	a := 2.0
	axpy(y, a, x)
	a, *out = a+1, dot(x, y)
	axpy(x, a, y)
}

//sinter:compile
func writeBetween(x, y []float64) {
	axpy(y, 2, x)
	if len(y) > 0 {
		y[len(y)-1] = 7
	}
	axpy(x, 2, y)
}

//sinter:compile
func planes(f, g []float64, n int) {
	third := n / 3
	for i := range par.N(third) {
		f[i], f[third+i], f[2*third+i] = g[i], 2*g[i], 3*g[i]
	}
	for i := range par.N(third) {
		g[i] = f[i] + f[third+i]*f[2*third+i]
	}
}

//sinter:compile
func streamChain(a, b, c []float64) float64 {
	for i := range par.N(len(a)) {
		c[i] = a[i]
	}
	for i := range par.N(len(a)) {
		b[i] = 3 * c[i]
	}
	for i := range par.N(len(a)) {
		c[i] = a[i] + b[i]
	}
	for i := range par.N(len(a)) {
		a[i] = b[i] + 3*c[i]
	}
	return dot(a, b)
}

//sinter:compile
func shiftInside(x []float64, by int) {
	axpy(x[min(by/3, len(x)):], 1, x)
}

type pair struct{ from, to []float64 }

//sinter:compile
func (p *pair) smooth() {
	for i := range par.Range(1, len(p.to)-1) {
		p.to[i] = (p.from[i-1] + p.from[i+1]) / 2
	}
}

//sinter:compile
func staleElement(a []float64, pick []bool) {
	for i := range par.N(len(a) / 2) {
		j := 2*i + 1
		if pick[i] {
			j = 2 * i
		}
		before := a[2*i]
		a[j] = before + 1
		a[2*i+1] += a[2*i]
	}
}

//sinter:compile
func polynomial(y, x []float64) (s float64) {
	for i := range par.N(len(x)) {
		t := x[i]
		y[i] = ((((((t+1)*t+2)*t-3)*t+4)*t-5)*t+6)*t - 7
		s += t
	}
	return s
}

//sinter:compile
func resliced(x, y []float64) float64 {
	short := y[:len(x)]
	for i := range par.N(len(x)) {
		short[i] = 2 * x[i]
	}
	return dot(y, x)
}

//sinter:compile
func halves(x []float64, t *summary) {
	low, high := x[:len(x)/2], x[len(x)/2:]
	for i := range par.N(len(low)) {
		low[i] = high[i] + t.moment[i%3]
		t.sum -= t.least
	}
}

// divideByElement breaks its promise if k is in the range.
//
//sinter:compile
func divideByElement(x []float64, from, k int) {
	for i := range par.Range(from, len(x)) {
		x[i] /= x[k]
	}
}

//sinter:compile
func countingSort(order, next []int, keys []int) {
	for i := range par.N(len(keys)) {
		order[next[keys[i]&1]] = i
		next[keys[i]&1]++
	}
}

//sinter:compile
func interior(x []float64) []float64 {
	padded := make([]float64, len(x)+2)
	inside := padded[1 : len(x)+1]
	for i := range par.N(len(x)) {
		inside[i] = padded[i+1] + x[i]
	}
	for i := range par.N(len(x)) {
		x[i] = inside[i] * padded[i+1]
	}
	return padded
}
