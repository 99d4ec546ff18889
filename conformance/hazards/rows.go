package hazards

import "github.com/sinter-go/sinter/par"

// addRows takes the memory that the rows were cut from only for the comparison afterwards.
//
//sinter:compile
func addRows(to, from [][]int, width int, _ []int) (sum int) {
	for i := range par.N(len(to)) {
		for j := range par.N(width) {
			to[i][j] = 2*to[i][j] + from[i][j]
			sum += to[i][j]
		}
	}
	return sum
}

//sinter:compile
func addWholeRows(to [][][]int) {
	for i := range par.N(len(to)) {
		for j := range par.N(len(to[i])) {
			for k := range par.N(len(to[i][j])) {
				to[i][j][k] = 2*to[i][j][k] + i + j + k
			}
		}
	}
}
