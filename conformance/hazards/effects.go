package hazards

import (
	"fmt"
	"io"

	"github.com/sinter-go/sinter/par"
)

func raise(x []int, by, n int) {
	for i := range par.N(n) {
		x[i] = 2*x[i] + by
	}
}

//sinter:compile
func printsBetween(w io.Writer, x []int, first, second int) {
	_, _ = fmt.Fprintln(w, "start")
	raise(x, 1, first)
	_, _ = fmt.Fprintln(w, "between", x[:min(len(x), 3)])
	raise(x, 2, second)
	_, _ = fmt.Fprintln(w, "end")
}

type settings struct {
	x  []int
	by int
}

// callsBackBetween gives its callback nothing, yet that may change the elements, the amount and the slice itself.
//
//sinter:compile
func callsBackBetween(s *settings, callback func()) {
	raise(s.x, s.by, len(s.x))
	callback()
	raise(s.x, s.by, len(s.x))
}
