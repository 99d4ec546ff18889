package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/narrowing"
)

// positions is the part of splitAtGathers that divides a loop's values between its two halves.
type positions struct {
	*arranger
	// reads are the loads that the loop starts with, and unchecked its body without the checks that need only those.
	reads, unchecked  ir.Block
	scope, afterReads *ir.Scope
	// found holds what the first half computes, and handed what the second takes from it.
	found  map[*ir.Value]bool
	handed []*ir.Value
	// confined gives each value in a form whose ints are known to be short. They are equal, and the
	// checks pass, if allPass holds and eachPasses does in every iteration.
	confined            ir.Substitution
	allPass, eachPasses *ir.Value
}

// shortBound leaves room in 32 bits for a sum of two ints and a constant.
const shortBound = 1 << 29

// positionsOf returns nil unless lanes turns floats into indices, and does enough with those.
func (t *arranger) positionsOf(lanes *ir.Loop) *positions {
	cut := slices.IndexFunc(lanes.Body, func(s ir.Stmt) bool {
		load, ok := s.(*ir.Load)
		return !ok || load.Addr.Contains(isFromFloat)
	})
	if cut <= 0 {
		return nil
	}
	p := &positions{
		arranger: t, reads: lanes.Body[:cut], scope: ir.ScopeOf(lanes), afterReads: ir.ScopeOf(lanes.Body[cut:]...),
		found: map[*ir.Value]bool{}, confined: ir.Substitution{}, allPass: t.Bool(true), eachPasses: t.Bool(true),
	}
	indices := p.indicesIn(lanes.Body)
	if len(indices) < manyGathers && !slices.ContainsFunc(indices, func(index *ir.Value) bool { return index.Depth >= longPosition }) {
		return nil
	}
	for _, index := range indices {
		index.Visit(p.found, func(*ir.Value) bool { return true })
		p.confine(index)
	}
	p.takeChecks(lanes)
	ir.VisitOperands(p.unchecked, map[*ir.Value]bool{}, func(v *ir.Value) bool {
		if len(v.Args) > 0 && p.isFound(v) {
			p.handed = append(p.handed, v)
			return false
		}
		return true
	})
	return p
}

func isFromFloat(v *ir.Value) bool {
	return v.Op == ir.OpConvert && v.Type.IsInteger() && v.Args[0].Type.IsFloat()
}

func (p *positions) isEarly(v *ir.Value) bool { return p.scope.Varies(v) && !p.afterReads.Varies(v) }

// indicesIn returns the terms that come from floats, in the subscripts of the loads that every iteration makes.
func (p *positions) indicesIn(block ir.Block) (indices []*ir.Value) {
	for _, s := range block {
		if isCountedLoop(s) {
			indices = append(indices, p.indicesIn(s.(*ir.Loop).Body)...)
		}
		load, ok := s.(*ir.Load)
		if !ok || load.When != nil && p.scope.Varies(load.When) {
			continue
		}
		for addr := load.Addr; addr.Op.IsAddress(); addr = addr.Args[0] {
			if addr.Op == ir.OpField {
				continue
			}
			analysis.PolyOf(p.Builder, addr.Args[1]).Any(func(factor *ir.Value) bool {
				if p.isEarly(factor) && factor.Contains(isFromFloat) {
					indices = append(indices, factor)
				}
				return false
			})
		}
	}
	return indices
}

// isFound also takes in the fractions of a cell, which spares the second half both of their operands.
func (p *positions) isFound(v *ir.Value) bool {
	return p.isEarly(v) && (p.found[v] || (v.Op == ir.OpSub || v.Op == ir.OpConvert) && v.Type.IsFloat() &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.isFound(arg) }))
}

// confine gives bounds to the ints that an index is made of, so that the lanes can compute it in 32 bits.
func (p *positions) confine(v *ir.Value) *ir.Value {
	clamped := func(x *ir.Value) *ir.Value {
		return p.Binary(ir.OpMin, p.Binary(ir.OpMax, x, p.Convert(x.Type, p.Int(-shortBound))), p.Const(x.Type, shortBound))
	}
	switch {
	case p.confined[v] != nil:
	case v.Type == ir.Int && !p.scope.Varies(v):
		p.allPass, p.confined[v] = p.All(p.allPass, p.Binary(ir.OpEq, v, clamped(v))), clamped(v)
	case v.Type == ir.Int && isFromFloat(v):
		// No processor converts a float that is out of range to anything near zero.
		short := p.Convert(ir.Int32, v.Args[0])
		p.eachPasses, p.confined[v] = p.All(p.eachPasses, p.Binary(ir.OpEq, short, clamped(short))), p.Convert(ir.Int, clamped(short))
	case v.Type.IsFloat() || len(v.Args) == 0:
		return v
	default:
		operands := ir.Substitution{}
		for _, arg := range v.Args {
			operands[arg] = p.confine(arg)
		}
		p.confined[v] = p.Substitute(v, operands)
	}
	return p.confined[v]
}

// held returns v as the first half stores it.
func (p *positions) held(v *ir.Value) *ir.Value {
	if v = p.Substitute(v, p.confined); v.Type == ir.Int && narrowing.Fits(v, ir.Int32) {
		return p.Convert(ir.Int32, v)
	}
	return v
}

// takeChecks leaves two comparisons of all the checks of indices that differ by the same in every iteration.
func (p *positions) takeChecks(loop *ir.Loop) {
	var indices []*ir.Value
	lanes, least, bound := analysis.LanesOf(p.Builder, loop), ir.Substitution{}, ir.Substitution{}
	for _, s := range loop.Body {
		check, ok := s.(*ir.Check)
		switch {
		case !ok || p.afterReads.Varies(check.Cond):
			p.unchecked = append(p.unchecked, s)
		case check.Cond.Op != ir.OpBelow || p.scope.Varies(check.Cond.Args[1]):
			p.eachPasses = p.All(p.eachPasses, p.Substitute(check.Cond, p.confined))
		default:
			index, shift, constant := lanes.Split(check.Cond.Args[0])
			from := p.Unary(ir.OpNeg, p.Add(shift, p.Int(constant)))
			to := p.Add(from, check.Cond.Args[1])
			if p.scope.Varies(from) {
				p.unchecked = append(p.unchecked, s)
				continue
			} else if p.allPass = p.All(p.allPass, p.small(from, check.Cond.Args[1])); least[index] == nil {
				indices, least[index], bound[index] = append(indices, index), from, to
			}
			least[index], bound[index] = p.Binary(ir.OpMax, least[index], from), p.Binary(ir.OpMin, bound[index], to)
		}
	}
	for _, index := range indices {
		short := p.Substitute(index, p.confined)
		p.eachPasses = p.All(p.eachPasses, p.Binary(ir.OpLe, least[index], short), p.Binary(ir.OpLt, short, bound[index]))
	}
}
