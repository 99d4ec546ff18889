package hazards

import "github.com/sinter-go/sinter/par"

// failsQuietly has failures that change no result: nothing reads the temporary, and later loops succeed.
//
//sinter:compile
func failsQuietly(ways []uint8, table []int) (steps int) {
	for ; steps < 3; steps++ {
		unread := make([]int, len(ways))
		for i := range par.N(len(ways)) {
			way := int(ways[i]) * (1 - steps%2) * (1 - steps/2)
			unread[i] = table[way&1]
			_ = 1 / (way - 2)
			if way == 4 {
				panic("the fourth way")
			}
		}
	}
	return steps
}
