package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// stripLength and maxBuffers keep the positions in the first-level cache.
	stripLength, maxBuffers = 256, 10
	// It is worth it for a position that takes longPosition operations in a row, or for manyGathers subscripts.
	longPosition, manyGathers = 8, 3
)

// splitAtGathers finds and checks the positions for a strip of iterations first, and gathers at them afterwards. In one
// loop each gather waits for a long chain of arithmetic, and the processor cannot see past it to the next iteration.
// A strip with a position that is out of range, or too large for 32 bits, runs as it was written.
//
//	par j { x = ...; check int(x); use c[int(x)] }
//	    =>    for each strip { par j { at[j] = int32(...); test at[j] }; if all passed { par j { use c[at[j]] } } else { the loop } }
func (t *arranger) splitAtGathers(body ir.Block) ir.Block {
	return rewriteUsual(body, func(lanes *ir.Loop) ir.Block {
		if !isLaneLoop(lanes) || hasReduction(lanes) {
			return nil
		}
		p := t.positionsOf(lanes)
		if p == nil || len(p.handed) > maxBuffers {
			return nil
		}
		t.note(lanes.Pos(), "the loop at %s finds and checks the positions for a strip of iterations before it gathers at them")
		return t.inStrips(lanes, p)
	})
}

func (t *arranger) inStrips(lanes *ir.Loop, p *positions) (out ir.Block) {
	// Counting strips keeps their starts from wrapping.
	length, trips := t.Int(stripLength), t.Select(t.notEmpty(lanes), t.Sub(lanes.Hi, lanes.Lo), t.Int(0))
	count := t.Convert(ir.Int, t.Binary(ir.OpDiv, t.Convert(ir.Uint, t.Add(trips, t.Int(stripLength-1))), t.Const(ir.Uint, stripLength)))
	strips := t.scaffold(t.Int(0), count, 1, lanes, func(strip *ir.Value) ir.Block {
		start := t.Add(lanes.Lo, t.Mul(strip, length))
		end := t.Select(t.Binary(ir.OpEq, t.Add(strip, t.Int(1)), count), lanes.Hi, t.Add(start, length))
		over := func(body ir.Block) *ir.Loop {
			part := *lanes
			part.Lo, part.Hi, part.Body, part.Prefetch = start, end, withoutUnusedLoads(body), true
			return t.copyOf(&part)
		}
		finding, gathering, buffered := slices.Clone(p.reads), ir.Block{}, ir.Substitution{}
		for _, v := range p.handed {
			held := p.held(v)
			buffer := &ir.Alloc{Result: t.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: held.Type, Count: length, Confined: true, Overwritten: t.Bool(true), Pos: lanes.Pos()}
			load := &ir.Load{Result: t.Result(held.Type), Addr: t.Index(held.Type, buffer.Result, t.Sub(lanes.Index, start), length)}
			out, finding, gathering = append(out, buffer), append(finding, &ir.Store{Addr: load.Addr, Value: held}), append(gathering, load)
			buffered[v] = t.Convert(v.Type, load.Result)
		}
		failed, anyFailed, asWritten := &ir.Var{ID: t.NextID(), Type: ir.Int32}, t.Result(ir.Int32), over(lanes.Body)
		asWritten.Serialise()
		return ir.Block{
			&ir.Decl{Var: failed},
			over(append(finding, &ir.Update{Op: ir.OpOr, Place: ir.Place{Var: failed}, Value: t.Select(p.eachPasses, t.Zero(ir.Int32), t.Convert(ir.Int32, t.Int(-1)))})),
			&ir.Get{Result: anyFailed, Var: failed},
			&ir.If{
				Cond: t.All(p.allPass, t.Binary(ir.OpEq, anyFailed, t.Zero(ir.Int32))), Guard: true,
				Then: ir.Block{over(append(gathering, t.Clone(p.unchecked, buffered)...))}, Else: ir.Block{asWritten},
			},
		}
	})
	return append(out, strips)
}

func withoutUnusedLoads(body ir.Block) (kept ir.Block) {
	used := map[*ir.Value]bool{}
	for _, s := range slices.Backward(body) {
		if load, ok := s.(*ir.Load); ok && !used[load.Result] {
			continue
		}
		kept = append(kept, s)
		ir.VisitOperands(ir.Block{s}, used, func(*ir.Value) bool { return true })
	}
	slices.Reverse(kept)
	return kept
}
