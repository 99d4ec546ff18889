package arrange

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// mirroredAxis is the longest axis that tasks take whole. Iterations that are in different tasks cannot pair up.
const mirroredAxis = 256

// A mirror is the part of jam that pairs iterations from the two ends of an axis, as symmetric coefficients invite.
//
//	par k { use w[min(k, n-1-k)], a[k] }    =>    for k < n/2 { v = w[k]; use v, a[k]; use v, a[n-1-k] }; the middle
type mirror struct {
	*arranger
	loop, pairs *ir.Loop
	// skipped is 1 if the first iteration has no partner, as on a periodic axis.
	skipped int64
	holds   *ir.Value
	known   ir.Substitution
}

// countsDown reports whether a loop subtracts its index from something, as a mirror image must.
func countsDown(loop *ir.Loop) (found bool) {
	ir.VisitOperands(loop.Body, map[*ir.Value]bool{}, func(v *ir.Value) bool {
		found = found || v.Type == ir.Int && (v.Op == ir.OpSub || v.Op == ir.OpNeg) && v.Args[len(v.Args)-1].Uses(loop.Index)
		return !found
	})
	return found
}

func (t *arranger) mirrorOf(loop *ir.Loop, skipped int64) *mirror {
	whole, first := t.rangeOf(loop), t.Add(loop.Lo, t.Int(skipped))
	ends := t.Add(whole[0], whole[1])
	m := &mirror{arranger: t, loop: loop, skipped: skipped, known: ir.Substitution{}, holds: t.Binary(ir.OpEq, t.Add(loop.Lo, loop.Hi), ends)}
	half := t.Binary(ir.OpShr, t.Sub(loop.Hi, first), t.Const(ir.Uint64, 1))
	m.pairs = &ir.Loop{Index: t.Result(ir.Int), Lo: first, Hi: t.Add(first, half), Step: 1, Sources: loop.Sources}
	var bodies []ir.Block
	for _, index := range []*ir.Value{m.pairs.Index, t.Sub(t.Add(ends, t.Int(skipped-1)), m.pairs.Index)} {
		body := t.Clone(loop.Body, ir.Substitution{loop.Index: index})
		for s := range ir.Walk(body...) {
			for _, operand := range s.Operands() {
				*operand = m.inLowerHalf(*operand)
			}
		}
		bodies = append(bodies, body)
	}
	t.runTogether(m.pairs, bodies)
	m.pairs.Hi = t.Select(m.holds, m.pairs.Hi, first)
	return m
}

// inLowerHalf decides the comparisons that ask which half of the axis an iteration is in, and spells what remains alike in both.
func (m *mirror) inLowerHalf(v *ir.Value) *ir.Value {
	if m.known[v] != nil || len(v.Args) == 0 {
		return m.Substitute(v, m.known)
	}
	operands := ir.Substitution{}
	for _, arg := range v.Args {
		operands[arg] = m.inLowerHalf(arg)
	}
	result := m.Substitute(v, operands)
	switch op := result.Op; {
	case (op == ir.OpLt || op == ir.OpLe) && result.Args[0].Type == ir.Int:
		result = m.decide(op, result.Args[0], result.Args[1])
	case (op == ir.OpMin || op == ir.OpMax) && result.Type == ir.Int:
		x, y := result.Args[0], result.Args[1]
		if less := m.decide(ir.OpLe, x, y); less.IsConst() {
			result = m.Select(m.Bool(less.IsTrue() == (op == ir.OpMin)), x, y)
		}
	case result.Type == ir.Int && result.Uses(m.pairs.Index):
		result = m.normalise(result, ir.Substitution{})
	}
	m.known[v] = result
	return result
}

// decide returns a constant if a comparison turns at the middle of the axis, and otherwise the comparison.
func (m *mirror) decide(op ir.Op, x, y *ir.Value) *ir.Value {
	cond, index := m.Binary(op, x, y), m.pairs.Index
	coef, rest, affine := analysis.PolyOf(m.Builder, m.Sub(x, y)).Split(index)
	slope, constant := coef.Const()
	coef, _, gentle := analysis.PolyOf(m.Builder, x).Split(index)
	own, fixed := coef.Const()
	halves := rest.Any(func(v *ir.Value) bool {
		return m.original.OnHost(m.Builder, v).Contains(func(part *ir.Value) bool {
			return part.Op == ir.OpDiv && part.Args[1].Is(2) || part.Op == ir.OpShr && part.Args[1].Is(1)
		})
	})
	turns := affine && constant && max(slope, -slope) == map[bool]int64{true: 1, false: 2}[halves]
	if !turns || !gentle || !fixed || own < -2 || own > 2 || !m.isGiven(m.Substitute(cond, ir.Substitution{index: m.pairs.Lo})) {
		return cond
	}
	// It is monotonic, so the ends speak for all.
	for _, end := range []*ir.Value{m.pairs.Lo, m.Sub(m.pairs.Hi, m.Int(1))} {
		at := ir.Substitution{index: end}
		m.holds = m.All(m.holds, m.small(m.Substitute(x, at), m.Substitute(y, at)), m.Binary(ir.OpEq, m.Substitute(cond, at), m.Bool(slope > 0)))
	}
	return m.Bool(slope > 0)
}

// loops returns the pairs, and then the iterations that they leave.
func (m *mirror) loops() ir.Block {
	lo, hi, paired := m.loop.Lo, m.loop.Hi, m.Sub(m.pairs.Hi, m.pairs.Lo)
	return ir.Block{m.pairs, m.scaffold(m.Int(1-m.skipped), m.Int(2), 1, m.loop, func(part *ir.Value) ir.Block {
		first := m.Binary(ir.OpEq, part, m.Int(0))
		m.loop.Lo, m.loop.Hi, m.loop.Rare = m.Select(first, lo, m.pairs.Hi), m.Select(first, m.pairs.Lo, m.Sub(hi, paired)), true
		return ir.Block{m.loop}
	})}
}
