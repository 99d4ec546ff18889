package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/graph/graphs"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

type algorithm struct {
	run                  func(*job) (report string, err error)
	followsPaths, weighs bool
}

var algorithms = map[string]algorithm{
	"bfs":    {run: bfs, followsPaths: true},
	"sssp":   {run: sssp, followsPaths: true, weighs: true},
	"mst":    {run: mst, weighs: true},
	"colour": {run: colour},
	"color":  {run: colour},
}

type job struct {
	ctx    context.Context
	dev    *sinter.Device
	graph  graphs.Graph
	source int32
	times  demo.Timing
}

// compare runs both forms of an algorithm that fills n elements and returns a number. They must agree exactly.
func compare[E, N comparable](j *job, n int, twin func([]E) (N, error), plain func([]E) N) (filled []E, number N, err error) {
	filled, want := make([]E, n), make([]E, n)
	var wantNumber N
	j.times, err = demo.CompareKept(j.dev, []any{j.graph, filled}, func() (err error) {
		number, err = twin(filled)
		return err
	}, func() error {
		wantNumber = plain(want)
		return nil
	})
	if err == nil && (number != wantNumber || !slices.Equal(filled, want)) {
		err = errors.New("the results differ from plain Go's")
	}
	return filled, number, err
}

func bfs(j *job) (string, error) {
	level, depth, err := compare(j, j.graph.Vertices(),
		func(level []int32) (int32, error) { return j.graph.BFSOn(j.ctx, j.dev, level, j.source) },
		func(level []int32) int32 { return j.graph.BFS(level, j.source) })
	var reached, sum int64
	for _, l := range level {
		if l >= 0 {
			reached, sum = reached+1, sum+int64(l)
		}
	}
	return fmt.Sprintf("reached: %d\ndepth: %d\nlevels: %d\n", reached, depth, sum), err
}

func sssp(j *job) (string, error) {
	distance, _, err := compare(j, j.graph.Vertices(),
		func(distance []float64) (int, error) {
			return j.graph.ShortestPathsOn(j.ctx, j.dev, distance, j.source)
		},
		func(distance []float64) int { return j.graph.ShortestPaths(distance, j.source) })
	reached, farthest, sum := 0, 0.0, 0.0
	for _, d := range distance {
		if !math.IsInf(d, 1) {
			reached, farthest, sum = reached+1, max(farthest, d), sum+d
		}
	}
	return fmt.Sprintf("reached: %d\nfarthest: %.12g\ndistances: %.12g\n", reached, farthest, sum), err
}

func mst(j *job) (string, error) {
	chosen, trees, err := compare(j, len(j.graph.Edges),
		func(chosen []bool) (int, error) { return j.graph.SpanningForestOn(j.ctx, j.dev, chosen) }, j.graph.SpanningForest)
	weight := 0.0
	for i, edge := range j.graph.Edges {
		if chosen[i] {
			weight += edge.Weight
		}
	}
	return fmt.Sprintf("trees: %d\nweight: %.12g\n", trees, weight), err
}

func colour(j *job) (string, error) {
	_, colours, err := compare(j, j.graph.Vertices(),
		func(colour []int32) (int32, error) { return j.graph.ColourOn(j.ctx, j.dev, colour) }, j.graph.Colour)
	return fmt.Sprintf("colours: %d\n", colours), err
}
