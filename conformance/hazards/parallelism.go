package hazards

import "github.com/sinter-go/sinter/par"

func (f field) raise(by int) { raise(f.cells, by, len(f.cells)) }

func twice(f func()) {
	for range 2 {
		f()
	}
}

func raiseAndRecurse(x []int, depth int) {
	if raise(x, depth, len(x)); depth > 1 {
		raiseAndRecurse(x, depth-1)
	}
}

func raiseWithDefer(x []int, done *int) {
	defer func() { *done++ }()
	raise(x, 1, len(x))
}

// buried reaches one par loop, in the way that is asked for.
//
//sinter:compile
func buried(x []int, way string) (done int) {
	if way == "under an if" {
		for i := range par.N(len(x)) {
			x[i] = 2*x[i] + len(way)
		}
		return 0
	}
	switch way {
	case "in a helper":
		raise(x, 1, len(x))
	case "in a method":
		field{x}.raise(2)
	case "in a method value":
		method := field{x}.raise
		method(3)
	case "in a closure":
		twice(func() { raise(x, 4, len(x)) })
	case "in a recursion":
		raiseAndRecurse(x, 2)
	case "beside a defer":
		raiseWithDefer(x, &done)
	case "in a range over a map":
		for by := range map[int]bool{5: true} {
			raise(x, by, len(x))
		}
	}
	return done
}
