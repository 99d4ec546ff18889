package arrange

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// shortestRow is the least that is worth a loop of its own.
const shortestRow = 8

// unflatten turns a loop over all the cells of a grid, which finds its row and column by division, into two.
//
//	par p { i = p / m; j = p % m; ... }    =>    par i { par j { p = i*m + j; ... } }
func (t *arranger) unflatten(body ir.Block) ir.Block {
	return rewriteUsual(body, func(loop *ir.Loop) ir.Block {
		if !isLaneLoop(loop) {
			return nil
		}
		length := t.rowLength(loop)
		if length == nil {
			return nil
		}
		columns, rows := t.copyOf(loop), &ir.Loop{Index: t.Result(ir.Int), Step: 1, Parallel: true, Sources: loop.Sources}
		u := unflattener{
			arranger: t, scope: ir.ScopeOf(columns), length: length, row: rows.Index, column: t.Result(ir.Int), known: ir.Substitution{}, starts: ir.Substitution{},
			holds: t.All(t.Binary(ir.OpLe, t.Int(0), loop.Lo), t.Binary(ir.OpLe, t.Int(shortestRow), length), t.notEmpty(loop), t.small(loop.Hi, length)),
		}
		start := t.Mul(rows.Index, length)
		u.known[columns.Index] = u.inRow(start)
		for s := range ir.Walk(columns.Body...) {
			for _, operand := range s.Operands() {
				*operand = u.value(*operand)
			}
		}
		count := func(cells *ir.Value) *ir.Value {
			return t.Binary(ir.OpDiv, t.Add(cells, t.Sub(length, t.Int(1))), length)
		}
		rows.Lo, rows.Hi, rows.Body = t.Binary(ir.OpDiv, loop.Lo, length), count(loop.Hi), ir.Block{columns}
		columns.Index, columns.Lo, columns.Hi = u.column, t.Binary(ir.OpMax, t.Sub(loop.Lo, start), t.Int(0)), t.Binary(ir.OpMin, t.Sub(loop.Hi, start), length)
		t.whole[rows.Index], t.whole[columns.Index] = [2]*ir.Value{t.Int(0), count(t.rangeOf(loop)[1])}, [2]*ir.Value{t.Int(0), length}
		t.note(loop.Pos(), "the loop at %s runs row by row, and so without dividing its index")
		loop.Rare = true
		return ir.Block{&ir.If{Cond: u.holds, Then: ir.Block{rows}, Else: ir.Block{loop}}}
	})
}

// rowLength returns the divisor of loop's index that has the fewest factors, or nil if the index is not divided into rows.
func (t *arranger) rowLength(loop *ir.Loop) (length *ir.Value) {
	scope, seen, divides := ir.ScopeOf(loop), map[*ir.Value]bool{}, false
	depth := func(v *ir.Value) int64 {
		return int64(t.original.OnHost(t.Builder, v).Depth)<<32 + int64(uint32(v.Bits))
	}
	var isPosition func(v *ir.Value) bool
	isPosition = func(v *ir.Value) bool {
		return v == loop.Index || (v.Op == ir.OpRem || v.Op == ir.OpSub && v.Args[1].Op == ir.OpMul) && isPosition(v.Args[0])
	}
	ir.VisitOperands(loop.Body, seen, func(v *ir.Value) bool {
		if (v.Op == ir.OpDiv || v.Op == ir.OpRem) && isPosition(v.Args[0]) && !scope.Varies(v.Args[1]) && (!v.Args[1].IsConst() || v.Args[1].Int() >= shortestRow) {
			if divides = divides || v.Op == ir.OpDiv; length == nil || depth(v.Args[1]) < depth(length) {
				length = v.Args[1]
			}
		}
		return true
	})
	if !divides || analysis.Unvectorisable(loop) != "" {
		return nil
	}
	return length
}

type unflattener struct {
	*arranger
	scope               *ir.Scope
	length, row, column *ir.Value
	holds               *ir.Value
	// starts holds the values that are the column plus a multiple of the length which is not negative, with that multiple.
	known, starts ir.Substitution
}

func (u *unflattener) inRow(start *ir.Value) *ir.Value {
	u.starts[u.Add(start, u.column)] = start
	return u.Add(start, u.column)
}

func (u *unflattener) value(v *ir.Value) *ir.Value {
	if u.known[v] != nil || len(v.Args) == 0 || !u.scope.Varies(v) {
		return u.Substitute(v, u.known)
	}
	for _, arg := range v.Args {
		u.known[arg] = u.value(arg)
	}
	op, x, y := v.Op, v.Args[0], v.Args[len(v.Args)-1]
	for side := 0; op == ir.OpSub && y.Op == ir.OpMul && side < 2; side++ {
		if divisor := y.Args[side]; y.Args[1-side] == u.Binary(ir.OpDiv, x, divisor) {
			op, y = ir.OpRem, divisor
		}
	}
	start := u.starts[u.known[x]]
	switch {
	case op != ir.OpDiv && op != ir.OpRem || start == nil || u.scope.Varies(y) || y.IsConst() && y.Int() < shortestRow:
		return u.Substitute(v, u.known)
	case y == u.length && op == ir.OpRem:
		u.known[v] = u.inRow(u.Int(0))
	case y == u.length && start == u.Mul(u.row, u.length):
		u.known[v] = u.row
	default:
		u.holds = u.All(u.holds, u.Binary(ir.OpLt, u.Int(0), y), u.Binary(ir.OpEq, u.Binary(ir.OpRem, y, u.length), u.Int(0)))
		if u.known[v] = u.Binary(op, start, y); op == ir.OpRem {
			u.known[v] = u.inRow(u.known[v])
		}
	}
	return u.known[v]
}
