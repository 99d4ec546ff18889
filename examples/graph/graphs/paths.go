package graphs

import (
	"math"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// BFS sets level to the fewest arcs from source to each vertex, or to -1 where there is no path. It returns the greatest.
//
//sinter:compile
func (g Graph) BFS(level []int32, source int32) (depth int32) {
	for v := range par.N(len(level)) {
		level[v] = -1
	}
	frontier, next := make([]int32, len(level)), make([]int32, len(level))
	level[source], frontier[0] = 0, source
	for size := int32(1); ; depth++ {
		var found atomic.Int32
		for i := range par.N(size) {
			v := frontier[i]
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				if u := g.To[e]; atomic.LoadInt32(&level[u]) < 0 && atomic.CompareAndSwapInt32(&level[u], -1, depth+1) {
					next[found.Add(1)-1] = u
				}
			}
		}
		if frontier, next, size = next, frontier, found.Load(); size == 0 {
			return depth
		}
	}
}

// ShortestPaths sets distance to the least weight of a path from source, or to +Inf, by Bellman and Ford's method.
//
//sinter:compile
func (g Graph) ShortestPaths(distance []float64, source int32) (rounds int) {
	offered, improved := make([]float64, len(distance)), make([]bool, len(distance))
	for v := range par.N(len(distance)) {
		distance[v], offered[v] = math.Inf(1), math.Inf(1)
	}
	for offered[source] = 0; ; rounds++ {
		changed := false
		for v := range par.N(len(distance)) {
			improved[v] = offered[v] < distance[v]
			distance[v] = offered[v]
			changed = changed || improved[v]
		}
		if !changed {
			return rounds
		}
		for v := range par.N(len(distance)) {
			if !improved[v] {
				continue
			}
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				if u, d := g.To[e], distance[v]+g.Weight[e]; d < offered[u] {
					offered[u] = d
				}
			}
		}
	}
}
