package hazards

import "github.com/sinter-go/sinter/par"

// narrowIndices wraps around to valid elements, so what looks like a run of memory is none.
//
//sinter:compile
func narrowIndices(out, table []int, start uint8, far uint32) {
	for i := range par.N(len(out)) {
		out[i] = table[uint8(i)+start] + 3*table[uint8(3*i)] + 5*table[(uint32(i)+far)/(1<<24)] + 7*table[int(int8(i))+128]
	}
}

//sinter:compile
func narrowStores(x []int, lo, hi, start uint8) {
	for i := range par.Range(lo, hi) {
		x[i+start] = int(i)
	}
}

//sinter:compile
func stridedLoad(out, x []int, lo, hi, stride, offset int) {
	for i := range par.Range(lo, hi) {
		out[i-lo] = x[i*stride+offset]
	}
}

// loadAt takes indices from the data, into a slice, a fixed row and a row cut from a slice.
//
//sinter:compile
func loadAt(out, x []int, fixed *[4][4]int, at [][3]uint64) {
	for i := range par.N(len(out)) {
		out[i] = x[at[i][0]]
		out[i] += fixed[1][at[i][1]]
		out[i] += x[1:3][int64(at[i][2])]
	}
}
