package fem

import (
	"fmt"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// CSR is a sparse matrix by rows, whose columns ascend.
type CSR struct {
	Start []int32
	Col   []Node
	Val   []float64
}

// Pattern makes a zero matrix with an entry for every two nodes that share a tetrahedron.
//
//sinter:compile
func Pattern(m *Mesh) CSR {
	n := len(m.Points)
	first := make([]int32, n+1)
	for t := range par.N(len(m.Tets)) {
		for _, v := range m.Tets[t] {
			first[v] += 4
		}
	}
	neighbours := make([]Node, par.Scan(first, first))
	filled := make([]int32, n)
	for t := range par.N(len(m.Tets)) {
		for _, v := range m.Tets[t] {
			end := first[v] + atomic.AddInt32(&filled[v], 4)
			copy(neighbours[end-4:end], m.Tets[t][:])
		}
	}

	a := CSR{Start: make([]int32, n+1)}
	for v := range par.N(n) {
		a.Start[v] = int32(len(sortUnique(neighbours[first[v]:first[v+1]])))
	}
	entries := par.Scan(a.Start, a.Start)
	a.Col, a.Val = make([]Node, entries), make([]float64, entries)
	for v := range par.N(n) {
		copy(a.Col[a.Start[v]:a.Start[v+1]], neighbours[first[v]:])
	}
	return a
}

// sortUnique moves the distinct nodes to the front, in order, and returns them.
func sortUnique(nodes []Node) []Node {
	kept := 0
	for _, v := range nodes {
		at, found := search(nodes[:kept], v)
		if found {
			continue
		}
		copy(nodes[at+1:kept+1], nodes[at:kept])
		nodes[at] = v
		kept++
	}
	return nodes[:kept]
}

func search(sorted []Node, v Node) (at int, found bool) {
	lo, hi := 0, len(sorted)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); sorted[mid] < v {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo, lo < len(sorted) && sorted[lo] == v
}

func (a CSR) row(i Node) ([]Node, []float64) {
	lo, hi := a.Start[i], a.Start[i+1]
	return a.Col[lo:hi], a.Val[lo:hi]
}

func (a CSR) entry(i, j Node) *float64 {
	cols, vals := a.row(i)
	k, found := search(cols, j)
	if !found {
		panic(fmt.Sprintf("entry (%d, %d) is not in the pattern", i, j))
	}
	return &vals[k]
}
