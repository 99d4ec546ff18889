package residency

import (
	"fmt"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func pokeBetweenLaunches(x []float64, steps int) (seen float64) {
	for s := range steps {
		increment(x)
		seen += x[len(x)/2+s]
		x[s] = seen
	}
	return seen
}

//sinter:compile
func walkAfterLaunch(x []float64) {
	increment(x)
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1]
	}
	increment(x)
}

//sinter:compile
func withCallback(x []float64, steps int, callback func()) {
	for range steps {
		increment(x)
		callback()
	}
	increment(x)
}

//sinter:compile
func withDeferred(x []float64, deferred func()) {
	defer deferred()
	increment(x)
}

// mustBePositive can fail only on the device.
func mustBePositive(x []float64) {
	for i := range par.N(len(x)) {
		if x[i] <= 0 {
			panic("not positive")
		}
	}
}

//sinter:compile
func PrintIfPositive(x []float64) {
	mustBePositive(x)
	fmt.Println("all positive")
}

//sinter:compile
func isPositive(x []float64) (ok bool) {
	defer func() { ok = recover() == nil }()
	mustBePositive(x)
	return
}

//sinter:compile
func CountPositive(arrays [][]float64, count []float64) {
	for _, x := range arrays {
		if isPositive(x) {
			increment(count)
		}
	}
}

//sinter:compile
func IncrementForever(x []float64) {
	for {
		increment(x)
	}
}
