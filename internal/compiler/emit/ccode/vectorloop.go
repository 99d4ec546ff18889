package ccode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// sumsInFlight is how many float accumulators hide the latency of an addition.
	sumsInFlight = 4
	// A body with this many float operations for each access fills the processor's window with one
	// chain of them. It then gains from more vectors in flight, and from prefetching.
	heavyIntensity = 6
	// prefetchDistance, in bytes, covers the latency of memory.
	prefetchDistance = 2048
	cacheLine        = 64
)

// vectorLoop runs whole vectors of iterations, and leaves index at the first that is left over.
func (p *printer) vectorLoop(s *ir.Loop, index, hi string) {
	v := &vectoriser{
		printer: p, lanes: analysis.LanesOf(p.Builder, s), width: int(p.set.Bytes / p.laneSize),
		rereadable: map[*ir.Value]*ir.Value{}, effects: analysis.EffectsOf(s),
		byLane: map[*ir.Value]bool{}, vectorVars: map[*ir.Var]string{}, sums: map[*ir.Var]string{},
	}
	inFlight := []int{1}
	copies, straight := vectorsInFlight(s), v.isStraight(s.Body)
	heavy := copies > 1
	writeOnly := len(slices.DeleteFunc(slices.Clone(s.Body), func(s ir.Stmt) bool { return !p.kernel.WriteOnly[s] }))
	// Several stores around the caches get in each other's way unless each completes its line at once.
	if v.streams = writeOnly == 1 || writeOnly > 1 && straight; v.streams && writeOnly > 1 {
		copies = max(copies, int(cacheLine/p.set.Bytes))
	}
	if copies > 1 && straight {
		inFlight, p.interleaved = []int{copies, 1}, true
	}
	p.Braces(fmt.Sprintf("if (%[1]s < %[2]s && (u64)%[2]s - (u64)%[1]s >= %[3]d)", index, hi, v.width), func() {
		reductions := slices.DeleteFunc(analysis.Reductions(s), func(r analysis.Reduction) bool { return r.Op == ir.OpAssign })
		rings := make([][]string, len(reductions))
		for i, r := range reductions {
			copies := inFlight[0]
			if r.Type.IsFloat() && !ir.Has[*ir.Loop](s.Body...) {
				copies = max(copies, sumsInFlight/len(reductions))
			}
			for range copies {
				rings[i] = append(rings[i], v.variable(v.vectorType(r.Type), v.vector(r.Start(v.Builder))))
			}
		}
		for _, copies := range inFlight {
			step := copies * v.width
			p.Braces(fmt.Sprintf("for (; (u64)%[2]s - (u64)%[1]s >= %[3]d; %[1]s += %[3]d)", index, hi, step), func() {
				v.poll(s)
				v.Interleave(copies, func(copy int) {
					for i, r := range reductions {
						v.sums[r.Var] = rings[i][copy]
					}
					v.bindIndex(s.Index, fmt.Sprintf("%s + %d", index, copy*v.width))
					v.prefetching = heavy && copies > 1 && int64(copy)*p.set.Bytes%cacheLine == 0
					v.block(s.Body)
				})
				for i, r := range reductions {
					v.rotate(r.Type, rings[i], copies)
				}
			})
		}
		for i, r := range reductions {
			v.foldInto(r, rings[i])
		}
	})
}

// vectorsInFlight is more than 1 for a loop that does much arithmetic for its accesses, yet not so
// much that the processor finds enough to overlap within one iteration.
func vectorsInFlight(s *ir.Loop) int {
	switch operations, accesses := analysis.Work(s); {
	case operations < heavyIntensity*accesses || operations > 200:
		return 1
	case operations > 48:
		return 2
	}
	return 4
}

// isStraight reports whether block becomes lines that can be dealt together with those of another copy.
func (v *vectoriser) isStraight(block ir.Block) bool {
	return !slices.ContainsFunc(block, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Load:
			return false
		case *ir.Store:
			return !v.consecutive(s.Addr, s.Value.Type)
		case *ir.Update:
			return s.Var == nil || s.Op == ir.OpAssign
		}
		return true
	})
}

func (v *vectoriser) bindIndex(leaf *ir.Value, first string) {
	v.bindLanes(leaf, func(l int) string { return fmt.Sprintf("%s + %d", first, l) })
	offsets := make([]string, v.width)
	for l := range offsets {
		offsets[l] = fmt.Sprint(l)
	}
	t := v.vectorType(ir.Int)
	v.Bind(leaf, vector, v.define(t, fmt.Sprintf("%s + (%s){%s}", first, t, strings.Join(offsets, ", "))))
}

// rotate brings the next accumulators to the front, so that consecutive iterations do not wait for each other.
func (v *vectoriser) rotate(t *ir.Type, ring []string, by int) {
	old := make([]string, len(ring))
	for i, sum := range ring {
		old[i] = v.define(v.vectorType(t), sum)
	}
	for i, sum := range ring {
		if len(ring) > by {
			v.Line("%s = %s;", sum, old[(i+by)%len(ring)])
		}
	}
}

// foldInto adds a reduction's accumulators to its scalar variable, always in the same order.
func (v *vectoriser) foldInto(r analysis.Reduction, ring []string) {
	total := v.holding(r.Type, ring[0])
	for _, sum := range ring[1:] {
		total = v.Binary(r.Op, total, v.holding(r.Type, sum))
	}
	whole := v.vector(total)
	parts := make([]*ir.Value, v.width)
	for l := range parts {
		parts[l] = v.Result(r.Type)
		v.Bind(parts[l], emit.Scalar, v.element(r.Type, whole, fmt.Sprint(l)))
	}
	for half := v.width / 2; half > 0; half /= 2 {
		for l := range half {
			parts[l] = v.Binary(r.Op, parts[l], parts[l+half])
		}
	}
	v.printer.update(&ir.Update{Op: r.Op, Place: r.Place, Value: parts[0]})
}
