package plans

import "github.com/sinter-go/sinter/par"

//sinter:compile
func orbit(counts []int, x, y []float64) { // want: 1 | 3 vectors are in flight | at different times
	for i := range par.N(len(counts)) {
		p, q, n := 0.0, 0.0, 0
		for ; n < 1000 && p*p+q*q <= 4; n++ {
			p, q = p*p-q*q+x[i], 2*p*q+y[i]
		}
		counts[i] = n
	}
}

//sinter:compile
func scaledCopy(y, x []float64) { // want: 1 | !in flight | go around the caches
	for i := range par.N(len(y)) {
		y[i] = 2 * x[i]
	}
}

//sinter:compile
func averageBytes(out, a, b []uint8) { // want: 1 | 64 avx512, 32 avx2, 16 baseline
	for i := range par.N(len(out)) {
		out[i] = a[i]>>1 + b[i]>>1
	}
}

//sinter:compile
func singlesWithOneDouble(y, x []float32, scale []float64) { // want: 1 | 16 avx512, 8 avx2, 4 baseline
	for i := range par.N(len(y)) {
		y[i] = (x[i]*x[i]+1)*x[i] - float32(scale[i])
	}
}

//sinter:compile
func neighboursByIndex(y, x []float64, at []int) { // want: 1 | which shuffles sort into lanes | !made one lane at a time
	for i := range par.N(len(y)) {
		y[i] = x[2*at[i]] * x[(at[i]+1)*2-1]
	}
}

//sinter:compile
func storesWithGaps(y, x []float32) { // want: 1 | is made one lane at a time
	for i := range par.N(len(x)) {
		y[2*i] = x[i]
	}
}

//sinter:compile
func filterRows(x []float64, n, m int) { // want: 1 | stays in a register | which shuffles sort into lanes | !made one lane at a time
	for i := range par.N(n) {
		for j := 1; j < m; j++ {
			x[i*m+j] += 0.5 * x[i*m+j-1]
		}
	}
}

//sinter:compile
func sortsOwnArray(out, x []int) { // want: 1 | not vectorised | an array of its own
	for i := range par.N(len(out)) {
		var heap [64]int
		for k := 0; k < len(heap); k = 2*k + 1 + x[i]&1 {
			heap[k] = heap[k/2] + x[i]
		}
		out[i] = heap[x[i]&63]
	}
}

//sinter:compile
func searchEach(table, keys []float64, found []int) { // want: 1 | 4 vectors are in flight
	for i := range par.N(len(keys)) {
		at := 0
		for left := len(table); left > 1; left -= left / 2 {
			if table[at+left/2] <= keys[i] {
				at += left / 2
			}
		}
		found[i] = at
	}
}
