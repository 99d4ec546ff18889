package main

import "github.com/sinter-go/sinter/examples/graph/graphs"

// powerLaw returns an undirected graph of size*steps edges, as peers/src/common/graph.h does. The number of vertices must be a power of two.
// Degrees fall off with the exponent 2.5, the hubs are scattered, and vertex 0 is the largest of them.
func powerLaw(s shape) graphs.Graph {
	const odd = 0x9e3779b1
	end := func(seed uint64, i int) int32 {
		u := noise(seed, i)
		return int32(uint32(u*u*u*float64(s.size)) * odd % uint32(s.size))
	}
	edges := make([]graphs.Edge, s.size*s.steps)
	for i := range edges {
		edges[i] = graphs.Edge{From: end(1, i), To: end(2, i), Weight: float64(1 + int64(i)*64/int64(len(edges)))}
	}
	return graphs.New(s.size, edges, false)
}

// onGraph fills in what the workloads on such a graph have in common.
func onGraph(w workload) workload {
	w.folder, w.full, w.tiny = w.name, shape{size: 1 << 20, steps: 10}, shape{size: 256, steps: 4}
	return nested.add(w)
}
