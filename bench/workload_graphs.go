package main

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/graph/graphs"
	"github.com/sinter-go/sinter/par"
)

var _ = onGraph(workload{name: "bfs", hasLaunchEach: true, setUp: func(s shape) problem {
	g, level := powerLaw(s), make([]int32, s.size)
	return problem{
		arrays:     []any{g.Start, g.To, level},
		plain:      func() { g.BFS(level, 0) },
		twin:       func(ctx context.Context, dev *sinter.Device) error { return onlyError(g.BFSOn(ctx, dev, level, 0)) },
		plainEach:  func() { bfsByParents(g, level) },
		launchEach: func(ctx context.Context, dev *sinter.Device) error { return bfsByParentsOn(ctx, dev, g, level) },
		results:    func() []float64 { return []float64{checksum(level)} },
	}
}})

var _ = onGraph(workload{name: "sssp", hasLaunchEach: true, setUp: func(s shape) problem {
	g, distance := powerLaw(s), make([]float64, s.size)
	return problem{
		arrays: []any{g.Start, g.To, g.Weight, distance},
		plain:  func() { g.ShortestPaths(distance, 0) },
		twin: func(ctx context.Context, dev *sinter.Device) error {
			return onlyError(g.ShortestPathsOn(ctx, dev, distance, 0))
		},
		plainEach:  func() { pathsByParents(g, distance) },
		launchEach: func(ctx context.Context, dev *sinter.Device) error { return pathsByParentsOn(ctx, dev, g, distance) },
		results: func() []float64 {
			finite := make([]float64, len(distance))
			for v, d := range distance {
				finite[v] = min(d, 1e4)
			}
			return []float64{checksum(finite)}
		},
	}
}})

var _ = onGraph(workload{name: "mst", setUp: func(s shape) problem {
	g := powerLaw(s)
	chosen := make([]bool, len(g.Edges))
	return problem{
		arrays: []any{g.Start, g.To, g.Edge, g.Edges, chosen},
		plain:  func() { g.SpanningForest(chosen) },
		twin: func(ctx context.Context, dev *sinter.Device) error {
			return onlyError(g.SpanningForestOn(ctx, dev, chosen))
		},
		results: func() []float64 {
			sum := 0.0
			for i, is := range chosen {
				if is {
					sum += 1 + noise(0, i)
				}
			}
			return []float64{sum}
		},
	}
}})

var _ = onGraph(workload{name: "colouring", setUp: func(s shape) problem {
	g, colour := powerLaw(s), make([]int32, s.size)
	return problem{
		arrays:  []any{g.Start, g.To, colour},
		plain:   func() { g.Colour(colour) },
		twin:    func(ctx context.Context, dev *sinter.Device) error { return onlyError(g.ColourOn(ctx, dev, colour)) },
		results: func() []float64 { return []float64{checksum(colour)} },
	}
}})

func onlyError[T int | int32](_ T, err error) error { return err }

// bfsByParents is BFS with a plain loop over the frontier, and so a launch for each of its vertices.
//
//sinter:compile
func bfsByParents(g graphs.Graph, level []int32) {
	for v := range par.N(len(level)) {
		level[v] = -1
	}
	order, found := make([]int32, len(level)), make([]int32, 1)
	level[0], found[0] = 0, 1
	for done, depth := int32(0), int32(1); done < found[0]; depth++ {
		for end := found[0]; done < end; done++ {
			v := order[done]
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				if u := g.To[e]; atomic.LoadInt32(&level[u]) < 0 && atomic.CompareAndSwapInt32(&level[u], -1, depth) {
					order[atomic.AddInt32(&found[0], 1)-1] = u
				}
			}
		}
	}
}

//sinter:compile
func pathsByParents(g graphs.Graph, distance []float64) {
	offered, improved := make([]float64, len(distance)), make([]bool, len(distance))
	fill(distance, math.Inf(1))
	fill(offered, math.Inf(1))
	offered[0] = 0
	for changed := true; changed; {
		changed = false
		for v := range par.N(len(distance)) {
			improved[v] = offered[v] < distance[v]
			distance[v] = offered[v]
			changed = changed || improved[v]
		}
		for v, d := range distance {
			if !improved[v] {
				continue
			}
			for e := range par.Range(g.Start[v], g.Start[v+1]) {
				offered[g.To[e]] = min(offered[g.To[e]], d+g.Weight[e])
			}
		}
	}
}
