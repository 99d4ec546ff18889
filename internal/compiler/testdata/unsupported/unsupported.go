package unsupported

import (
	"fmt"
	"sync/atomic"

	"github.com/sinter-go/sinter/par"
)

func note(log []int, i int) []int {
	return append(log, i) // refused: append cannot be used inside a par loop | par.Scan
}

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // refused: cannot return a result
}

//sinter:compile
func everything(x []int, m map[int]int, c chan int, f func(int) int, s fmt.Stringer, text string) int {
outer:
	for range 3 {
		for i := range par.N(len(x)) {
			x[i] = m[i]            // refused: a map
			m[i]++                 // refused: a map
			c <- i                 // refused: a channel
			x[i] = f(i)            // refused: not known at compile time
			x[i] = len(s.String()) // refused: not known at compile time
			fmt.Println(i)         // refused: fmt.Println cannot be called
			x[i] = len(text + "!") // refused: joining strings
			x[i] = len(note(nil, i))
			x[i] = factorial(i)
			defer func() {}() // refused: defer
			if x[i] == 1 {
				break // refused: break would leave a par loop
			}
			if x[i] == 2 {
				continue outer // refused: continue would leave a par loop
			}
			if x[i] == 3 {
				return i // refused: return would leave a par loop
			}
		}
	}
	return 0
}

//sinter:compile
func beyondNumbers(p *atomic.Pointer[int], v *atomic.Value, words [][]string) {
	for i := range par.N(len(words)) {
		p.Store(nil)       // refused: atomic pointers and values | holds an index
		v.Load()           // refused: atomic pointers and values
		par.Sort(words[i]) // refused: strings cannot be sorted
	}
}

var replaced = func(i int) int { return i }

type holder struct{ f func(int) int }

func (h *holder) reset() { h.f = factorial }

//sinter:compile
func beyondProof(x []int, names []string) {
	h := holder{func(i int) int { return i }}
	h.reset()
	var sometimes func(int) int
	if len(x) > 0 {
		sometimes = func(i int) int { return i }
		replaced = factorial
	}
	for i := range par.N(len(x)) {
		x[i] = h.f(i)            // refused: not known at compile time
		x[i] = sometimes(i)      // refused: not known at compile time
		x[i] = replaced(i)       // refused: not known at compile time
		names[i] = fmt.Sprint(i) // refused: fmt.Sprint can only make the value of a panic
		if x[i] < 0 {
			panic(names[i]) // refused: cannot show this string | its index
		}
		panic(fmt.Sprint(i, i, i, i, i, i, i, i, i)) // refused: shows 9 numbers
	}
}

//sinter:compile
func genericBody[T int | int32](x []T, m map[T]T) {
	for i := range par.N(len(x)) {
		x[i] = m[x[i]] // refused: a map
		if x[i] == 0 {
			goto out // refused: goto would leave a par loop
		}
	}
out:
}

//sinter:compile
func taken() {}

func takenOn() {} // refused: the name of taken's twin

//sinter:compile
func illTyped(x []int) {
	x[0] = "zero" // refused: cannot use
}

//sinter:compile fast // refused: unknown option
func badOption() {}

//sinter:compiled // refused: is not a directive
func misspelt() {}

//sinter:compile // refused: marks no function

func detached() {}

func sumUp(x []int, node int) {
	if 2*node+1 < len(x) {
		sumUp(x, 2*node+1) // refused: does not come last
		x[node] += x[2*node+1]
	}
}

func wrapping(x []int, k int, f func(int) int) {
	if k < len(x) {
		x[k] = f(k)
		wrapping(x, k+1, func(i int) int { return f(i) + k }) // refused: a new function value for each call
	}
}

//sinter:compile
func worksAfterItsCall(rows [][]int) {
	for i := range par.N(len(rows)) {
		sumUp(rows[i], 0)
	}
}

//sinter:compile
func wrapsItsFunction(rows [][]int) {
	for i := range par.N(len(rows)) {
		wrapping(rows[i], 0, func(k int) int { return k })
	}
}
