// Pagerank ranks the vertices of a graph, from a Matrix Market file or made at random. It is an ordinary program:
//
//	sinter run -direct ./examples/pagerank -graph karate.mtx
//	sinter ensemble -args runs.txt ./examples/pagerank
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/sinter-go/sinter/examples/internal/matrixmarket"
	"github.com/sinter-go/sinter/par"
)

var (
	file       = flag.String("graph", "", "a Matrix Market `file`, whose entry (i, j) is a link from j to i")
	vertices   = flag.Int("vertices", 10_000, "those of the random graph")
	degree     = flag.Int("degree", 12, "links to each vertex of the random graph")
	seed       = flag.Uint64("seed", 1, "seed of the random graph")
	damping    = flag.Float64("damping", 0.85, "the chance of following a link")
	tolerance  = flag.Float64("tolerance", 1e-10, "stop once the ranks change by less than this in all")
	iterations = flag.Int("iterations", 1000, "the most iterations to make")
	shown      = flag.Int("show", 2, "print the ranks of so many vertices, from 0")
)

// The links to vertex v come from from[start[v]:start[v+1]].
type graph struct{ start, from []int32 }

// randomGraph links most vertices to their neighbours, as the pages of one site are, so that ranks take a while to spread.
func randomGraph(vertices, degree int, seed uint64) graph {
	g := graph{make([]int32, vertices+1), make([]int32, vertices*degree)}
	for v := range par.N(vertices + 1) {
		g.start[v] = int32(v * degree)
	}
	for link := range par.N(len(g.from)) {
		random := par.NewRand(seed, uint64(link))
		u := random.Float64()
		g.from[link] = int32((link/degree + 1 + int(u*u*u*u*float64(vertices)/8)) % vertices)
	}
	return g
}

func readGraph(path string) graph {
	a, err := matrixmarket.ReadFile(path)
	if err != nil {
		log.Fatal("pagerank: ", err)
	} else if a.Rows != a.Cols || a.Rows == 0 {
		log.Fatalf("pagerank: %s is %d by %d, but a graph's matrix is square and not empty", path, a.Rows, a.Cols)
	}
	return graph{a.RowStart, a.Col}
}

// rank shares out the rank of a vertex without links among all.
func (g graph) rank(damping, tolerance float64, iterations int) (rank []float64, done int) {
	n := len(g.start) - 1
	rank, share, links := make([]float64, n), make([]float64, n), make([]int32, n)
	for link := range par.N(len(g.from)) {
		links[g.from[link]]++
	}
	for v := range par.N(n) {
		rank[v] = 1 / float64(n)
	}
	for change := math.Inf(1); change >= tolerance && done < iterations; done++ {
		stranded := 0.0
		for v := range par.N(n) {
			if share[v] = rank[v] / float64(max(links[v], 1)); links[v] == 0 {
				stranded += rank[v]
			}
		}
		change = 0
		for v := range par.N(n) {
			sum := stranded / float64(n)
			for link := range par.Range(g.start[v], g.start[v+1]) {
				sum += share[g.from[link]]
			}
			next := (1-damping)/float64(n) + damping*sum
			change += math.Abs(next - rank[v])
			rank[v] = next
		}
	}
	return rank, done
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *vertices < 1 || *degree < 0 || *degree > math.MaxInt32 / *vertices || !(*damping >= 0 && *damping <= 1) {
		log.Fatal("pagerank: -damping must be from 0 to 1, and the graph have a vertex and under 2³¹ links")
	}
	var g graph
	if *file != "" {
		g = readGraph(*file)
	} else {
		g = randomGraph(*vertices, *degree, *seed)
	}
	rank, done := g.rank(*damping, *tolerance, *iterations)
	fmt.Println("iterations", done)
	for v := range min(*shown, len(rank)) {
		fmt.Printf("rank %d %.6g\n", v, rank[v])
	}
}
