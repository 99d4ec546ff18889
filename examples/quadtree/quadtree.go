// Package quadtree builds a quadtree by recursion under a par loop.
package quadtree

import (
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

// A Point lies in the plane.
type Point struct{ X, Y float64 }

// A Node is a square that holds the points from Lo up to Hi. Unless it is a leaf, its four quadrants are the nodes from Children.
type Node struct {
	Centre           Point
	HalfSide         float64
	Lo, Hi, Children int32
}

// maxDepth ends the splitting of points that coincide.
const maxDepth = 40

type builder struct {
	nodes    []Node
	leafSize int32
	used     *atomic.Int32
}

// Build splits the unit square until no leaf has more than leafSize points, and orders the points leaf by leaf.
// It returns how many nodes it wanted. If that is more than there are, it has left some leaves too full.
// The root is node 0, and the order of the others may differ between runs.
//
//sinter:compile
func Build(nodes []Node, points []Point, leafSize int32) int32 {
	var used atomic.Int32
	used.Store(1)
	nodes[0] = Node{Centre: Point{0.5, 0.5}, HalfSide: 0.5, Hi: int32(len(points))}
	builder{nodes, leafSize, &used}.split(0, points, make([]Point, len(points)), 0)
	return used.Load()
}

func (n Node) quadrant(p Point) (q int) {
	if p.X >= n.Centre.X {
		q |= 1
	}
	if p.Y >= n.Centre.Y {
		q |= 2
	}
	return q
}

// split finds a node's points in from, and sorts them by quadrant into to.
func (b builder) split(at int32, from, to []Point, depth int) {
	node, children := b.nodes[at], int32(len(b.nodes))
	if node.Hi-node.Lo > b.leafSize && depth < maxDepth {
		children = b.used.Add(4) - 4
	}
	if int(children)+4 > len(b.nodes) {
		if depth%2 == 1 {
			copy(to[node.Lo:node.Hi], from[node.Lo:node.Hi])
		}
		return
	}
	var right, upper, both int32
	for i := range par.Range(node.Lo, node.Hi) {
		q := int32(node.quadrant(from[i]))
		right, upper, both = right+q&1, upper+q>>1, both+q&(q>>1)
	}
	start := [5]int32{node.Lo, node.Hi - upper - right + both, node.Hi - upper, node.Hi - both, node.Hi}
	next := start
	for _, p := range from[node.Lo:node.Hi] {
		q := node.quadrant(p)
		to[next[q]] = p
		next[q]++
	}
	b.nodes[at].Children = children
	for q := range par.N(int32(4)) {
		half := node.HalfSide / 2
		centre := Point{node.Centre.X + half*float64(2*(q&1)-1), node.Centre.Y + half*float64(q&2-1)}
		b.nodes[children+q] = Node{Centre: centre, HalfSide: half, Lo: start[q], Hi: start[q+1]}
		b.split(children+q, to, from, depth+1)
	}
}
