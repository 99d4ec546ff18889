// Graph runs an algorithm on a graph, as plain Go and compiled by Sinter, and compares the results and the times.
//
//	sinter run ./examples/graph -algo bfs -graph roads.txt
//
// The loops are in package graphs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/graph/graphs"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

type options struct {
	algo, graph, source  string
	directed, unweighted bool
}

func main() {
	var o options
	flag.StringVar(&o.algo, "algo", "bfs", "`name` of the algorithm: "+algorithmNames())
	flag.StringVar(&o.graph, "graph", "", "`file` in Matrix Market format, or an edge list")
	flag.StringVar(&o.source, "source", "", "`vertex` that bfs and sssp start from; a matrix's rows count from 0 (default the least)")
	flag.BoolVar(&o.directed, "directed", false, "follow each edge only from its first vertex to its second")
	flag.BoolVar(&o.unweighted, "unweighted", false, "give every edge the weight 1")
	demo.Main("graph", &o)
}

func algorithmNames() string { return strings.Join(slices.Sorted(maps.Keys(algorithms)), ", ") }

func (o options) Validate() error {
	algorithm, known := algorithms[o.algo]
	_, badSource := strconv.ParseUint(o.source, 10, 64)
	switch {
	case !known:
		return fmt.Errorf("-algo is %q, but must be one of %s", o.algo, algorithmNames())
	case o.graph == "":
		return errors.New("-graph must name a Matrix Market file or an edge list")
	case o.source != "" && badSource != nil:
		return fmt.Errorf("-source is %q, but must be a vertex number", o.source)
	case (o.directed || o.source != "") && !algorithm.followsPaths:
		return fmt.Errorf("-directed and -source do not apply to %s", o.algo)
	}
	return nil
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	algorithm := algorithms[o.algo]
	l, err := readFile(o.graph, algorithm.weighs && !o.unweighted)
	if err != nil {
		return "", err
	}
	j := job{ctx: ctx, dev: dev, graph: graphs.New(len(l.names), l.edges, o.directed)}
	if name, err := strconv.ParseUint(o.source, 10, 64); err == nil {
		var found bool
		if j.source, found = l.vertex(name); !found {
			return "", fmt.Errorf("-source is %d, but %s has no such vertex", name, o.graph)
		}
	}
	if report = fmt.Sprintf("vertices: %d\n", len(l.names)); algorithm.followsPaths {
		report += fmt.Sprintf("source: %d\n", l.names[j.source])
	}
	results, err := algorithm.run(&j)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(report, results, j.times), nil
}
