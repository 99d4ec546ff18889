package endurance

import "github.com/sinter-go/sinter/par"

// weigh has a temporary in memory, a reduction, and an index that can fail.
//
//sinter:compile
func weigh(x []int, at []int32) (sum int) {
	doubled := make([]int, len(x))
	for i := range par.N(len(x)) {
		doubled[i] = 2 * x[i]
	}
	for i := range par.N(len(x)) {
		sum += doubled[at[i]] * i
	}
	return sum
}

// advance is a time loop with one launch for each step.
//
//sinter:compile
func advance(x []int, steps int) {
	for range steps {
		for i := range par.N(len(x)) {
			x[i] = 3*x[i] + 1
		}
	}
}

// AdvanceAround calls back between its two launches, which lets a test act in the middle of a call.
//
//sinter:compile
func AdvanceAround(x []int, callback func()) {
	advance(x, 1)
	callback()
	advance(x, 1)
}
