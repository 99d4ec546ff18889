package main

import (
	"context"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/bezier"
	"github.com/sinter-go/sinter/examples/quadtree"
	"github.com/sinter-go/sinter/examples/wavefront"
	"github.com/sinter-go/sinter/par"
)

// The size is the curves, which have 25 points on average and at most about 100.
var _ = adaptive.add(workload{
	name: "bezier", folder: "bezier", full: shape{size: 200_000}, tiny: shape{size: 50}, hasLaunchEach: true,
	setUp: func(s shape) problem {
		curves, start := make([]bezier.Curve, s.size), make([]int, s.size+1)
		for i := range curves {
			u := noise(1, i)
			curves[i] = bezier.Curve{Control: bezier.Point{X: 0.5, Y: u * u * u * u * u * u}, To: bezier.Point{X: 1}}
		}
		points := make([]bezier.Point, bezier.Plan(start, curves, 5e-5))
		return problem{
			arrays: []any{points, start, curves},
			plain:  func() { bezier.Tessellate(points, start, curves) },
			twin: func(ctx context.Context, dev *sinter.Device) error {
				return bezier.TessellateOn(ctx, dev, points, start, curves)
			},
			plainEach: func() { tessellateByParents(points, start, curves) },
			launchEach: func(ctx context.Context, dev *sinter.Device) error {
				return tessellateByParentsOn(ctx, dev, points, start, curves)
			},
			results: func() []float64 {
				sum := 0.0
				for i, p := range points {
					sum += (p.X + 2*p.Y) * (1 + noise(0, i))
				}
				return []float64{sum}
			},
		}
	},
})

//sinter:compile
func tessellateByParents(points []bezier.Point, start []int, curves []bezier.Curve) {
	for i, curve := range curves {
		own := points[start[i]:start[i+1]]
		for k := range par.N(len(own)) {
			own[k] = curve.At(float64(k) / float64(len(own)-1))
		}
	}
}

// The size is the points, which crowd towards one corner, and the steps are the most in a leaf.
var _ = adaptive.add(workload{
	name: "quadtree", folder: "quadtree", full: shape{size: 2_000_000, steps: 8}, tiny: shape{size: 500, steps: 4},
	setUp: func(s shape) problem {
		given, points, nodes := make([]quadtree.Point, s.size), make([]quadtree.Point, s.size), make([]quadtree.Node, 4*s.size/s.steps)
		for i := range given {
			given[i] = quadtree.Point{X: noise(1, i) * noise(2, i), Y: noise(3, i) * noise(4, i)}
		}
		var used int32
		return problem{
			arrays: []any{given, points, nodes},
			plain:  func() { used = rebuild(nodes, points, given, int32(s.steps)) },
			twin: func(ctx context.Context, dev *sinter.Device) (err error) {
				used, err = rebuildOn(ctx, dev, nodes, points, given, int32(s.steps))
				return err
			},
			results: func() []float64 {
				sum := 0.0
				for i, p := range points {
					sum += p.X * noise(0, i)
				}
				return []float64{float64(used), sum}
			},
		}
	},
})

//sinter:compile
func rebuild(nodes []quadtree.Node, points, given []quadtree.Point, leafSize int32) int32 {
	copy(points, given)
	return quadtree.Build(nodes, points, leafSize)
}

// The size is the length of one string, and so the width of a generation. The steps are that of the other.
var (
	_ = chains.add(chain("chain-narrow", shape{size: 64, steps: 50_000}))
	_ = chains.add(chain("chain-wide", shape{size: 1024, steps: 50_000}))
)

func chain(name string, full shape) workload {
	return workload{name: name, folder: "chain", full: full, tiny: shape{size: 9, steps: 40}, hasLaunchEach: true, setUp: func(s shape) problem {
		text := func(n int, seed uint64) (letters []byte) {
			for i := range n {
				letters = append(letters, byte(255*noise(seed, i)))
			}
			return letters
		}
		pairs, distance := []wavefront.Pair{{A: text(s.size, 1), B: text(s.steps, 2)}}, make([]int32, 1)
		return problem{
			arrays: []any{pairs, distance},
			plain:  func() { wavefront.Distances(distance, pairs) },
			twin: func(ctx context.Context, dev *sinter.Device) error {
				return wavefront.DistancesOn(ctx, dev, distance, pairs)
			},
			plainEach: func() { sweepByGenerations(distance, pairs[0].A, pairs[0].B) },
			launchEach: func(ctx context.Context, dev *sinter.Device) error {
				return sweepByGenerationsOn(ctx, dev, distance, pairs[0].A, pairs[0].B)
			},
			results: func() []float64 { return []float64{float64(distance[0])} },
		}
	}}
}

// sweepByGenerations has one launch for each diagonal, which also does its ends, so that the host never waits.
//
//sinter:compile
func sweepByGenerations(distance []int32, a, b []byte) {
	older, old, now := make([]int32, len(a)+1), make([]int32, len(a)+1), make([]int32, len(a)+1)
	for d := range len(a) + len(b) + 1 {
		older, old, now = old, now, older
		for i := range par.Range(max(0, d-len(b)), min(len(a), d)+1) {
			switch {
			case i == 0 || i == d:
				now[i] = int32(d)
			case a[i-1] == b[d-i-1]:
				now[i] = min(older[i-1], old[i-1]+1, old[i]+1)
			default:
				now[i] = min(older[i-1], old[i-1], old[i]) + 1
			}
		}
	}
	distance[0] = now[len(a)]
}
