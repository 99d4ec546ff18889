package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/graph/graphs"
	"github.com/sinter-go/sinter/examples/internal/demotest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "graph.txt")
	demotest.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestPublishedSearches(t *testing.T) {
	for name, want := range devicetest.InOrder(map[string][2]float64{"karate": {3, 58}, "jagmesh7": {54, 31836}, "bcsstk13": {11, 12394}}) {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("..", "..", "..", "shared", "data", name+".mtx")
			if _, err := os.Stat(path); err != nil {
				t.Skip(err)
			}
			report, err := options{algo: "bfs", graph: path}.Run(t.Context(), demotest.Open(t, "cpu"))
			demotest.Must(t, err)
			demotest.WantValue(t, report, "depth", want[0], 0)
			demotest.WantValue(t, report, "levels", want[1], 0)
		})
	}
}

// Run itself compares each result with plain Go's.
func TestEachAlgorithmOnEachDevice(t *testing.T) {
	path := file(t, "0 1 4\n0 2 1\n2 1 2\n1 3 5\n3 3 9\n7 8 0.5\n")
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		for algo, want := range devicetest.InOrder(map[string]map[string]float64{
			"bfs": {"reached": 4, "depth": 2, "levels": 4}, "sssp": {"farthest": 8, "distances": 12},
			"mst": {"trees": 2, "weight": 8.5}, "colour": {"colours": 3},
		}) {
			report, err := options{algo: algo, graph: path}.Run(t.Context(), dev)
			demotest.Must(t, err)
			for name, value := range want {
				demotest.WantValue(t, report, name, value, 0)
			}
		}
	})
}

// A hub makes child loops long enough to be shared out. Each result is checked by another method.
func TestResultsOnAGraphWithHubs(t *testing.T) {
	const n = 40_000
	random, dev := rand.New(rand.NewPCG(1, 2)), demotest.Open(t, "cpu")
	edges := make([]graphs.Edge, 10*n)
	for i := range edges {
		edges[i] = graphs.Edge{From: int32(n * math.Pow(random.Float64(), 20)), To: random.Int32N(n), Weight: float64(random.IntN(9))}
	}
	g := graphs.New(n, edges, false)
	level, distance, chosen, colour := make([]int32, n), make([]float64, n), make([]bool, len(g.Edges)), make([]int32, n)
	_, errBFS := g.BFSOn(t.Context(), dev, level, 0)
	_, errPaths := g.ShortestPathsOn(t.Context(), dev, distance, 0)
	_, errForest := g.SpanningForestOn(t.Context(), dev, chosen)
	_, errColour := g.ColourOn(t.Context(), dev, colour)
	demotest.Must(t, cmp.Or(errBFS, errPaths, errForest, errColour))
	for v := int32(1); v < n; v++ {
		nearest, shortest := int32(n), math.Inf(1)
		for e := g.Start[v]; e < g.Start[v+1]; e++ {
			u := g.To[e]
			if nearest, shortest = min(nearest, level[u]+1), min(shortest, distance[u]+g.Weight[e]); colour[u] == colour[v] || colour[v] < 0 {
				t.Fatalf("neighbours %d and %d have the colour %d", u, v, colour[v])
			}
		}
		if level[0] != 0 || distance[0] != 0 || level[v] >= 0 && level[v] != nearest || distance[v] != shortest {
			t.Fatalf("vertex %d has level %d and distance %v, but its neighbours offer %d and %v", v, level[v], distance[v], nearest, shortest)
		}
	}
	if !slices.Equal(chosen, kruskal(g)) {
		t.Error("the forest is not Kruskal's")
	}
}

func kruskal(g graphs.Graph) (chosen []bool) {
	above := slices.Repeat([]int32{-1}, g.Vertices())
	var root func(v int32) int32
	root = func(v int32) int32 {
		if above[v] < 0 {
			return v
		}
		above[v] = root(above[v])
		return above[v]
	}
	for _, e := range g.Edges {
		a, b := root(e.From), root(e.To)
		if chosen = append(chosen, a != b); a != b {
			above[a] = b
		}
	}
	return chosen
}

func TestFormsOfOneGraph(t *testing.T) {
	dev := demotest.Open(t, "go")
	for name, text := range map[string]string{
		"comments and tabs":   "# Undirected graph\n# FromNodeId\tToNodeId\n0\t1\n2\t1\n\n2\t3 # last\n",
		"commas and CRLF":     "\ufeffnode_1,node_2\r\n0,1\r\n1, 2\r\n2,3",
		"quotes":              "\"from\";\"to\"\n\"0\";\"1\"\n\"1\";\"2\"\n\"2\";\"3\"\n;\n",
		"gaps in the numbers": "10 20\n20 9000000000\n9000000000 9000000001\n",
		"further columns":     "0,1,-3,1289241911.7\n1,2,5,1289241941.5\n2,3,1,1289243140.3\n",
		"Matrix Market":       "%%MatrixMarket matrix coordinate pattern general\n% a path\n4 4 3\n2 1\n3 2\n4 3\n",
	} {
		t.Run(name, func(t *testing.T) {
			report, err := options{algo: "bfs", graph: file(t, text)}.Run(t.Context(), dev)
			demotest.Must(t, err)
			demotest.WantValue(t, report, "depth", 3, 0)
			demotest.WantValue(t, report, "levels", 6, 0)
		})
	}
	report, err := options{algo: "bfs", graph: file(t, "5 6\n6 7\n7 8\n"), source: "7", directed: true}.Run(t.Context(), dev)
	demotest.Must(t, err)
	demotest.WantValue(t, report, "reached", 2, 0)
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":           "no edges",
		"from to\n":             "no edges",
		"0 1\n2\n":              "line 2: expected 2 columns",
		"4 4 3\n2 1\n":          "line 2: expected 3 columns",
		"0 1\n1 -2\n":           `vertex "-2"`,
		"0 1\nalice bob\n":      `vertex "alice"`,
		"0;1;1,5\n":             `weight "1,5"`,
		"0 1 heavy\n":           "-unweighted",
		"%%MatrixMarket matrix": "banner is incomplete",
		"%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n": "2 x 3",
	} {
		_, err := read(strings.NewReader(text), true)
		demotest.WantError(t, err, want)
	}
	demotest.WantError(t, options{algo: "dfs"}.Validate(), "bfs, color")
	demotest.WantError(t, options{algo: "bfs"}.Validate(), "-graph")
	demotest.WantError(t, options{algo: "mst", graph: "g", directed: true}.Validate(), "do not apply")
	_, err := options{algo: "bfs", graph: file(t, "1 2\n"), source: "0"}.Run(t.Context(), demotest.Open(t, "go"))
	demotest.WantError(t, err, "no such vertex")
}
