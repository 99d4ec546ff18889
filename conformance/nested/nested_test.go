package nested

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

var sizes = []int{0, 1, 2, 5, 33, 300}

// cuts returns the starts of rows that cover n elements. Most are empty or short, and a few are long.
func cuts(s *oracle.Source, rows, n int) []int {
	starts := []int{0, n}
	for range rows - 1 {
		u := s.Float64()
		starts = append(starts, int(u*u*u*u*float64(n)))
	}
	slices.Sort(starts)
	return starts
}

func flat[T any](s *oracle.Source, n int) []T {
	return oracle.Make[[]T](&oracle.Source{Rand: s.Rand, N: n, M: 1})
}

// evenRows returns a square matrix whose rows have four or five entries, in columns below limit, and two vectors.
func evenRows(s *oracle.Source, limit int) []any {
	starts, columns := []int32{0}, []int32{}
	for range s.N {
		for range 4 + s.IntN(2) {
			columns = append(columns, int32(s.IntN(limit)))
		}
		starts = append(starts, int32(len(columns)))
	}
	return []any{starts, columns, flat[int](s, s.N), flat[int](s, s.N)}
}

func check(t *testing.T, cases ...oracle.Case) {
	t.Helper()
	targets := append(oracle.Targets(t), oracle.Irregular(t)...)
	for i := range cases {
		if cases[i].Sizes == nil {
			cases[i].Sizes = sizes
		}
	}
	oracle.CheckOn(t, targets, cases...)
}

func TestChildLoops(t *testing.T) {
	check(t,
		oracle.Case{Plain: rowSums, Twin: rowSumsOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[int32](s, s.N), flat[int](s, s.M)}
		}},
		oracle.Case{Plain: rowSums, Twin: rowSumsOn, Label: "past the end", Panics: true, Args: func(s *oracle.Source) []any {
			return []any{[]int{0, s.N / 2, s.N + 1}, flat[int32](s, s.N), flat[int](s, 2)}
		}},
		oracle.Case{Plain: floatSums, Twin: floatSumsOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[float64](s, s.N), flat[float64](s, s.M)}
		}},
		oracle.Case{Plain: rowExtremes, Twin: rowExtremesOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{[][]int8{flat[int8](s, s.N), nil, slices.Repeat([]int8{127}, s.N), flat[int8](s, s.M)}, make([][3]int, 4)}
		}},
		oracle.Case{Plain: smooth, Twin: smoothOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[int32](s, s.N), flat[[4]int32](s, s.M)}
		}},
		oracle.Case{Plain: threeDeep, Twin: threeDeepOn, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, 40), cuts(s, 40, s.N), flat[int32](s, s.N), flat[int](s, s.M), flat[int](s, s.M)}
		}},
		oracle.Case{Plain: scatter, Twin: scatterOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{[][]int{{s.N, 0, -3}, {s.M, 1, s.N / 2}}, flat[[4]int](s, 6), flat[int32](s, 5)}
		}},
		oracle.Case{Plain: firstLongest, Twin: firstLongestOn, Launches: 1, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[int32](s, s.N)}
		}},
		oracle.Case{Plain: products, Twin: productsOn, Launches: 1, Args: func(s *oracle.Source) []any { return evenRows(s, s.N) }},
		oracle.Case{Plain: products, Twin: productsOn, Label: "stray column", Sizes: []int{33}, Panics: true, AnyFailure: true, Args: func(s *oracle.Source) []any {
			return evenRows(s, 2*s.N)
		}},
		oracle.Case{Plain: iterate, Twin: iterateOn, Launches: 3, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[int32](s, s.N), flat[int32](s, s.N), 3}
		}},
	)
}

// firstChildren describes a tree of n nodes and a root, numbered level by level.
func firstChildren(s *oracle.Source, n int) []int {
	first := []int{1}
	for node := range n + 1 {
		children := s.IntN(4) * s.IntN(2)
		if first[node] == node+1 {
			children++
		}
		first = append(first, min(first[node]+children, n+1))
	}
	return first
}

func TestRecursion(t *testing.T) {
	check(t,
		oracle.Case{Plain: markDepths, Twin: markDepthsOn, Args: func(s *oracle.Source) []any {
			return []any{firstChildren(s, s.N), flat[int32](s, s.N+1)}
		}},
		oracle.Case{Plain: chains, Twin: chainsOn},
		oracle.Case{Plain: quicksort, Twin: quicksortOn},
		oracle.Case{Plain: preorders, Twin: preordersOn, Args: func(s *oracle.Source) []any {
			return []any{cuts(s, s.M, s.N), flat[int](s, s.N), flat[int](s, s.M)}
		}},
		oracle.Case{Plain: pingPong, Twin: pingPongOn},
		oracle.Case{Plain: pingPong, Twin: pingPongOn, Label: "too short", Sizes: []int{40}, Panics: true, AnyFailure: true, Args: func(s *oracle.Source) []any {
			return []any{flat[int32](s, s.N), flat[int32](s, s.N-1)}
		}},
		oracle.Case{Plain: phases, Twin: phasesOn, Sizes: []int{0, 300}},
		oracle.Case{Plain: mutual, Twin: mutualOn, Sizes: []int{1, 20}},
		oracle.Case{Plain: throughClosure, Twin: throughClosureOn},
		oracle.Case{Plain: firstLeast, Twin: firstLeastOn, OnHost: true},
		oracle.Case{Plain: growingPaths, Twin: growingPathsOn, OnHost: true},
		oracle.Case{Plain: linked, Twin: linkedOn, OnHost: true, Args: func(s *oracle.Source) []any {
			nodes := []*node{{value: 1}}
			for i := range s.N {
				parent := nodes[s.IntN(i+1)]
				nodes = append(nodes, &node{value: i})
				parent.children = append(parent.children, nodes[i+1])
			}
			return []any{nodes[0]}
		}},
		oracle.Case{Plain: strided, Twin: stridedOn},
		oracle.Case{Plain: strided, Twin: stridedOn, Label: "overlapping", Overlaps: true, Args: func(s *oracle.Source) []any {
			x := flat[int](s, s.N+1)
			return []any{x[1:], x}
		}},
	)
}

func TestCommonForms(t *testing.T) {
	few := []int{1, 9}
	check(t,
		oracle.Case{Plain: selfCallingClosure, Twin: selfCallingClosureOn, Args: func(s *oracle.Source) []any {
			children := make([][]int32, s.N+1)
			for node := range int32(s.N) {
				parent := s.Int32N(node + 1)
				children[parent] = append(children[parent], node+1)
			}
			return []any{children, flat[int](s, s.N+1)}
		}},
		oracle.Case{Plain: closureInTheLoop, Twin: closureInTheLoopOn, Sizes: []int{40}},
		oracle.Case{Plain: halvings, Twin: halvingsOn, Sizes: []int{40}},
		oracle.Case{Plain: queens, Twin: queensOn, Sizes: []int{0, 4, 6}},
		oracle.Case{Plain: floodFills, Twin: floodFillsOn, Sizes: few},
		oracle.Case{Plain: quadrature, Twin: quadratureOn, Sizes: few},
		oracle.Case{Plain: sortRows, Twin: sortRowsOn, Sizes: few},
		oracle.Case{Plain: searches, Twin: searchesOn, Sizes: []int{1, 30}, Args: func(s *oracle.Source) []any {
			cells := flat[cell](s, s.N)
			for i := range int32(s.N) {
				cells[i].left, cells[i].right = (2*i+1)*min(1, max(0, int32(s.N)-2*i-1)), (2*i+2)*min(1, max(0, int32(s.N)-2*i-2))
			}
			return []any{cells, flat[cell](s, s.M)}
		}},
	)
}

func TestFaultsAroundChildLoops(t *testing.T) {
	oracle.CheckOn(t, oracle.Processors(t),
		oracle.Case{Plain: afterAFailure, Twin: afterAFailureOn, Sizes: sizes, Args: func(s *oracle.Source) []any {
			return []any{[]int{0, s.N / 2, s.N + 1}, cuts(s, s.M, s.N), flat[int32](s, s.N), flat[int](s, s.M)}
		}},
		oracle.Case{Plain: neverSliced, Twin: neverSlicedOn, Sizes: sizes, Args: func(s *oracle.Source) []any {
			return []any{flat[int](s, s.N), flat[int](s, s.N), flat[int32](s, s.N), flat[int32](s, s.N), 1 << 28}
		}})
}

func TestSeveralTeamsOfParents(t *testing.T) {
	oracle.CheckOn(t, oracle.Irregular(t), oracle.Case{Plain: rowSums, Twin: rowSumsOn, Sizes: []int{127, 128, 300}, Args: func(s *oracle.Source) []any {
		return []any{cuts(s, s.N, 9*s.N), flat[int32](s, 9*s.N), flat[int](s, s.N)}
	}})
}

func TestOclgrindReportsNothing(t *testing.T) {
	if report := oracle.UnderOclgrind(t, "^TestSeveralTeamsOfParents$|^TestChildLoops$/^rowSums$"); report != "" {
		t.Errorf("%.4000s", report)
	}
}
