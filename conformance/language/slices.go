package language

import "github.com/sinter-go/sinter/par"

type matrix struct {
	n      int
	values []int
}

func (m matrix) row(i int) []int { return m.values[i*m.n : (i+1)*m.n] }

func addMultiple(y []int, a int, x []int) {
	for i := range par.N(len(x)) {
		y[i] += a * x[i]
	}
}

func (m matrix) eliminate() {
	for k := range m.n {
		pivot := m.row(k)
		for i := range par.N(m.n) {
			if r := m.row(i); i != k {
				factor := r[k] ^ pivot[k]
				for j := range r {
					r[j] -= factor * pivot[j]
				}
			}
		}
	}
}

//sinter:compile
func pivotRows(values []int, n int, rows [][]int) {
	m := matrix{n, values}
	m.eliminate()
	for k := range n {
		for i := range par.Range(k+1, n) {
			addMultiple(rows[i][k:], rows[k][k], rows[k][k:])
		}
	}
}

//sinter:compile
func interleavedHalves(x []float64) {
	if len(x) < 2 {
		return
	}
	even, odd := x, x[1:]
	for i := range par.N(len(x) / 2) {
		even[2*i], odd[2*i] = even[2*i]+odd[2*i], even[2*i]-odd[2*i]
	}
}

// bothEnds accumulates through two slices whose elements meet.
//
//sinter:compile
func bothEnds(nodes, edges []float64) {
	left, right := nodes, nodes[1:]
	for i := range par.N(len(edges)) {
		left[i] += edges[i]
		right[i] -= edges[i]
	}
}
