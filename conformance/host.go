package conformance

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/sinter-go/sinter/par"
)

var errTooLarge = errors.New("too large")

//sinter:compile
func observed(x, y []float64) (log []string, err error) {
	for step := range 4 {
		axpy(y, 0.5, x)
		log = append(log, fmt.Sprintf("step %d: %v %v", step, dot(y, y), y[:min(len(y), 2)]))
		slices.Reverse(y)
		axpy(x, 0.5, y)
		if norm := dot(x, x); norm > 5000 {
			return log, fmt.Errorf("step %d: %w", step, errTooLarge)
		}
	}
	return log, nil
}

//sinter:compile
func callback(x []float64, notify func([]float64) bool) (steps int) {
	for steps < 5 && notify(x) {
		apply(x, scaler(2))
		steps++
	}
	return steps
}

func guarded(x []float64, trace *[]string) (s float64) {
	defer func() {
		*trace = append(*trace, fmt.Sprint("left with ", s, recover() != nil))
		s++
	}()
	for i := range par.N(len(x)) {
		s += x[i]
	}
	if s < 0 {
		panic(errTooLarge)
	}
	return 2 * s
}

//sinter:compile
func deferred(x []float64) (s float64, trace []string) {
	defer axpy(x, 1, slices.Clone(x))
	s = guarded(x, &trace)
	return s, trace
}

//sinter:compile
func recursive(x []float64, depth int) float64 {
	if len(x) < 2 || depth == 0 {
		return dot(x, x)
	}
	coarse := make([]float64, len(x)/2)
	for i := range par.N(len(coarse)) {
		coarse[i] = (x[2*i] + x[2*i+1]) / 2
	}
	return recursive(coarse, depth-1) + dot(coarse, x)
}

//sinter:compile
func hostConstructs(x []float64, options ...int) string {
	type entry struct {
		name  string
		value float64
	}
	const third = 1.0 / 3
	var entries []entry
	totals, done := map[string]float64{}, make(chan float64, 1)
	for _, r := range "añb" {
		name := strings.ToUpper(string(r))
		switch name {
		case "A", "B":
			totals[name] += dot(x, x)
		default:
			totals[name], totals["none"] = third, float64(len(options))
		}
	}
	for name, value := range totals {
		if _, skip := map[string]bool{"none": true}[name]; !skip {
			entries = append(entries, entry{name, value})
		}
	}
	sort.Slice(entries, func(i, j int) bool { return entries[i].name < entries[j].name || third > 1 })
	for _, item := range []any{2.0, "skip", nil, entries[0]} {
		switch v := item.(type) {
		case float64:
			apply(x, scaler(v))
		case string, nil:
			continue
		case entry:
			done <- v.value
		}
		select {
		case got := <-done:
			entries[1].value += got
		default:
		}
	}
	var later []func() int
	for i := 1; i < 9; i *= 2 {
		later = append(later, func() int { return i })
	}
	for i, f := range slices.Backward(later) {
		if i == 1 {
			break
		}
		entries[2].value += float64(f()) + dot(x, x)
	}
	var text strings.Builder
	_, _ = fmt.Fprint(&text, entries)
	text.WriteByte('.')
	return text.String()
}

//sinter:compile
func library(k []int, values []float64) int {
	par.SortPairs(k, values)
	for i := range par.N(len(k)) {
		k[i] &= 3
	}
	return par.Scan(k, k)
}

// Forever ends only by cancellation, as does ForeverInside.
//
//sinter:compile
func Forever(x []float64) {
	for {
		axpy(x, 0, x)
	}
}

//sinter:compile
func ForeverInside(x []float64) {
	for i := range par.N(len(x)) {
		v := x[i]
		for v < 100 {
			v /= 2
		}
		x[i] = v
	}
}

//sinter:compile
func recovered(x []float64) (reached int) {
	defer func() { _ = recover() }()
	for i := range par.N(len(x)) {
		if x[i] > 3 {
			panic("too large")
		}
	}
	reached = 5
	return reached
}

// everyNth writes a range of which most belongs to others.
//
//sinter:compile
func everyNth(x []int, first, n, steps int) {
	for range steps {
		for i := range par.N(len(x) / n) {
			x[i*n+first] += first + 1
		}
	}
}
