package program

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A generator writes one program. Its par loops keep their promise, because each starts
// by narrowing the scope to what its iterations can use without a race.
type generator struct {
	*rand.Rand
	scope
	names   int
	palette []*typ
	// size is 1 for most programs, and scales the number of loops and statements.
	size int
	// muted has a bit for each kind of statement that this program does without, which makes the others meet more often.
	muted uint64
	// risksLeft is how many more operations may fail, and risksTaken how many can.
	risksLeft, risksTaken int
	// sweep is that of the last launch, which the next one mostly shares so that they can fuse.
	sweep *sweep
	// rank is 0 unless this is a lattice program, which returns at once if an extent is below least.
	rank  int
	least [maxRank]int
	// irregular programs mostly have child loops whose lengths come from the data, and recursion.
	irregular bool
	// tame keeps to the stencils of a textbook, which one odd loop would keep from fusing or from being tiled in time.
	tame bool
	// declarations are the program's own functions and package variables.
	declarations string
	awkwardNames []string
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// pickRecent favours what came into scope last.
func pickRecent[T any](g *generator, options []T) T {
	return options[max(g.IntN(len(options)), g.IntN(len(options)))]
}

func those[T any](all []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !fits(x) })
}

func shuffled[T any](g *generator, all []T) []T {
	all = slices.Clone(all)
	g.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// oddly is oneIn for what a tame program does without.
func (g *generator) oddly(n int) bool { return !g.tame && g.oneIn(n) }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// An option writes something, or returns "" where the scope does not allow it.
type option struct {
	weight int
	write  func() string
}

// choose draws options until one applies.
func (g *generator) choose(options ...option) string {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	for total > 0 {
		at, left := 0, g.IntN(total)
		for ; left >= options[at].weight; at++ {
			left -= options[at].weight
		}
		if text := options[at].write(); text != "" {
			return text
		}
		total, options[at].weight = total-options[at].weight, 0
	}
	return ""
}
