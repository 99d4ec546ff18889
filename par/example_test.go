package par_test

import (
	"fmt"

	"github.com/sinter-go/sinter/par"
)

// Each iteration draws from its own stream, so the count does not depend on their order.
func Example() {
	const darts = 1_000_000
	hits := 0
	for i := range par.N(uint64(darts)) {
		r := par.NewRand(1, i)
		if x, y := r.Float64(), r.Float64(); x*x+y*y < 1 {
			hits++
		}
	}
	fmt.Printf("%.2f\n", 4*float64(hits)/darts)
	// Output: 3.14
}

func ExampleScan() {
	rows := []int{2, 0, 3, 1}
	total := par.Scan(rows, rows)
	fmt.Println(rows, total)
	// Output: [0 2 2 5] 6
}

func ExampleSortPairs() {
	cells, particles := []int{2, 1, 2, 1}, []string{"a", "b", "c", "d"}
	par.SortPairs(cells, particles)
	fmt.Println(cells, particles)
	// Output: [1 1 2 2] [b d a c]
}

// A stream for each iteration makes the numbers the same in any order, and on any device.
func ExampleNewRand() {
	const darts = 100_000
	hits := 0
	for i := range par.N(darts) {
		random := par.NewRand(1, uint64(i))
		if x, y := random.Float64(), random.Float64(); x*x+y*y < 1 {
			hits++
		}
	}
	fmt.Printf("%.1f\n", 4*float64(hits)/darts)
	// Output: 3.1
}
