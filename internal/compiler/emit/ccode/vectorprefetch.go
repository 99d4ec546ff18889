package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// gatherDistance is how many iterations ahead an indirect read is fetched.
	gatherDistance = 48
	// A table of up to smallTable bytes stays in a near cache, however large the launch.
	smallTable = 1 << 20
)

// prefetchRow fetches ahead for a load that steps evenly, if the loop prefetches and no other load does it.
func (v *vectoriser) prefetchRow(a *access) {
	if !v.prefetches || !v.leadsStream(a) {
		return
	}
	v.report.Prefetches = true
	for at := int64(0); at < int64(v.width)*a.stride; at += cacheLine {
		v.Line("__builtin_prefetch(%s + %d);", v.lane(a.addr, 0), at+prefetchDistance)
	}
}

// leadsStream reports whether a is the loop's first load from its row of an array that the kernel is given.
func (v *vectoriser) leadsStream(a *access) bool {
	for load := range ir.Find[*ir.Load](v.loop) {
		if other := v.accessOf(load); other == a {
			break
		} else if other.anchor == a.anchor && max(other.offset-a.offset, a.offset-other.offset) <= cacheLine/2 {
			return false
		}
	}
	return a.addr.Root().Op != ir.OpFresh
}

// prefetchGathers fetches what later iterations will use at the indices that they start by loading.
func (v *vectoriser) prefetchGathers(index, hi string) {
	body, scope := v.loop.Body, ir.ScopeOf(v.loop.Body...)
	// No test stands before these loads, so every iteration can make them.
	var indices ir.Block
	for _, s := range body {
		a := v.accessOf(s)
		if a == nil {
			break
		}
		if a.result != nil && a.isConsecutive() && a.t.IsInteger() && a.when == nil && !scope.Varies(a.addr) {
			indices = append(indices, s)
		}
	}
	known := ir.ScopeOf(indices...)
	var targets []*ir.Value
	seen, large := map[*ir.Value]bool{}, v.Bool(false)
	// Under a condition an index may only be a mark, and fetching from nowhere takes long.
	guards := map[*ir.Value]*ir.Value{}
	for s := range ir.Walk(body...) {
		a := v.accessOf(s)
		if a == nil || seen[a.anchor] || a.addr.Root().Op == ir.OpFresh || !known.Varies(a.addr) {
			continue
		}
		if a.addr.Contains(func(x *ir.Value) bool { return scope.Defs[x] != nil && known.Defs[x] == nil }) {
			continue
		}
		if !slices.Contains(body, s) {
			if guards[a.addr] = analysis.Reachable(v.Builder, a.addr); guards[a.addr] == nil {
				continue
			}
		}
		seen[a.anchor], targets = true, append(targets, a.addr)
		for step := a.addr; step.Op.IsAddress(); step = step.Args[0] {
			if step.Op != ir.OpField && known.Varies(step.Args[1]) && !v.scope.Varies(step.Args[2]) {
				large = v.Or(large, v.Binary(ir.OpLt, v.Int(smallTable/max(step.Mem.Size, 1)), step.Args[2]))
			}
		}
	}
	if large.IsFalse() {
		return
	}
	v.report.Prefetches = true
	v.Braces(fmt.Sprintf("if (!cached && %s && (u64)%s - (u64)%s >= %d)", v.value(large), hi, index, gatherDistance+v.width), func() {
		for l := range v.width {
			v.Braces("", func() {
				ahead := v.Result(ir.Int)
				v.Bind(ahead, emit.Scalar, v.define("i64", fmt.Sprintf("%s + %d", index, gatherDistance+l)))
				s := ir.Substitution{v.loop.Index: ahead}
				v.printer.block(v.Clone(indices, s))
				for _, target := range targets {
					fetch := fmt.Sprintf("__builtin_prefetch(%s);", v.value(v.Substitute(target, s)))
					if guard := guards[target]; guard != nil {
						fetch = "if (" + v.likely(v.Substitute(guard, s)) + ") " + fetch
					}
					v.Line("%s", fetch)
				}
			})
		}
	})
}

const (
	// leaderDistance, in bytes, is shorter than prefetchDistance, because a wide stencil takes long over each line.
	leaderDistance = 1024
	// A row of less than shortRow bytes fetches the next, rather than more of itself.
	shortRow = 4096
)

// aimLeaders decides how far ahead the accesses that are marked as leading fetch. It takes the next row to be as
// far from this one as this is from the last, whatever the layout of the arrays and the order of the loops.
func (v *vectoriser) aimLeaders(index, hi string) {
	for _, s := range v.loop.Body {
		if leads(s) && v.addressAt(v.accessOf(s), index) != "" {
			v.leaders = append(v.leaders, v.accessOf(s))
		}
	}
	if len(v.leaders) == 0 {
		return
	}
	first := v.leaders[0]
	pace := fmt.Sprintf("next_row(&%s, %s)", v.paces[v.source(first.Stmt)], v.addressAt(first, index))
	v.lead = v.variable("i64", fmt.Sprintf("(u64)%s - (u64)%s < %d ? %s : %d", hi, index, shortRow/first.t.Size, pace, leaderDistance))
}

func leads(s ir.Stmt) bool {
	load, _ := s.(*ir.Load)
	store, _ := s.(*ir.Store)
	return load != nil && load.Leads || store != nil && store.Leads
}

func (v *vectoriser) prefetchLeaders() {
	for _, a := range v.leaders {
		wanted := "!cached"
		if v.mayStream(a.Stmt) {
			// A line that is written around the caches must not be in them.
			wanted += " && !" + v.streams
		}
		for at := int64(0); at < int64(v.width)*a.t.Size; at += cacheLine {
			v.Line("if (%s) __builtin_prefetch(%s + %s + %d);", wanted, v.lane(a.addr, 0), v.lead, at)
		}
	}
}
