//go:build linux && (amd64 || arm64)

package spread

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// stencil writes its first view from the neighbours in its second. Its scalars are the bytes between planes and between rows.
var stencil = func() *launch.Kernel {
	reach := &launch.Reach{Terms: []launch.Term{
		{Op: 'k', X: 1}, {Op: 's'}, {Op: 's', X: 1}, {Op: 'k', X: 8}, {Op: 'i'}, {Op: 'i', X: 1}, {Op: 'i', X: 2},
		{Op: '*', X: 4, Y: 1}, {Op: '*', X: 5, Y: 2}, {Op: '*', X: 6, Y: 3}, {Op: '+', X: 7, Y: 8}, {Op: '+', X: 10, Y: 9},
	}}
	const centre = 11
	reach.Touches = []launch.Touch{{Subscripts: []int{centre}, Size: 8, Write: true}}
	for stride := 1; stride <= 3; stride++ {
		for _, op := range []byte("+-") {
			reach.Touches = append(reach.Touches, launch.Touch{View: 1, Subscripts: []int{len(reach.Terms)}, Size: 8})
			reach.Terms = append(reach.Terms, launch.Term{Op: op, X: centre, Y: stride})
		}
	}
	return &launch.Kernel{Rank: 3, Scalars: 2, Reach: reach, Views: []launch.ViewShape{{ElemSize: 8, Written: true, Unit: 8}, {ElemSize: 8}}}
}()

// timeLoop returns a function that plans the next steps on two n-cubes that nothing touches, as one of some members would.
func timeLoop(members, n int) func(steps int) []step {
	g := newGroup(members, nil)
	g.first, g.cpu = members/2, new(cpu.Engine)
	c := g.Begin(context.Background(), "", nil, new(uint32))
	c.enter()
	volume := n * n * n
	pages := memory.Reserve(2 * 8 * volume)
	grids := []launch.View{{Base: pages.Base(), Hi: volume}, {Base: unsafe.Add(pages.Base(), 8*volume), Hi: volume}}
	return func(steps int) []step {
		defer runtime.KeepAlive(pages)
		var jobs []*job
		for range steps {
			j := c.newJob(&launch.Launch{
				Kernel: stencil, Cost: 20, Box: launch.Box{Lo: [launch.MaxRank]int{1, 1, 1}, Hi: [launch.MaxRank]int{n - 1, n - 1, n - 1}},
				Scalars: []uint64{uint64(8 * n * n), uint64(8 * n)}, Views: grids, Sizes: launch.Sizes{Views: make([]launch.Extent, 2)},
			})
			c.track(j)
			jobs = append(jobs, j)
			slices.Reverse(grids)
		}
		return c.schedule(jobs)
	}
}

// cubes have room for blocks that are worth cutting along two axes.
var cubes = []struct{ members, n, faces int }{{2, 512, 1}, {4, 512, 2}, {8, 1024, 4}, {64, 2048, 14}, {1024, 4096, 62}}

func TestAStepMovesTheFacesOfTheSquarestBlocks(t *testing.T) {
	for _, c := range cubes[:3] {
		steps := timeLoop(c.members, c.n)(12)
		least := int64(2 * c.faces * (c.n - 2) * (c.n - 2) * 8)
		if last := steps[len(steps)-1]; last.between < least || last.between > least*102/100 {
			t.Errorf("%d members move %d bytes, want %d", c.members, last.between, least)
		}
	}
}

// BenchmarkPlanning gives the figures for the projection in docs/scaling.md.
func BenchmarkPlanning(b *testing.B) {
	for _, c := range cubes {
		b.Run(fmt.Sprint(c.members), func(b *testing.B) {
			const rounds = 10
			var steps []step
			for b.Loop() {
				next := timeLoop(c.members, c.n)
				for range rounds {
					steps = next(maxQueued)
				}
			}
			last := steps[len(steps)-1]
			b.ReportMetric(float64(last.between), "bytes/step")
			b.ReportMetric(float64(last.intakes[0].relayed.size()), "own-bytes/step")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*rounds*maxQueued), "µs/step")
		})
	}
}
