package graphs

import (
	"math/bits"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// precedes orders the vertices as if at random, which keeps the chains of neighbours that wait for one another short.
func precedes(u, v int32) bool {
	const odd = 0x9e3779b1
	return uint32(u)*odd < uint32(v)*odd
}

// Colour gives each vertex of an undirected graph the least colour that no neighbour before it has, by Jones and Plassmann's method.
// It returns how many colours that takes.
//
//sinter:compile
func (g Graph) Colour(colour []int32) (colours int32) {
	n := int32(g.Vertices())
	waiting, order := make([]int32, n), make([]int32, n)
	var ready atomic.Int32
	for v := range par.N(n) {
		before := int32(0)
		for e := range par.Range(g.Start[v], g.Start[v+1]) {
			if precedes(g.To[e], v) {
				before++
			}
		}
		if colour[v], waiting[v] = -1, before; before == 0 {
			order[ready.Add(1)-1] = v
		}
	}
	for done := int32(0); done < n; {
		end := ready.Load()
		for i := range par.Range(done, end) {
			v := order[i]
			colour[v] = g.leastFree(colour, v)
			colours = max(colours, colour[v]+1)
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				if u := g.To[e]; precedes(v, u) && atomic.AddInt32(&waiting[u], -1) == 0 {
					order[ready.Add(1)-1] = u
				}
			}
		}
		done = end
	}
	return colours
}

// leastFree tries 64 colours at a time.
func (g Graph) leastFree(colour []int32, v int32) int32 {
	for first := int32(0); ; first += 64 {
		var taken uint64
		for e := range par.Range(g.Start[v], g.Start[v+1]) {
			taken |= 1 << uint32(colour[g.To[e]]-first)
		}
		if free := ^taken; free != 0 {
			return first + int32(bits.TrailingZeros64(free))
		}
	}
}
