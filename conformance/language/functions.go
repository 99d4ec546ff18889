package language

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/sinter-go/sinter/conformance/language/foreign"
	"github.com/sinter-go/sinter/par"
)

func shift(x []float64, by float64) {
	for i := range par.N(len(x)) {
		x[i] += by
	}
}

func traced(log *[]string, name string, step func()) {
	defer func() { *log = append(*log, name) }()
	step()
}

func mapped(x []float64, calls *int, f func(float64) float64) {
	defer func() { *calls++ }()
	for i := range par.N(len(x)) {
		x[i] = f(x[i])
	}
}

//sinter:compile
func closuresThroughDefer(x []float64, a float64) (log []string, total float64, calls int) {
	defer func() {
		for i := range par.N(len(x)) {
			total += x[i]
		}
	}()
	traced(&log, "shift", func() { shift(x, a) })
	a++
	mapped(x, &calls, func(v float64) float64 { return v * a })
	return log, 1, calls
}

//sinter:compile
func storedFunctions(x []float64) (seen []float64) {
	var halve func(x []float64, depth int)
	halve = func(x []float64, depth int) {
		if depth > 0 {
			shift(x, 1)
			halve(x[:len(x)/2], depth-1)
		}
	}
	halve(x, 3)
	steps := map[string]func([]float64, float64){"shift": shift}
	for _, by := range []float64{1, 2} {
		steps["shift"](x, by)
		seen = append(seen, x[:min(len(x), 1)]...)
	}
	return seen
}

//sinter:compile
func goroutines(x, y []float64) (sums [2]float64) {
	var all sync.WaitGroup
	for k, part := range [][]float64{x, y} {
		all.Go(func() {
			shift(part, 2)
			for i := range par.N(len(part)) {
				sums[k] += part[i]
			}
		})
	}
	all.Wait()
	return sums
}

// Shifter returns a function with a par loop.
//
//sinter:compile
func Shifter(x []float64) func(by float64) {
	return func(by float64) { shift(x, by) }
}

// SpinThrough never ends, and has plain Go call its loop.
//
//sinter:compile
func SpinThrough(run func(func()), x []float64) {
	run(func() {
		for {
			shift(x, 1)
		}
	})
}

// An Operator changes a vector.
type Operator interface {
	Apply(x []float64) (changed int)
}

type scaling struct{ by float64 }

func (s *scaling) Apply(x []float64) int {
	for i := range par.N(len(x)) {
		x[i] *= s.by
	}
	return len(x)
}

type twice struct{ Operator }

func (t twice) Apply(x []float64) int { return t.Operator.Apply(x) + t.Operator.Apply(x) }

type firstOnly struct{}

func (firstOnly) Apply(x []float64) int { return copy(x, []float64{9}) }

func applied(op Operator, x []float64) int { return op.Apply(x) }

//sinter:compile
func operators(x []float64, ops ...Operator) (changed int) {
	changed = applied(&scaling{0.5}, x)
	for _, op := range ops {
		changed += op.Apply(x)
	}
	return changed
}

//sinter:compile
func privateHostCode(x []float64) (string, string, error) {
	var solver foreign.Solver
	err := solver.Relax(x, 3)
	return solver.History(), foreign.Describe(x), err
}

//sinter:compile
func recoversTheValue(y, x []float64, k []int) (said []string) {
	try := func(work func()) {
		defer func() {
			value := recover()
			_, isString := value.(string)
			_, isRuntime := value.(runtime.Error)
			said = append(said, fmt.Sprint(value, isString, isRuntime))
		}()
		work()
	}
	for _, at := range k {
		try(func() {
			for i := range par.N(1) {
				if at == 2 {
					panic("two")
				}
				y[i] = x[at] + x[at-1 : 3][0] + x[: at-2 : at][0]
			}
		})
	}
	return said
}
