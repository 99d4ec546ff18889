// Loops is a whole program with time loops in the forms that people write, and with every way to end.
// Its arguments are the name of one, a size and the steps.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

var (
	every = flag.Int("every", 0, "report after so many steps")

	field, spare []int
	clock        int
	starts       = 0
)

func init() { starts++ }

func smooth(to, from []int) {
	for i := range par.N(len(from)) {
		to[i] = (from[i] + 3*from[(i+1)%len(from)] + i) % 1009
	}
}

func sum(x []int) (total int) {
	for i := range par.N(len(x)) {
		total += x[i]
	}
	return total
}

func isDue(step int) bool { return *every > 0 && step%*every == 0 }

func packageVariables(n, steps int) {
	field, spare = make([]int, n), make([]int, n)
	for range steps {
		smooth(spare, field)
		field, spare = spare, field
		if clock++; isDue(clock) {
			fmt.Println(clock, field[0], spare[n-1])
		}
	}
	fmt.Println(sum(field), sum(spare), clock, starts)
}

type plate struct {
	now, next [][]int32
	steps     int
}

func (p *plate) String() string { return fmt.Sprint(p.steps, p.now[1]) }

func (p *plate) step() {
	n := len(p.now)
	for i := range par.Range(1, n-1) {
		for j := range par.Range(1, n-1) {
			p.next[i][j] += p.now[i-1][j] + p.now[i][j+1] + 1
		}
	}
	p.now, p.next = p.next, p.now
	p.steps++
}

func grids(n, steps int) {
	p := &plate{now: sinter.Make2[int32](n, n), next: sinter.Make2[int32](n, n)}
	for p.steps < steps {
		if p.step(); isDue(p.steps) {
			fmt.Println(p)
		}
	}
	fmt.Println(p)
}

// nested reports from the middle of an inner loop, which has variables and a row in use.
func nested(n, steps int) {
	rows, next := sinter.Make2[int](3, n), make([]int, n)
	out := bufio.NewWriter(os.Stdout)
	defer func() { _ = out.Flush() }()
outer:
	for round := steps; round >= 0; round-- {
		row, best := rows[round%3], 0
		for inner := range 3 {
			smooth(next, row)
			total := sum(next)
			if isDue(3*round + inner + 1) {
				_, _ = fmt.Fprintln(out, round, inner, total, best, row[0], next[:2])
				next[0]++
			}
			copy(row, next)
			if best = max(best, total); total%7 == 0 {
				continue outer
			}
		}
		rows[0][0] += best % 5
	}
	_, _ = fmt.Fprintln(out, rows[2])
}

func firstMultiple(n, steps int) (step, total int) {
	a, b, c := make([]int, n), make([]int, n), make([]int, n)
	for step = range 10 * steps {
		scratch := make([]int, n)
		smooth(scratch, a)
		smooth(c, scratch)
		if total = sum(c); step > steps && total%3 == 0 {
			return step, total + b[0]
		}
		a, b, c = c, a, b
	}
	return -1, 0
}

func smoothed(from []int) []int {
	to := make([]int, len(from))
	for i := range par.Range(1, len(from)) {
		to[i] += from[i] + from[i-1] + i
	}
	return to
}

// renewing makes arrays in each step, and now and then keeps one.
func renewing(n, steps int) {
	var history [][]int
	older, old := make([]int, n), make([]int, n)
	for step := range steps {
		half := smoothed(old)
		now := smoothed(half)
		for i := range par.N(n) {
			now[i] = (now[i] + older[i]) % 1009
		}
		if older, old = old, now; isDue(step) {
			history = append(history, half, older)
		}
	}
	fmt.Println(history, older, old)
}

// growing replaces a package's array with one that now and then is longer.
func growing(n, steps int) {
	field = make([]int, n)
	for step := range steps {
		longer := make([]int, n+min(step/4, 2))
		for i := range par.N(len(longer)) {
			longer[i] += field[i%len(field)]%1009 + i
		}
		if field = longer; isDue(step) {
			fmt.Println(field, cap(field))
		}
	}
	fmt.Println(field, cap(field))
}

func shrinking(n, steps int) {
	x := make([]int, n+steps)
	for range steps {
		for i := range par.N(len(x)) {
			x[i] += i
		}
		x = x[1:]
	}
	fmt.Println(sum(x))
}

func overrun(n, steps int) {
	x := make([]int, n)
	for step := range steps {
		for i := range par.N(n) {
			x[i+step/(steps-1)]++
		}
	}
	fmt.Println("unreachable", x[0])
}

func bottomless(n int) int {
	if n < 0 {
		return 0
	}
	return bottomless(n+1) + 1
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	n, _ := strconv.Atoi(flag.Arg(1))
	steps, _ := strconv.Atoi(flag.Arg(2))
	fmt.Printf("%q\n", os.Args[1:])
	switch flag.Arg(0) {
	case "variables":
		packageVariables(n, steps)
	case "grids":
		grids(n, steps)
	case "nested":
		nested(n, steps)
	case "returns":
		fmt.Println(firstMultiple(n, steps))
	case "renewing":
		renewing(n, steps)
	case "growing":
		growing(n, steps)
	case "shrinking":
		shrinking(n, steps)
	case "overrun":
		overrun(n, steps)
	case "exit":
		defer fmt.Println("unreachable")
		os.Exit(n)
	case "panic":
		defer fmt.Println("deferred")
		panic(fmt.Errorf("size %d", n))
	case "goroutine":
		go func() { panic("elsewhere") }()
		select {}
	case "stack":
		debug.SetMaxStack(1 << 20)
		fmt.Println(bottomless(0))
	default:
		log.Fatal("no such case")
	}
}
