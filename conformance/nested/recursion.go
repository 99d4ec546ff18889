package nested

import (
	"slices"

	"github.com/sinter-go/sinter/par"
)

type tree struct {
	firstChild []int
	depth      []int32
}

func (t *tree) mark(node int, depth int32, leaves *int) {
	t.depth[node] += depth
	if t.firstChild[node] == t.firstChild[node+1] {
		*leaves++
	}
	for child := range par.Range(t.firstChild[node], t.firstChild[node+1]) {
		t.mark(child, depth+1, leaves)
	}
}

//sinter:compile
func markDepths(firstChild []int, depth []int32) (leaves int) {
	(&tree{firstChild, depth}).mark(0, 1, &leaves)
	return leaves
}

func chain(x []int, k int) {
	if k < len(x) {
		x[k] += 3 * x[k-1]
		chain(x, k+1)
	}
}

//sinter:compile
func chains(rows [][]int) {
	for i := range par.N(len(rows)) {
		chain(rows[i], 1)
	}
}

func partition(a []int32) (below, above int) {
	pivot := a[len(a)/2]
	above = len(a)
	for i := 0; i < above; {
		switch {
		case a[i] < pivot:
			a[i], a[below] = a[below], a[i]
			i, below = i+1, below+1
		case a[i] > pivot:
			above--
			a[i], a[above] = a[above], a[i]
		default:
			i++
		}
	}
	return below, above
}

func sortBothSides(a []int32) {
	if len(a) < 2 {
		return
	}
	below, above := partition(a)
	for side := range par.N(2) {
		part := a[:below]
		if side == 1 {
			part = a[above:]
		}
		sortBothSides(part)
	}
}

//sinter:compile
func quicksort(a []int32) { sortBothSides(a) }

// visitInOrder makes its calls one after the other, with a variable and an array of its caller's.
func visitInOrder(out []int, lo, hi int, next *int, recent *[4]int) {
	if lo >= hi {
		return
	}
	middle := (lo + 2*hi) / 3
	out[*next] = middle + recent[middle%4]
	recent[*next%4], *next = middle, *next+1
	visitInOrder(out, lo, middle, next, recent)
	visitInOrder(out, middle+1, hi, next, recent)
}

//sinter:compile
func preorders(starts, out, ends []int) {
	for row := range par.N(len(starts) - 1) {
		next, recent := starts[row], [4]int{row}
		visitInOrder(out, starts[row], starts[row+1], &next, &recent)
		ends[row] = next + recent[row%4]
	}
}

// halve passes two arrays back and forth, has a child loop of its own, and keeps an array across its calls.
func halve(from, to []int32, lo, hi int) {
	if hi-lo < 3 {
		return
	}
	var sum int32
	for k := range par.Range(lo, hi) {
		to[k] = from[lo+hi-1-k] + 1
		sum += from[k]
	}
	to[lo] ^= sum
	ends := [4]int{lo, lo + (hi-lo)/5, lo + (hi-lo)/2, hi}
	for part := range par.N(3) {
		halve(to, from, ends[part], ends[part+1])
	}
}

//sinter:compile
func pingPong(a, b []int32) { halve(a, b, 0, len(a)) }

// twice must finish all of one parallel loop of calls before it starts the next.
func twice(x []int, lo, hi, depth int) {
	if depth == 0 {
		for k := lo; k < hi; k++ {
			x[k] = 3*x[k] + lo
		}
		return
	}
	for half := range par.N(2) {
		twice(x, lo+(hi-lo)*half/2, lo+(hi-lo)*(half+1)/2, depth-1)
	}
	for third := range par.N(3) {
		twice(x, lo+(hi-lo)*third/3, lo+(hi-lo)*(third+1)/3, depth-1)
	}
}

//sinter:compile
func phases(x []int) (sum int) {
	for side := range par.N(2) {
		lo, hi := side*len(x)/2, (side+1)*len(x)/2
		twice(x, lo, hi, 4)
		for k := lo; k < hi; k++ {
			sum += x[k]
		}
	}
	return sum
}

func outer(x []int, at, n int) {
	count := n
	inner(x, at, n, &count)
}

func inner(x []int, at, n int, count *int) {
	*count += 2
	x[at] = 5*x[at] + *count
	if n > 0 {
		outer(x, at, n/3)
		inner(x, at, n-1, count)
	}
}

//sinter:compile
func mutual(x []int) {
	for i := range par.N(len(x)) {
		outer(x, i, i%7)
	}
}

func bisect[T any](lo, hi int, with T, visit func(int, T)) {
	if hi-lo == 1 {
		visit(lo, with)
	}
	if hi-lo > 1 {
		for half := range par.N(2) {
			bisect(lo+(hi-lo)*half/2, lo+(hi-lo)*(half+1)/2, with, visit)
		}
	}
}

//sinter:compile
func throughClosure(x []float64) (sum float64) {
	for range par.N(1) {
		bisect(0, len(x), 0.5, func(i int, by float64) { sum += x[i] * by })
	}
	return sum
}

// firstLeast has ties, so its calls keep their order.
//
//sinter:compile
func firstLeast(x []int8) (at int) {
	least := int8(127)
	for range par.N(1) {
		bisect(0, len(x), x, func(i int, x []int8) {
			if x[i] < least {
				least, at = x[i], i
			}
		})
	}
	return at
}

type node struct {
	children []*node
	value    int
}

func (n *node) total(sum *int) {
	*sum += n.value
	for i := range par.N(len(n.children)) {
		n.children[i].total(sum)
	}
}

//sinter:compile
func linked(root *node) (sum int) {
	root.total(&sum)
	return sum
}

// descend hands down memory that it has made.
func descend(path []int, limit int, out *int) {
	*out += slices.Max(path)
	if len(path) < limit {
		longer := make([]int, len(path)+1)
		copy(longer[1:], path)
		longer[0] = (path[0]*7 + len(path)) % 101
		descend(longer, limit, out)
	}
}

//sinter:compile
func growingPaths(x []int) {
	for i := range par.N(len(x)) {
		descend([]int{i}, i%9, &x[i])
	}
}

func shift(to, from []int, k int) {
	if k < len(to) {
		to[k] = from[k] + 1
		shift(to, from, k+4)
	}
}

//sinter:compile
func strided(to, from []int) {
	for i := range par.N(4) {
		shift(to, from, i)
	}
}

func countTo(x []int, k, end int, forks bool) {
	if x[0] = k; k == end {
		return
	}
	if forks {
		countTo(x, k+1, end, forks)
	}
	countTo(x, k+1, end, forks)
}

// counts has no end if end is negative.
//
//sinter:compile
func counts(x []int, end int, forks bool) {
	for i := range par.N(len(x)) {
		countTo(x[i:], 0, end, forks)
	}
}

func comb(x []int, k int, tooth bool) {
	if k >= len(x) {
		return
	}
	if x[k] = x[k]/2 + k; !tooth {
		comb(x, k+1, false)
		comb(x, k, true)
	}
}

//sinter:compile
func combs(x []int, parts int) {
	for i := range par.N(parts) {
		comb(x[i*len(x)/parts:(i+1)*len(x)/parts], 0, false)
	}
}

// relay's first loop needs nothing of its caller's second.
func relay(own []int32, sums [][]int32, d int) {
	for i := range par.N(len(own)) {
		own[i] = 3*own[i] + int32(d)
	}
	for i := range par.N(len(own)) {
		sums[d+1][i] = sums[d][(i+1)%len(own)] + sums[d][i] + 1
	}
	if d+2 < len(sums) {
		relay(own, sums, d+1)
	}
}

//sinter:compile
func relays(own []int32, sums [][]int32) {
	for range par.N(1) {
		relay(own, sums, 0)
	}
}
