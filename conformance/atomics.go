package conformance

import (
	"slices"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// No result here depends on the order of the iterations.

type tally struct {
	total  atomic.Int64
	seen   atomic.Uint64
	unseen uint32
	first  atomic.Bool
	atomic.Int32
	owner uint32
}

//sinter:compile
func atomicCounters(k []int32, t *tally) (words uintptr, tickets, winners, swapped int64) {
	var last atomic.Uint32
	for i := range par.N(len(k)) {
		atomic.AddUintptr(&words, 2)
		t.total.Add(int64(k[i]) << 33)
		t.seen.Or(1 << (k[i] & 63))
		atomic.AndUint32(&t.unseen, ^(1 << (k[i] & 31)))
		atomic.StoreUint32(&t.owner, 7)
		tickets += int64(t.Add(1))
		swapped += int64(last.Swap(uint32(i)))
		if t.first.CompareAndSwap(false, true) || !t.first.Load() {
			winners++
		}
	}
	return words, tickets, winners, swapped + int64(last.Load())
}

// atomicSlots compacts a grid's positive cells, and finds the least of each column.
//
//sinter:compile
func atomicSlots(grid [][]int64, least []int64) []int64 {
	found := make([]int64, len(grid)*len(least))
	var used int32
	for i := range par.N(len(grid)) {
		for j := range par.N(len(grid[i])) {
			v := grid[i][j]
			if v > 0 {
				found[atomic.AddInt32(&used, 1)-1] = v
			}
			for {
				old := atomic.LoadInt64(&least[j])
				if old <= v || atomic.CompareAndSwapInt64(&least[j], old, v) {
					break
				}
			}
		}
	}
	slices.Sort(found[:used])
	return found[:used]
}

func setOf(parent []atomic.Int32, v int32) int32 {
	for {
		above := parent[v].Load()
		if above == 0 {
			return v
		}
		v = above - 1
	}
}

// unionFind labels each vertex with the least in its component. A parent is stored plus one.
//
//sinter:compile
func unionFind(from, to []int32) []int32 {
	parent, labels := make([]atomic.Int32, len(from)), make([]int32, len(from))
	for i := range par.N(len(from)) {
		for {
			a, b := setOf(parent, from[i]), setOf(parent, to[i])
			if a == b || parent[max(a, b)].CompareAndSwap(0, min(a, b)+1) {
				break
			}
		}
	}
	for i := range par.N(len(labels)) {
		labels[i] = setOf(parent, int32(i))
	}
	return labels
}

// lastOneIn sums a binary tree: the second child to arrive at a node reads what the first stored plainly.
//
//sinter:compile
func lastOneIn(leaves []float64) []float64 {
	n := len(leaves)
	sums, arrived := make([]float64, 2*n), make([]uint32, n)
	for i := range par.N(n) {
		sums[n+i] = leaves[i]
		for node := (n + i) / 2; node > 0 && atomic.AddUint32(&arrived[node], 1) == 2; node /= 2 {
			sums[node] = sums[2*node] + sums[2*node+1]
		}
	}
	return sums
}

// A padded is laid out differently by Go and by generated code on 32-bit machines.
type padded struct {
	id int32
	n  atomic.Int64
}

//sinter:compile
func atomicAfterPadding(cells []*padded) {
	for i := range par.N(len(cells)) {
		cells[i].n.Add(int64(cells[i].id))
	}
}
