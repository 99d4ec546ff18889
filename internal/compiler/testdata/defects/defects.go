package defects

import "github.com/sinter-go/sinter/par"

//sinter:compile
func Unlucky(x []int) { x[0] = 1 }

//sinter:compile
func Fine(x []int) { x[0] = 2 }

//sinter:compile
func Refused(x []int) {
	for i := range par.Range(1, len(x)) {
		x[i] = x[i-1]
	}
}
