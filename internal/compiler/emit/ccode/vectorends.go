package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file does the ends of a row as whole vectors that overlap their neighbours: the first to align the
// stores, and the last to leave nothing over.

// alignedSteps is how many steps of a loop make up for one more that aligns its stores.
const alignedSteps = 16

// An overlap says whether two vectors may both hold an iteration.
type overlap int

const (
	neverOverlaps overlap = iota
	// overlapsMasked is for loops that update in place. Only one of the vectors may store.
	overlapsMasked
	// overlapsFreely is for loops in which running an iteration a second time changes nothing.
	overlapsFreely
)

func (l *laneLoop) overlap() overlap {
	const maxPairs = 4096
	loads, stores := slices.Collect(ir.Find[*ir.Load](l.loop)), slices.Collect(ir.Find[*ir.Store](l.loop))
	if ir.Any(countsTwice, l.loop) || ir.Has[*ir.Best](l.loop) || len(loads)*len(stores) > maxPairs {
		return neverOverlaps
	}
	overwritten := slices.DeleteFunc(loads, func(load *ir.Load) bool {
		return !slices.ContainsFunc(stores, func(store *ir.Store) bool { return l.mayMeet(l.accessOf(store), l.accessOf(load)) })
	})
	switch {
	case len(overwritten) == 0:
		return overlapsFreely
	case !ir.Has[*ir.Update](l.loop) && l.onlyComputesWith(overwritten):
		return overlapsMasked
	}
	return neverOverlaps
}

// countsTwice reports whether making an update again could change its result.
func countsTwice(s *ir.Update) bool {
	return s.Var == nil || !slices.Contains([]ir.Op{ir.OpAnd, ir.OpOr, ir.OpMin, ir.OpMax}, s.Op)
}

// onlyComputesWith reports whether wrong results of some loads could do no harm, if the lane stored nothing.
func (l *laneLoop) onlyComputesWith(loads []*ir.Load) bool {
	spoiled := map[*ir.Value]bool{}
	for _, load := range loads {
		spoiled[load.Result] = true
	}
	sound := func(values ...*ir.Value) bool {
		return !slices.ContainsFunc(values, func(v *ir.Value) bool {
			return v != nil && v.Contains(func(part *ir.Value) bool {
				_, fromVariable := l.scope.Defs[part].(*ir.Get)
				return fromVariable || spoiled[part]
			})
		})
	}
	return !slices.ContainsFunc(l.loop.Body, func(s ir.Stmt) bool {
		a := l.accessOf(s)
		if a == nil {
			return !staysInRegisters(s)
		}
		return !sound(a.addr, a.when) || a.value != nil && !a.isConsecutive()
	})
}

// overlapping writes the steps of a loop that overlaps freely. They go back once if aligns is set, and at the end if finishes is.
func (v *vectoriser) overlapping(index, hi string, aligns, finishes bool) {
	back := ""
	if aligns {
		back, _ = v.misalignment(index, hi)
	}
	if back == "" && !finishes {
		v.wholeSteps(index, hi, hi)
		return
	}
	end := hi
	if back != "" {
		end = v.variable("i64", fmt.Sprintf("%s ? %s + %d : %s", back, index, v.width, hi))
	}
	v.Braces("for (;;)", func() {
		v.wholeSteps(index, end, hi)
		if back != "" {
			v.Line("if (%[1]s != %[2]s) { %[3]s -= %[4]s, %[1]s = %[2]s; continue; }", end, hi, index, back)
		}
		if finishes {
			v.Line("if (%[1]s != %[2]s) { %[1]s = %[2]s - %[3]d; continue; }", index, hi, v.width)
		}
		v.Line("break;")
	})
}

// betweenEnds writes a loop whose ends are masked vectors of some lanes. One copy of the body serves both.
func (v *vectoriser) betweenEnds(index, hi string, lanes int) {
	end := v.variable("i64", index)
	if back, period := v.misalignment(index, hi); back != "" {
		v.Line("%s += -%s & %d;", end, back, period-1)
	}
	v.Braces("for (;;)", func() {
		v.Braces(fmt.Sprintf("while (%s != %s)", index, end), func() { v.vectoriser(lanes).maskedStep(index, end, hi) })
		v.Line("if (%s == %s) break;", index, hi)
		v.wholeSteps(index, hi, hi)
		v.Line("%s = %s;", end, hi)
	})
}

// maskedStep runs the vector from index, or else the last that there is, and stores only its lanes from index up to end.
func (v *vectoriser) maskedStep(index, end, hi string) {
	first := v.define("i64", fmt.Sprintf("(u64)%[2]s - (u64)%[1]s >= %[3]d ? %[1]s : %[2]s - %[3]d", index, hi, v.width))
	to := v.define("i64", fmt.Sprintf("(u64)%[2]s - (u64)%[1]s >= %[3]d ? %[3]d : %[2]s - %[1]s", first, end, v.width))
	t := signed(v.maskSize)
	lanes, edge := v.ramp(t, "0", 1), func(x string) pack { return v.splat(t, cast(scalarType(t), "("+x+")")) }
	v.storing = v.logic(ir.OpAnd, v.compare(lanes, ">=", edge(index+" - "+first)), v.compare(lanes, "<", edge(to)))
	v.body(first)
	v.Line("%s = %s + %s;", index, first, to)
}

// addressAt spells where an iteration makes an access, or returns "" if that depends on the body.
func (v *vectoriser) addressAt(a *access, index string) string {
	if ir.ScopeOf(v.loop.Body...).Varies(a.addr) {
		return ""
	}
	at := v.Result(ir.Int)
	v.Bind(at, emit.Scalar, v.define("i64", index))
	return v.value(v.Substitute(a.addr, ir.Substitution{v.loop.Index: at}))
}

// misalignment returns by how many iterations a long loop starts past a boundary, and the iterations from
// one boundary to the next. It returns "" if the loop has no store to align.
func (v *vectoriser) misalignment(index, hi string) (past string, period int64) {
	stores := slices.Concat(v.windowStores(), v.streamedStores(), v.rowStores())
	pays := v.streams
	if v.isLight {
		pays = "1"
	}
	if len(stores) == 0 || pays == "" || ir.Has[*ir.Loop](v.loop.Body...) {
		return "", 0
	}
	address, size := v.addressAt(stores[0], index), stores[0].t.Size
	if address == "" {
		return "", 0
	}
	period = min(cacheLine/size, int64(v.width&-v.width))
	return v.define("i64", fmt.Sprintf("%s && (u64)%s - (u64)%s >= %d ? (u64)%s / %d %% %d : 0", pays, hi, index, alignedSteps*v.width, address, size, period)), period
}
