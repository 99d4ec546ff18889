package quadtree

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

const leafSize = 4

// countValid checks the tree under a node, and counts its nodes.
func countValid(t *testing.T, nodes []Node, points []Point, at int32) int32 {
	n, count := nodes[at], int32(1)
	own := points[n.Lo:n.Hi]
	if slices.ContainsFunc(own, func(p Point) bool { return max(math.Abs(p.X-n.Centre.X), math.Abs(p.Y-n.Centre.Y)) > n.HalfSide }) {
		t.Fatalf("node %d has a point outside it", at)
	}
	if n.Children == 0 {
		if len(own) > leafSize && own[0] != own[len(own)-1] {
			t.Fatalf("leaf %d has %d points", at, len(own))
		}
		return count
	}
	next := n.Lo
	for child := n.Children; child < n.Children+4; child++ {
		if nodes[child].Lo != next {
			t.Fatalf("the quadrants of node %d do not follow one another", at)
		}
		count, next = count+countValid(t, nodes, points, child), nodes[child].Hi
	}
	return count
}

func TestTreeIsPlainGosButForItsNumbering(t *testing.T) {
	random, given := rand.New(rand.NewPCG(1, 2)), slices.Repeat([]Point{{0.3, 0.7}}, 2*leafSize)
	for range 1500 {
		given = append(given, Point{random.Float64() * random.Float64(), random.Float64()})
	}
	want := slices.Clone(given)
	wantUsed := Build(make([]Node, 2000), want, leafSize)
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		nodes, points := make([]Node, 2000), slices.Clone(given)
		used, err := BuildOn(t.Context(), dev, nodes, points, leafSize)
		demotest.Must(t, err)
		if found := countValid(t, nodes, points, 0); used != wantUsed || found != used || !slices.Equal(points, want) {
			t.Errorf("%d nodes are used and %d in the tree, want %d and plain Go's order of points", used, found, wantUsed)
		}
		if used, err = BuildOn(t.Context(), dev, nodes[:50], points, leafSize); err != nil || used <= 50 {
			t.Errorf("with too few nodes it gives %d, %v", used, err)
		}
	})
}
