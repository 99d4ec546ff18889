// Package graphs has four graph algorithms, each a par loop over vertices around a par loop over their edges.
package graphs

import (
	"cmp"
	"slices"
)

// An Edge joins two vertices. Its weight must not be negative.
type Edge struct {
	From, To int32
	Weight   float64
}

// A Graph has an arc from v to To[e], for each e from Start[v] up to Start[v+1].
type Graph struct {
	Start, To []int32
	Weight    []float64
	// Edges are in order of weight, and Edge gives the one that each arc comes from.
	Edges []Edge
	Edge  []int32
}

// New takes over edges, whose ends must be below vertices. It leaves out loops, and unless directed makes two arcs of each other edge.
func New(vertices int, edges []Edge, directed bool) Graph {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.From == e.To })
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Weight, b.Weight) })
	eachArc := func(visit func(from, to int32, edge int)) {
		for i, e := range edges {
			if visit(e.From, e.To, i); !directed {
				visit(e.To, e.From, i)
			}
		}
	}
	g := Graph{Start: make([]int32, vertices+1), Edges: edges}
	eachArc(func(from, _ int32, _ int) { g.Start[from+1]++ })
	for v := range vertices {
		g.Start[v+1] += g.Start[v]
	}
	arcs, next := g.Start[vertices], slices.Clone(g.Start)
	g.To, g.Weight, g.Edge = make([]int32, arcs), make([]float64, arcs), make([]int32, arcs)
	eachArc(func(from, to int32, edge int) {
		e := next[from]
		g.To[e], g.Weight[e], g.Edge[e], next[from] = to, edges[edge].Weight, int32(edge), e+1
	})
	return g
}

// Vertices counts them.
func (g Graph) Vertices() int { return len(g.Start) - 1 }
