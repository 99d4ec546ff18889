package pass

import (
	"maps"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// forward carries what is known down through the function: it replaces reads by the value last
// written or read, and drops checks and branches whose outcome is known.
//
//	x = a; v = x; check below(i, n); check below(i, n); use v    =>    x = a; check below(i, n); use a
func forward(u *unit) {
	f := forwarder{unit: u, replaced: ir.Substitution{}, declaredAt: map[*ir.Var]int{}}
	u.fn.Body = f.block(u.fn.Body, facts{map[ir.Place]*ir.Value{}, map[*ir.Value]bool{}})
}

type forwarder struct {
	*unit
	replaced ir.Substitution
	// parDepth counts the parallel loops around the statement, and declaredAt those around each Decl.
	parDepth   int
	declaredAt map[*ir.Var]int
}

// facts are the contents of places, and the conditions that hold.
type facts struct {
	holds  map[ir.Place]*ir.Value
	truths map[*ir.Value]bool
}

func (k facts) clone() facts { return facts{maps.Clone(k.holds), maps.Clone(k.truths)} }

func (k facts) forget(e *analysis.Effects) {
	maps.DeleteFunc(k.holds, func(place ir.Place, v *ir.Value) bool {
		return e.Sets[place.Var] || place.Addr != nil && e.Clobbers(analysis.Cell{Addr: place.Addr, Type: v.Type})
	})
}

func (k facts) assume(cond *ir.Value) {
	for _, c := range cond.Conjuncts() {
		k.truths[c] = true
	}
}

func (f *forwarder) decide(cond *ir.Value, k facts) *ir.Value {
	open := f.Bool(true)
	for _, c := range cond.Conjuncts() {
		if k.truths[f.Not(c)] {
			return f.Bool(false)
		} else if !k.truths[c] {
			open = f.Binary(ir.OpAnd, open, c)
		}
	}
	return open
}

// shared reports whether other iterations may be writing v.
func (f *forwarder) shared(v *ir.Var) bool { return f.parDepth > f.declaredAt[v] }

// endsChain reports whether v should stay in its host variable. Each launch that uses a value computes all of
// it, so a scalar that is revised between every two loops would otherwise make the output quadratic.
func (f *forwarder) endsChain(v *ir.Value) bool {
	const maxDepth = 16
	return f.parDepth == 0 && v.Type.IsFloat() && v.Depth > maxDepth
}

func (f *forwarder) block(block ir.Block, k facts) ir.Block {
	var out ir.Block
	for _, s := range block {
		for _, operand := range s.Operands() {
			*operand = f.Substitute(*operand, f.replaced)
		}
		replacement := f.stmt(s, k)
		f.changed = f.changed || len(replacement) != 1 || replacement[0] != s
		if out = append(out, replacement...); ir.Terminates(out) {
			break
		}
	}
	return out
}

func (f *forwarder) stmt(s ir.Stmt, k facts) ir.Block {
	switch s := s.(type) {
	case *ir.Decl:
		f.declaredAt[s.Var], k.holds[ir.Place{Var: s.Var}] = f.parDepth, f.Zero(s.Var.Type)
	case *ir.Get:
		return f.read(s, ir.Place{Var: s.Var}, s.Result, k)
	case *ir.Load:
		if s.When != nil {
			if s.When = f.decide(s.When, k); s.When.IsTrue() {
				s.When = nil
			}
		}
		return f.read(s, ir.Place{Addr: s.Addr}, s.Result, k)
	case *ir.Set:
		if k.holds[ir.Place{Var: s.Var}] = s.Value; f.shared(s.Var) || f.endsChain(s.Value) {
			delete(k.holds, ir.Place{Var: s.Var})
		}
	case *ir.Store:
		if k.forget(analysis.EffectsOf(s)); f.reduced || f.parDepth == 0 {
			k.holds[ir.Place{Addr: s.Addr}] = s.Value
		}
	case *ir.Check:
		if s.Cond = f.decide(s.Cond, k); s.Cond.IsTrue() {
			return nil
		}
		k.assume(s.Cond)
	case *ir.If:
		return f.branch(s, k)
	case *ir.Loop:
		f.loop(s, k)
	default:
		f.compound(s, k)
	}
	return ir.Block{s}
}

func (f *forwarder) read(s ir.Stmt, place ir.Place, result *ir.Value, k facts) ir.Block {
	if known := k.holds[place]; known != nil {
		f.replaced[result] = known
		return nil
	}
	k.holds[place] = result
	return ir.Block{s}
}

func (f *forwarder) compound(s ir.Stmt, k facts) {
	effects := analysis.EffectsOf(s)
	if _, repeats := s.(*ir.Go); repeats {
		k.forget(effects)
	}
	for _, nested := range s.Blocks() {
		*nested = f.block(*nested, k.clone())
	}
	k.forget(effects)
}

func (f *forwarder) branch(s *ir.If, k facts) ir.Block {
	switch s.Cond = f.decide(s.Cond, k); {
	case s.Cond.IsTrue():
		return f.block(s.Then, k)
	case s.Cond.IsFalse():
		return f.block(s.Else, k)
	case !ir.Terminates(s.Then) && (ir.Terminates(s.Else) || len(s.Then) == 0):
		s.Cond, s.Then, s.Else = f.Not(s.Cond), s.Else, s.Then
	}
	side := func(block ir.Block, cond *ir.Value) ir.Block {
		inside := k.clone()
		inside.assume(cond)
		return f.block(block, inside)
	}
	s.Then = side(s.Then, s.Cond)
	if ir.Terminates(s.Then) {
		// What follows runs only if the branch was not taken.
		rest := s.Else
		s.Else = nil
		k.assume(f.Not(s.Cond))
		return append(f.asCheck(s), f.block(rest, k)...)
	}
	s.Else = side(s.Else, f.Not(s.Cond))
	k.forget(analysis.EffectsOf(s))
	if flat, ok := f.flatten(s); ok {
		return flat
	}
	return ir.Block{s}
}

func (f *forwarder) loop(s *ir.Loop, k facts) {
	k.forget(analysis.EffectsOf(s))
	inside := k.clone()
	if s.Hi != nil && !s.Inclusive {
		if s.Step == 1 && s.Lo.IsConst() && s.Lo.Int() >= 0 {
			inside.assume(f.Binary(ir.OpBelow, s.Index, s.Hi))
		}
		// An index that stays between narrow bounds survives the trip through its declared type.
		for _, t := range []*ir.Type{ir.Int8, ir.Int16, ir.Int32, ir.Uint8, ir.Uint16} {
			if f.fits(s.Lo, t) && f.fits(s.Hi, t) && max(s.Step, -s.Step) == 1 {
				f.replaced[f.Convert(ir.Int, f.Convert(t, s.Index))] = s.Index
			}
		}
	}
	if s.Parallel {
		f.parDepth++
		defer func() { f.parDepth-- }()
	}
	s.Body = f.block(s.Body, inside)
}

func (f *forwarder) fits(v *ir.Value, t *ir.Type) bool {
	return v.Op == ir.OpConvert && v.Args[0].Type == t || v.IsConst() && f.Const(t, v.Bits).Int() == v.Int()
}
