package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
)

// sweepRows turns lanes that each walk down a column into whole rows, taken one after another. It needs all
// that a column carries from row to row to be in memory, as it is in a tridiagonal solve.
//
//	par j { a; for i { use c[i][j] }; b }    =>    par j { a }; for i { par j { use c[i][j] } }; par j { b }
func (t *arranger) sweepRows(body ir.Block) ir.Block {
	reorders := canReorder(body)
	return rewriteUsual(body, func(lanes *ir.Loop) ir.Block {
		if !isLaneLoop(lanes) || ir.Has[*ir.Check](lanes) || ir.Has[*ir.Alloc](lanes) || hasReduction(lanes) {
			return nil
		}
		var pieces []ir.Block
		down := map[ir.Stmt]bool{}
		for i, s := range lanes.Body {
			if down[s] = t.walksDown(lanes, s); i == 0 || down[s] || down[lanes.Body[i-1]] {
				pieces = append(pieces, nil)
			}
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], s)
		}
		if !slices.ContainsFunc(lanes.Body, func(s ir.Stmt) bool { return down[s] }) || !areSelfContained(pieces) {
			return nil
		}
		var out ir.Block
		for _, piece := range pieces {
			row := *lanes
			if row.Body = piece; !down[piece[0]] {
				out = append(out, t.copyOf(&row))
				continue
			}
			rows := *piece[0].(*ir.Loop)
			row.Body, rows.Body = rows.Body, ir.Block{&row}
			out = append(out, pass.Tidy(t.Builder, ir.Block{t.copyOf(&rows)})...)
			t.note(rows.Pos(), "the plain loop at %s has been moved outside the lanes, so that it takes whole rows")
		}
		if axis, isAxis := t.axes[lanes.Index]; isAxis && reorders {
			t.Together[axis] = max(t.Together[axis], leastRow)
		}
		return out
	})
}

// hasReduction lets accumulations into memory pass, because each element's own keep their order.
func hasReduction(lanes *ir.Loop) bool {
	return ir.Has[*ir.Atomic](lanes) || ir.Has[*ir.Best](lanes) || ir.Any(func(s *ir.Update) bool { return s.Var != nil || s.Op == ir.OpAssign }, lanes)
}

// walksDown reports whether s is a plain loop that takes all the lanes from row to row.
func (t *arranger) walksDown(lanes *ir.Loop, s ir.Stmt) bool {
	loop, ok := s.(*ir.Loop)
	scope := ir.ScopeOf(lanes)
	if !ok || !isCountedLoop(loop) || scope.Varies(loop.Lo) || scope.Varies(loop.Hi) || ir.Has[*ir.Loop](loop.Body...) {
		return false
	}
	across, along, walks := analysis.LanesOf(t.Builder, lanes), analysis.LanesOf(t.Builder, loop), false
	for _, a := range analysis.NestOf(t.Builder, loop).Accesses {
		if stride, even := across.Stride(a.Addr); !even || stride != 0 && stride != a.Type.Size {
			return false
		} else if step, even := along.Stride(a.Addr); stride != 0 && (!even || max(step, -step) > 16*a.Type.Size) {
			walks = true
		}
	}
	return walks
}

// areSelfContained reports whether no piece uses a value or a variable of another.
func areSelfContained(pieces []ir.Block) bool {
	for i, piece := range pieces {
		scope := ir.ScopeOf(piece...)
		if ir.Any(func(s ir.Stmt) bool {
			slot := ir.VarOf(s)
			return slot != nil && scope.Declares[*slot] || dependsOn(s, scope)
		}, slices.Concat(pieces[i+1:]...)...) {
			return false
		}
	}
	return true
}
