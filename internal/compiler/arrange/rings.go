package arrange

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// maxRing is the most rows that are worth keeping in one.
const maxRing = 16

// keepRings runs a team's loop over rows together with the next, which reads near rows of the arrays that it fills.
// Those shrink to a ring of rows, and so stay in the cache.
//
//	par i { fill u[i] }; par i { use u[i-1], u[i+1] }    =>    for i { fill u[(i+1)&3]; use u[(i-1)&3], u[(i+1)&3] }
func (t *arranger) keepRings(body ir.Block) ir.Block {
	top := lastLoop(body)
	if top == nil || !ir.Has[*ir.Alloc](top) {
		return body
	}
	for team := range ir.Find[*ir.Loop](top) {
		for at := len(team.Body) - 1; at > 0; at-- {
			if r := t.ringsAt(top, team.Body, at); r != nil {
				t.note(r.filler.Pos(), "the loop at %s runs row by row with the next, and keeps only the rows that it still needs")
				team.Body = r.join(team.Body)
			}
		}
	}
	return body
}

type rings struct {
	*arranger
	filler, reader *ir.Loop
	arrays         []*ring
	// The reader's rows lie from behind to ahead of the filler's.
	behind, ahead int64
}

// A ring is an array and the elements that the two loops use, with the row of each counted from its loop's index.
type ring struct {
	alloc *ir.Alloc
	width *ir.Value
	rows  map[*ir.Value]int64
}

func isRowLoop(s ir.Stmt) bool {
	loop, ok := s.(*ir.Loop)
	return ok && loop.Parallel && !isLaneLoop(loop) && !ir.Has[*ir.Alloc](loop)
}

// ringsAt returns nil unless a row loop at a place in a team's body can join the one before it.
func (t *arranger) ringsAt(top *ir.Loop, team ir.Block, at int) *rings {
	before := at - 1
	for before > 0 && !ir.Any(changesState, team[before]) {
		before--
	}
	if !isRowLoop(team[at]) || !isRowLoop(team[before]) || ir.Has[*ir.Check](team[before]) || !canReorder(team[before:before+1]) {
		return nil
	}
	r := &rings{arranger: t, filler: team[before].(*ir.Loop), reader: team[at].(*ir.Loop), behind: math.MaxInt32, ahead: math.MinInt32}
	nest := analysis.NestOf(t.Builder, top)
	for _, s := range team[:before] {
		if alloc, ok := s.(*ir.Alloc); ok && slices.ContainsFunc(nest.Within(r.filler), func(a *analysis.Access) bool { return a.Write && a.Addr.Root() == alloc.Result }) {
			r.arrays = append(r.arrays, &ring{alloc: alloc, rows: map[*ir.Value]int64{}})
		}
	}
	apart := t.Bool(true)
	for _, a := range nest.Within(r.filler) {
		array := r.arrayOf(a.Addr)
		if (array != nil) != a.Write || a.Write && (!r.locate(array, a, r.filler) || !r.fillsAlike(a)) {
			return nil
		}
		for _, later := range nest.Within(r.reader) {
			if !a.Write && later.Write {
				apart = t.All(apart, t.apart(a, later))
			}
		}
	}
	for _, a := range nest.Within(r.reader) {
		if array := r.arrayOf(a.Addr); array != nil && (a.Write || !r.locate(array, a, r.reader)) {
			return nil
		}
	}
	// Rows before the filler's first are still zero in the ring, but those after its last are not.
	spare, known := analysis.PolyOf(t.Builder, t.Sub(r.filler.Hi, r.reader.Hi)).Const()
	inRange := t.small(r.filler.Lo, r.filler.Hi, r.reader.Lo, r.reader.Hi)
	if !known || spare < r.ahead || r.ahead < r.behind || r.ahead-r.behind >= maxRing || !t.isGiven(inRange) || apart.IsFalse() ||
		slices.ContainsFunc(r.arrays, func(array *ring) bool { return array.isUsedOtherwise(team, r.filler, r.reader) }) {
		return nil
	}
	t.require(inRange, apart)
	t.plainSuffices = t.plainSuffices && apart.IsTrue()
	return r
}

// fillsAlike reports whether a store is to the same columns in every row, so that the others stay zero.
func (r *rings) fillsAlike(a *analysis.Access) bool {
	scope, inner := ir.ScopeOf(r.filler), a.Loops[slices.Index(a.Loops, r.filler)+1:]
	stored, fixed := r.filler.Body, ir.Substitution{}
	for _, loop := range inner {
		if !slices.Contains(stored, ir.Stmt(loop)) || !isCountedLoop(loop) || scope.Varies(loop.Lo) || scope.Varies(loop.Hi) {
			return false
		}
		stored, fixed[loop.Index] = loop.Body, r.Result(ir.Int)
	}
	return slices.Contains(stored, a.Stmt) && !scope.Varies(r.Substitute(elementOf(a.Addr).Args[1], fixed))
}

func elementOf(addr *ir.Value) *ir.Value {
	for addr.Op == ir.OpField {
		addr = addr.Args[0]
	}
	return addr
}

func changesState(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Load, *ir.Check, *ir.If, *ir.Alloc:
		return false
	}
	return true
}

func (r *rings) arrayOf(addr *ir.Value) *ring {
	at := slices.IndexFunc(r.arrays, func(array *ring) bool { return array.alloc.Result == addr.Root() })
	if at < 0 {
		return nil
	}
	return r.arrays[at]
}

// locate notes the row of an access. The filler must keep to its own.
func (r *rings) locate(array *ring, a *analysis.Access, loop *ir.Loop) bool {
	element := elementOf(a.Addr)
	if element.Op != ir.OpIndex || element.Args[0].Op != ir.OpSlice || element.Args[0].Args[0] != array.alloc.Result || element.Mem != array.alloc.Elem {
		return false
	}
	if array.width == nil {
		array.width = element.Args[2]
	}
	width := analysis.PolyOf(r.Builder, array.width)
	start := analysis.PolyOf(r.Builder, element.Args[0].Args[1]).Minus(width.Times(analysis.PolyOf(r.Builder, loop.Index)))
	for row := int64(-maxRing); row <= maxRing && element.Args[2] == array.width; row++ {
		if start.Equal(width.Times(analysis.Constant(row))) {
			if array.rows[element] = row; loop == r.reader {
				r.behind, r.ahead = min(r.behind, row), max(r.ahead, row)
			}
			return loop == r.reader || row == 0
		}
	}
	return false
}

func (array *ring) isUsedOtherwise(team ir.Block, filler, reader *ir.Loop) (used bool) {
	for _, s := range team {
		ir.VisitOperands(ir.Block{s}, map[*ir.Value]bool{}, func(v *ir.Value) bool {
			_, located := array.rows[v]
			used = used || v == array.alloc.Result
			return !located || s != ir.Stmt(filler) && s != ir.Stmt(reader)
		})
	}
	return used
}

func (r *rings) join(team ir.Block) ir.Block {
	count, ahead := int64(1)<<bits.Len64(uint64(r.ahead-r.behind)), r.Int(r.ahead)
	for _, array := range r.arrays {
		array.alloc.Count = r.Binary(ir.OpMin, array.alloc.Count, r.Mul(array.width, r.Int(count)))
	}
	take := func(loop *ir.Loop, index *ir.Value) ir.Stmt {
		for s := range ir.Walk(loop.Body...) {
			for _, operand := range s.Operands() {
				*operand = r.inRing(*operand, loop.Index, count)
			}
		}
		due := r.All(r.Binary(ir.OpLe, loop.Lo, index), r.Binary(ir.OpLt, index, loop.Hi))
		return &ir.If{Cond: due, Then: r.Clone(loop.Body, ir.Substitution{loop.Index: index})}
	}
	lo, hi := r.Binary(ir.OpMin, r.Sub(r.filler.Lo, ahead), r.reader.Lo), r.Binary(ir.OpMax, r.Sub(r.filler.Hi, ahead), r.reader.Hi)
	steps := r.scaffold(lo, hi, 1, r.reader, func(step *ir.Value) ir.Block {
		return ir.Block{take(r.filler, r.Add(step, ahead)), take(r.reader, step)}
	})
	return replace(replace(team, r.filler, nil), r.reader, ir.Block{steps})
}

// inRing moves an address to its row's place in the ring.
func (r *rings) inRing(addr, index *ir.Value, count int64) *ir.Value {
	array := r.arrayOf(addr)
	if array == nil {
		return addr
	} else if addr.Op == ir.OpField {
		return r.Field(addr.Mem, r.inRing(addr.Args[0], index, count), addr.Field())
	}
	place := r.Binary(ir.OpAnd, r.Add(index, r.Int(array.rows[addr])), r.Int(count-1))
	return r.Index(addr.Mem, r.Slice(addr.Mem, array.alloc.Result, r.Mul(place, array.width), array.alloc.Count), addr.Args[1], array.width)
}
