package plans

import (
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func copyFuses(x, y []float64) float64 { // want: 1 | 3 loops fused | is never stored | !plain Go
	t := make([]float64, len(x))
	copy(t, x)
	axpy(t, 2, y)
	return dot(t, t)
}

func reset(x []float64) { clear(x) }

//sinter:compile
func clearFuses(x, y []float64) { // want: 1 | 2 loops fused | !plain Go
	reset(x)
	axpy(x, 2, y)
}

//sinter:compile
func tinyCopies(x []float64, v *[3]float64) { // want: 0 | !calls
	copy(v[:], x)
	clear(x[1:3])
}

//sinter:compile
func scanInPlace(x []int) int { // want: 5 | !plain Go | !not threaded
	return par.Scan(x, x)
}

//sinter:compile
func scanIntoTemporary(x []int) int { // want: 5 | !plain Go
	return par.Scan(make([]int, len(x)), x)
}

//sinter:compile
func sortStaysOnTheDevice(x []float32) { // want: 10 | !plain Go | !not threaded | !generated Go | !is atomic
	par.Sort(x)
}

//sinter:compile
func sortsInside(rows [][]float32) { // want: 1 | !not threaded | !generated Go
	for i := range par.N(len(rows)) {
		par.Sort(rows[i])
	}
}

//sinter:compile
func atomicsAreThreaded(x []int32) (n int32) { // want: 1 | it uses sync/atomic | !not threaded
	for i := range par.N(len(x)) {
		x[i] = atomic.AddInt32(&n, 1)
	}
	return n
}
