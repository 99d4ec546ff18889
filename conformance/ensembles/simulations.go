// Package ensembles has par loops over whole simulations, as people write them.
package ensembles

import (
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

// A Run is one simulation's parameters.
type Run struct {
	Points, Steps int
	Rate          float64
}

func rod(r Run) (middle float64, steps int) {
	u, next := make([]float64, r.Points), make([]float64, r.Points)
	for i := range par.N(len(u)) {
		u[i] = float64(i * (len(u) - 1 - i))
	}
	for ; steps < r.Steps; steps++ {
		change := 0.0
		for i := range par.Range(1, len(u)-1) {
			next[i] = u[i] + r.Rate*(u[i-1]-2*u[i]+u[i+1])
			change = max(change, math.Abs(next[i]-u[i]))
		}
		if u, next = next, u; change < 0.1 {
			break
		}
	}
	return u[len(u)/2], steps
}

//sinter:compile
func rods(runs []Run, middles []float64, steps []int) {
	for k := range par.N(len(runs)) {
		middles[k], steps[k] = rod(runs[k])
	}
}

type plate struct {
	Run
	now, next [][]float64
	time      float64
}

func newPlate(r Run) *plate {
	p := &plate{Run: r, now: sinter.Make2[float64](r.Points, r.Points), next: sinter.Make2[float64](r.Points, r.Points)}
	for j := range par.N(r.Points) {
		p.now[0][j], p.next[0][j] = 1, 1
	}
	return p
}

func (p *plate) step() {
	for i := range par.Range(1, p.Points-1) {
		for j := range par.Range(1, p.Points-1) {
			p.next[i][j] = p.Rate * (p.now[i-1][j] + p.now[i+1][j] + p.now[i][j-1] + p.now[i][j+1])
		}
	}
	p.now, p.next = p.next, p.now
	p.time += p.Rate
}

//sinter:compile
func plates(runs []Run, results []float64) {
	for k := range par.N(len(runs)) {
		p := newPlate(runs[k])
		for range p.Steps {
			p.step()
		}
		results[k] = p.now[p.Points/2][p.Points/2] + p.time
	}
}

func grid(rows, columns int) [][]int32 {
	g := make([][]int32, rows)
	for i := range g {
		g[i] = make([]int32, columns)
	}
	return g
}

//sinter:compile
func automata(runs []Run, totals []int) {
	for k := range par.N(len(runs)) {
		n := runs[k].Points
		a, b := grid(n, n+1), grid(n, n+1)
		a[0][0] = 1
		for range runs[k].Steps {
			for i := range par.N(n) {
				for j := range par.N(n + 1) {
					b[i][j] = a[(i+1)%n][j] + 3*a[i][(j+n)%(n+1)]
				}
			}
			a, b = b, a
		}
		total := 0
		for i := range par.N(n) {
			for _, cell := range a[i] {
				total += int(cell)
			}
		}
		totals[k] = total
	}
}

func advance(u []int) []int {
	next := make([]int, len(u))
	for i := range par.N(len(u)) {
		next[i] = u[i] + u[(i+1)%len(u)] + i
	}
	return next
}

// renewals makes a new array in each step.
//
//sinter:compile
func renewals(runs []Run, firsts []int) {
	for k := range par.N(len(runs)) {
		u := make([]int, runs[k].Points)
		for range runs[k].Steps {
			u = advance(u)
		}
		firsts[k] = u[0]
	}
}

type walker struct{ x, v float64 }

// walks has arrays of structs, random numbers, a histogram, a scan and a sort in each instance.
//
//sinter:compile
func walks(runs []Run, counts [][]int) {
	for k := range par.N(len(runs)) {
		walkers, bins := make([]walker, runs[k].Points), make([]int, len(counts[k]))
		for step := range runs[k].Steps {
			for i := range par.N(len(walkers)) {
				random := par.NewRand(uint64(k), uint64(step*len(walkers)+i))
				walkers[i].v += random.Float64() - 0.5
				walkers[i].x += runs[k].Rate * walkers[i].v
			}
		}
		for i := range par.N(len(walkers)) {
			bins[int(math.Abs(walkers[i].x))%len(bins)]++
		}
		par.Sort(bins)
		par.Scan(counts[k], bins)
	}
}

// ownStates swaps the rows of arrays that the caller has made.
//
//sinter:compile
func ownStates(states, spares [][]int, steps []int) {
	for k := range par.N(len(states)) {
		u, next := states[k], spares[k]
		for range 2 * steps[k] {
			for i := range par.N(len(u)) {
				next[i] = u[i] + u[len(u)-1-i] + 1
			}
			u, next = next, u
		}
	}
}

// ragged gives each instance rows of different lengths.
//
//sinter:compile
func ragged(runs []Run, totals []int) {
	for k := range par.N(len(runs)) {
		levels := make([][]int, runs[k].Steps%4+1)
		for l := range levels {
			levels[l] = make([]int, runs[k].Points>>l+1)
		}
		for l := 1; l < len(levels); l++ {
			for i := range par.N(len(levels[l])) {
				levels[l][i] = levels[l-1][i] + i + l
			}
		}
		last := levels[len(levels)-1]
		totals[k] = last[len(last)-1]
	}
}

// leapfrog keeps the arrays of two steps, and a part of one, while it makes the next.
//
//sinter:compile
func leapfrog(runs []Run, lasts []int) {
	for k := range par.N(len(runs)) {
		older, old := make([]int, runs[k].Points+1), make([]int, runs[k].Points+1)
		kept := old[1:]
		for step := range runs[k].Steps {
			now := advance(old)
			for i := range par.N(len(kept)) {
				now[i] += older[i] + 5*kept[i]
			}
			if older, old = old, now; step%3 == 0 {
				kept = now[1:]
			}
		}
		lasts[k] = old[0] + older[1] + kept[0]
	}
}

type level struct{ u, f []int }

// hierarchies builds its levels again in each step, each from the one before.
//
//sinter:compile
func hierarchies(runs []Run, totals []int) {
	for k := range par.N(len(runs)) {
		total := 0
		for step := range runs[k].Steps {
			levels := make([]level, 1+step%3)
			for l := range levels {
				levels[l] = level{make([]int, runs[k].Points>>l+1), make([]int, runs[k].Points>>l+1)}
				for i := range par.N(len(levels[l].u)) {
					if levels[l].f[i] = total%7 + i; l > 0 {
						levels[l].u[i] += levels[l-1].f[i]
						levels[l-1].u[0] += i
					}
				}
			}
			total += levels[0].u[0] + levels[len(levels)-1].u[0]
		}
		totals[k] = total
	}
}
