package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// An interiorFinder is the part of peel that narrows a loop's range until the tests of its index are decided.
// Which side of a test is the interior is a guess. A wrong one only leaves more to the edges.
type interiorFinder struct {
	*arranger
	// loop is the copy of original that becomes the interior.
	loop, original *ir.Loop
	kernel, scope  *ir.Scope
	extents        map[*ir.Value]bool
	// The interior is from up to to, provided that holds does.
	from, to, holds *ir.Value
	known           ir.Substitution
	worthwhile      bool
}

func (in *interiorFinder) simplify() {
	for s := range ir.Walk(in.loop.Body...) {
		if check, ok := s.(*ir.Check); ok && check.Cond.Op != ir.OpBelow && check.Cond.Op != ir.OpAtMost {
			// A test that panics is no boundary, though it may hold one.
			for _, operand := range s.Operands() {
				*operand = in.Substitute(*operand, in.known)
			}
			continue
		}
		for _, operand := range s.Operands() {
			*operand = in.value(*operand)
		}
		if branch, ok := s.(*ir.If); ok {
			branch.Cond = in.inInteriorRows(branch.Cond)
		}
	}
}

func (in *interiorFinder) value(v *ir.Value) *ir.Value {
	if known := in.known[v]; known != nil {
		return known
	} else if len(v.Args) == 0 || !in.scope.Varies(v) {
		return v
	}
	operands := ir.Substitution{}
	for _, arg := range v.Args {
		operands[arg] = in.value(arg)
	}
	result := in.Substitute(v, operands)
	if len(result.Args) == 2 && result.Args[0].Type == ir.Int {
		if simpler := in.decide(result.Op, result.Args[0], result.Args[1]); simpler != nil {
			result, in.worthwhile = simpler, true
		}
	}
	in.known[v] = result
	return result
}

// decide returns what an operation comes to in the interior, or nil.
func (in *interiorFinder) decide(op ir.Op, x, y *ir.Value) *ir.Value {
	switch op {
	case ir.OpRem, ir.OpAnd:
		if op == ir.OpAnd && in.scope.Varies(y) {
			x, y = y, x
		}
		return in.unwrap(op, x, y)
	case ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpMin, ir.OpMax:
		less, ok := in.order(x, y, op == ir.OpEq || op == ir.OpNe || op == ir.OpLe, op == ir.OpEq || op == ir.OpNe || op == ir.OpLt)
		switch {
		case !ok:
		case op == ir.OpMin || op == ir.OpMax:
			return in.Select(in.Bool(less == (op == ir.OpMin)), x, y)
		default:
			return in.Bool(op == ir.OpNe || op != ir.OpEq && less)
		}
	}
	return nil
}

// A line is slope times the loop's index, plus something from least to most that does not vary in the loop.
type line struct {
	slope       int64
	least, most *ir.Value
	// exact is the condition for none of it to wrap.
	exact *ir.Value
}

func (in *interiorFinder) lineOf(v *ir.Value) (l line, ok bool) {
	coef, rest, ok := analysis.PolyOf(in.Builder, v).Split(in.loop.Index)
	slope, constant := coef.Const()
	l = line{slope, in.Int(0), in.Int(0), in.Bool(true)}
	for inner := range ir.Find[*ir.Loop](in.loop.Body...) {
		coef, others, affine := rest.Split(inner.Index)
		step, fixed := coef.Const()
		if affine && len(coef) == 0 {
			continue
		} else if !affine || !fixed || max(step, -step) > 1<<8 || inner.Hi == nil || inner.Step < 0 || in.scope.Varies(inner.Lo) || in.scope.Varies(inner.Hi) {
			return l, false
		}
		first, last := inner.Lo, inner.Hi
		if !inner.Inclusive {
			last = in.Sub(last, in.Int(1))
		}
		if l.exact = in.All(l.exact, in.small(first, last)); step < 0 {
			first, last = last, first
		}
		rest, l.least, l.most = others, in.Add(l.least, in.Mul(first, in.Int(step))), in.Add(l.most, in.Mul(last, in.Int(step)))
	}
	offset := rest.Value(in.Builder)
	l.least, l.most, l.exact = in.Add(l.least, offset), in.Add(l.most, offset), in.All(l.exact, in.small(offset))
	return l, ok && constant && max(slope, -slope) <= 1 && !in.scope.Varies(offset)
}

// order narrows the interior until x is on one side of y throughout, and says which. They may be equal too, unless that side is strict.
func (in *interiorFinder) order(x, y *ir.Value, strictlyGreater, strictlyLess bool) (less, ok bool) {
	p, okP := in.lineOf(x)
	q, okQ := in.lineOf(y)
	slope := p.slope - q.slope
	if !okP || !okQ || max(slope, -slope) != 1 {
		return false, false
	}
	if slope < 0 {
		p, q, strictlyGreater, strictlyLess = q, p, strictlyLess, strictlyGreater
	}
	// The two cross where the index is between these.
	first, last := in.Sub(q.least, p.most), in.Sub(q.most, p.least)
	high, ok := in.isNearEnd(first, in.original)
	if !ok {
		return false, false
	}
	one := map[bool]*ir.Value{true: in.Int(1), false: in.Int(0)}
	if in.holds = in.All(in.holds, p.exact, q.exact); high {
		in.to = in.Binary(ir.OpMin, in.to, in.Add(first, one[!strictlyLess]))
	} else {
		in.from = in.Binary(ir.OpMax, in.from, in.Add(last, one[strictlyGreater]))
	}
	return high == (slope > 0), true
}

// isNearEnd guesses whether an index lies near the end of loop or near its start. It fails for one that moves, as a diagonal does.
func (in *interiorFinder) isNearEnd(index *ir.Value, loop *ir.Loop) (high, ok bool) {
	onHost := func(v *ir.Value) analysis.Poly {
		return analysis.PolyOf(in.Builder, in.arranger.original.OnHost(in.Builder, v))
	}
	at, ends := onHost(index), in.rangeOf(loop)
	toStart, nearStart := at.Minus(onHost(ends[0])).Const()
	toEnd, nearEnd := onHost(ends[1]).Minus(at).Const()
	switch {
	case nearStart && nearEnd:
		return toEnd < toStart, true
	case nearStart || nearEnd:
		return nearEnd, true
	case at.Any(func(v *ir.Value) bool { return v.Contains(in.isIndexOfKernel) }):
		return false, false
	}
	end := onHost(ends[1])
	return at.Any(func(v *ir.Value) bool {
		coef, _, _ := at.Split(v)
		sign, _ := coef.Const()
		return sign > 0 && (in.extents[v] || in.kernel.Varies(v) || end.Any(func(part *ir.Value) bool { return part.Uses(v) }))
	}), true
}

func (in *interiorFinder) isIndexOfKernel(v *ir.Value) bool {
	_, ok := in.kernel.Defs[v].(*ir.Loop)
	return ok
}

// unwrap keeps to the period that the middle of the loop is in.
func (in *interiorFinder) unwrap(op ir.Op, x, y *ir.Value) *ir.Value {
	const shortestPeriod = 15
	l, ok := in.lineOf(x)
	if !ok || l.slope != 1 || in.scope.Varies(y) || y.IsConst() && y.Int() < shortestPeriod {
		return nil
	}
	ends := in.rangeOf(in.original)
	middle := in.Binary(ir.OpShr, in.Add(in.Add(ends[0], ends[1]), in.Add(l.least, l.most)), in.Const(ir.Uint64, 1))
	period, valid := y, in.Binary(ir.OpLe, in.Int(0), middle)
	if op == ir.OpAnd {
		period = in.Add(y, in.Int(1))
		valid = in.Binary(ir.OpEq, in.Binary(ir.OpAnd, period, y), in.Int(0))
	}
	start := in.Sub(middle, in.Binary(op, middle, y))
	in.holds = in.All(in.holds, l.exact, valid, in.Binary(ir.OpLt, in.Int(0), period), in.small(period, middle))
	in.from = in.Binary(ir.OpMax, in.from, in.Sub(start, l.least))
	in.to = in.Binary(ir.OpMin, in.to, in.Sub(in.Add(start, period), l.most))
	return in.Sub(x, start)
}

// inInteriorRows returns what a branch's condition comes to away from the boundaries of the outer loops, and keeps the interior there.
func (in *interiorFinder) inInteriorRows(cond *ir.Value) *ir.Value {
	if slices.Contains([]ir.Op{ir.OpAnd, ir.OpOr, ir.OpNot, ir.OpSelect}, cond.Op) {
		parts := ir.Substitution{}
		for _, part := range cond.Args {
			parts[part] = in.inInteriorRows(part)
		}
		return in.Substitute(cond, parts)
	} else if cond.Op < ir.OpEq || cond.Op > ir.OpLe || cond.Args[0].Type != ir.Int || in.scope.Varies(cond) {
		return cond
	}
	var outer *ir.Loop
	gap := analysis.PolyOf(in.Builder, in.Sub(cond.Args[0], cond.Args[1]))
	if !gap.Any(func(v *ir.Value) bool { outer, _ = in.kernel.Defs[v].(*ir.Loop); return outer != nil && outer.Parallel }) {
		return cond
	}
	coef, rest, affine := gap.Split(outer.Index)
	slope, constant := coef.Const()
	if !affine || !constant || max(slope, -slope) != 1 {
		return cond
	}
	high, ok := in.isNearEnd(in.Mul(rest.Value(in.Builder), in.Int(-slope)), outer)
	if !ok {
		return cond
	}
	usual := in.Bool(cond.Op == ir.OpNe || cond.Op != ir.OpEq && high == (slope > 0))
	in.holds, in.worthwhile = in.All(in.holds, in.Select(usual, cond, in.Not(cond))), true
	return usual
}
