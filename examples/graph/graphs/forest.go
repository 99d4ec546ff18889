package graphs

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

const noEdge = math.MaxInt32

// SpanningForest marks in chosen the Edges of a minimum spanning forest of an undirected graph, by Borůvka's method,
// and returns how many trees that has. Of edges of equal weight it prefers the earlier.
//
//sinter:compile
func (g Graph) SpanningForest(chosen []bool) (trees int) {
	n := g.Vertices()
	tree, lightest, joins, further := make([]int32, n), make([]int32, n), make([]int32, n), make([]int32, n)
	clear(chosen)
	for v := range par.N(n) {
		tree[v] = int32(v)
	}
	for trees = n; ; {
		for t := range par.N(n) {
			lightest[t] = noEdge
		}
		for v := range par.N(n) {
			own, least := tree[v], int32(noEdge)
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				if tree[g.To[e]] != own {
					least = min(least, g.Edge[e])
				}
			}
			lightest[own] = min(lightest[own], least)
		}
		joined := 0
		for t := range par.N(int32(n)) {
			joins[t] = t
			if edge := lightest[t]; edge != noEdge {
				// Two trees may choose the same edge. Only one of them then moves.
				if other := tree[g.Edges[edge].From] ^ tree[g.Edges[edge].To] ^ t; lightest[other] != edge || other < t {
					joins[t], chosen[edge] = other, true
					joined++
				}
			}
		}
		if trees -= joined; joined == 0 {
			return trees
		}
		for moved := true; moved; joins, further = further, joins {
			moved = false
			for t := range par.N(n) {
				further[t] = joins[joins[t]]
				moved = moved || further[t] != joins[t]
			}
		}
		for v := range par.N(n) {
			tree[v] = joins[tree[v]]
		}
	}
}
