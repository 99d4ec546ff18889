package conformance

import (
	"fmt"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func pastTheEnd(x, y []float64) {
	axpy(y, 2, x)
	for i := range par.N(len(x)) {
		y[i] = x[i+1]
	}
}

//sinter:compile
func gather(out, x []float64, at []int) {
	for i := range par.N(len(out)) {
		out[i] = x[at[i]]
	}
}

//sinter:compile
func unusedResult(k []int) {
	for i := range par.N(len(k)) {
		_ = 10 / k[i]
	}
}

//sinter:compile
func negativeShift(k []int) {
	for i := range par.N(len(k)) {
		k[i] = 1 << k[i]
	}
}

//sinter:compile
func explicitPanic(x []float32) {
	for i := range par.N(len(x)) {
		if x[i] > 100 {
			panic(fmt.Sprintf("x[%d] = %v is too large: %t", i, x[i], true))
		}
	}
}

//sinter:compile
func ownCheckFirst(x []float64, n int) {
	for i := range par.N(n + 1) {
		if i >= len(x) {
			panic("100% out of room")
		}
		x[i] = 1
	}
}

//sinter:compile
func pastTheRow(a [][]float64, m int) {
	for i := range par.N(len(a)) {
		for j := range par.N(m) {
			a[i][j] = 1
		}
	}
}

//sinter:compile
func wrappingStride(x []float64, stride int) {
	for i := range par.N(5) {
		x[i*stride] = 1
	}
}

//sinter:compile
func narrowIndex(x []float64, start int8) {
	for i := range par.N(int8(20)) {
		x[start+i] = 1
	}
}

//sinter:compile
func farRange(x []float64, lo, hi int) {
	for i := range par.Range(lo, hi) {
		x[i-lo] = x[i-lo] + float64(i%2)
	}
}

//sinter:compile
func badSlice(out, x []float64) {
	for i := range par.N(len(out)) {
		out[i] = sumAll(x[i : i+2]...)
	}
}

//sinter:compile
func badMake(k []int) {
	for i := range par.N(len(k)) {
		k[i] = len(make([]float64, k[i]))
	}
}

//sinter:compile
func nilElement(out []float64, nodes []*node) {
	for i := range par.N(len(out)) {
		out[i] = nodes[i].mass
	}
}

func lastOf(x []float64) (last float64) {
	for i := 0; i <= len(x); i++ {
		last = x[i]
	}
	return last
}

//sinter:compile
func faultInPlainCall(x []float64) float64 { return dot(x, x) + lastOf(x) }

//sinter:compile
func faultInHostCode(x []float64) {
	var counts map[int]float64
	counts[0] = dot(x, x) //nolint:staticcheck // The fault is the point.
}

// lastWriter breaks its promise if indices repeat.
//
//sinter:compile
func lastWriter(last, indices []int) {
	for i := range par.N(len(indices)) {
		last[indices[i]] = i
	}
}
