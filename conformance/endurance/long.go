package endurance

import "github.com/sinter-go/sinter/par"

// Each function here takes as long as n says, in a different kind of loop. Only their twins are called.

// mix is work that no compiler can sum in closed form.
func mix(h uint64) uint64 { return (h ^ h>>29) * 0x9e3779b97f4a7c15 }

//sinter:compile
func FlatLoop(n int) (sum uint64) {
	for i := range par.N(n) {
		sum += mix(uint64(i))
	}
	return sum
}

// CountedInside does its long work in a plain loop with known bounds.
//
//sinter:compile
func CountedInside(x []uint64, n int) {
	for i := range par.N(len(x)) {
		h := x[i]
		for range n {
			h = mix(h) + 1
		}
		x[i] = h
	}
}

// EndlessInside never ends if an element is 0.
//
//sinter:compile
func EndlessInside(x []uint64) {
	for i := range par.N(len(x)) {
		h := x[i]
		for h%4 != 1 {
			h = mix(h)
		}
		x[i] = h
	}
}

// AllPairs has inner loops that each end with an array, and are long only together.
//
//sinter:compile
func AllPairs(x, table []uint64) {
	for i := range par.N(len(x)) {
		h := x[i]
		for _, v := range table {
			h = mix(h + v)
		}
		x[i] = h
	}
}

//sinter:compile
func HostArithmetic(n int) (h uint64) {
	for range n {
		h = mix(h) + 1
	}
	return h
}

//sinter:compile
func NestedLoops(rows, n int) (sum uint64) {
	for i := range par.N(rows) {
		for j := range par.N(n) {
			sum += mix(uint64(i ^ j))
		}
	}
	return sum
}

//sinter:compile
func TeamLoops(x []uint64, n int) {
	for t := range par.N(len(x)) {
		sum := uint64(0)
		for j := range par.N(n) {
			sum += mix(uint64(t ^ j))
		}
		x[t] = sum
	}
}

//sinter:compile
func Sorts(keys []uint32, n int) {
	for range n {
		par.Sort(keys)
	}
}

//sinter:compile
func Scans(x []uint32, n int) {
	for range n {
		par.Scan(x, x)
	}
}
