package pass

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// forward carries what is known down through the function: it replaces reads by the value last
// written or read, and drops checks and branches whose outcome is known.
//
//	x = a; v = x; check below(i, n); check below(i, n); use v    =>    x = a; check below(i, n); use a
func forward(u *unit) {
	f := forwarder{
		unit: u, known: newFacts(), costly: map[*ir.Value]bool{},
		replaced: ir.Substitution{}, declaredAt: map[*ir.Var]int{}, setAt: map[*ir.Var]int{},
	}
	u.fn.Body = f.block(u.fn.Body)
}

type forwarder struct {
	*unit
	known    *facts
	replaced ir.Substitution
	costly   map[*ir.Value]bool
	// parDepth counts the parallel loops around the statement, and declaredAt those around each Decl.
	parDepth   int
	declaredAt map[*ir.Var]int
	// branchDepth counts the branches around the statement, and setAt those around each variable's latest Set.
	branchDepth int
	setAt       map[*ir.Var]int
}

func (f *forwarder) decide(cond *ir.Value) *ir.Value {
	open := f.Bool(true)
	for _, c := range cond.Conjuncts() {
		if f.known.truths[f.Not(c)] {
			return f.Bool(false)
		} else if !f.known.truths[c] {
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

// staysOutside reports whether a branch should read v, and not compute the value that it holds. What a branch
// computes is lost at its end, so a long chain with a branch after each step would be computed over and over.
func (f *forwarder) staysOutside(v *ir.Var, held *ir.Value) bool {
	const maxDepth = 48
	return v != nil && v.Type != ir.Pointer && held.Depth > maxDepth && f.setAt[v] < f.branchDepth
}

func (f *forwarder) block(block ir.Block) ir.Block {
	var out ir.Block
	for _, s := range block {
		for _, operand := range s.Operands() {
			*operand = f.Substitute(*operand, f.replaced)
		}
		replacement := f.stmt(s)
		f.changed = f.changed || len(replacement) != 1 || replacement[0] != s
		if out = append(out, replacement...); ir.Terminates(out) {
			break
		}
	}
	return out
}

func (f *forwarder) stmt(s ir.Stmt) ir.Block {
	switch s := s.(type) {
	case *ir.Decl:
		f.declaredAt[s.Var] = f.parDepth
		f.known.hold(ir.Place{Var: s.Var}, f.Zero(s.Var.Type))
	case *ir.Get:
		return f.read(s, ir.Place{Var: s.Var}, s.Result)
	case *ir.Load:
		if s.When != nil {
			if s.When = f.decide(s.When); s.When.IsTrue() {
				s.When = nil
			}
		}
		if !s.Stays {
			return f.read(s, ir.Place{Addr: s.Addr}, s.Result)
		}
	case *ir.Set:
		f.set(s)
	case *ir.Store:
		if f.known.forget(analysis.EffectsOf(s)); f.reduced || f.parDepth == 0 {
			f.known.hold(ir.Place{Addr: s.Addr}, s.Value)
		}
	case *ir.Check:
		if s.Cond = f.decide(s.Cond); s.Cond.IsTrue() {
			return nil
		}
		f.known.assume(s.Cond)
	case *ir.If:
		return f.branch(s)
	case *ir.Loop:
		f.loop(s)
	default:
		f.compound(s)
	}
	return ir.Block{s}
}

func (f *forwarder) set(s *ir.Set) {
	value := s.Value
	if f.shared(s.Var) || f.endsChain(value) {
		value = nil
	}
	f.known.hold(ir.Place{Var: s.Var}, value)
	f.setAt[s.Var] = f.branchDepth
}

func (f *forwarder) read(s ir.Stmt, place ir.Place, result *ir.Value) ir.Block {
	if known := f.known.at(place, result.Type); known != nil && !f.staysOutside(place.Var, known) {
		f.replaced[result] = known
		return nil
	}
	f.known.hold(place, result)
	return ir.Block{s}
}

func (f *forwarder) compound(s ir.Stmt) {
	effects := analysis.EffectsOf(s)
	switch s.(type) {
	case *ir.Go, *ir.Routine:
		// Their blocks may run many times.
		f.known.forget(effects)
	}
	for _, nested := range s.Blocks() {
		f.known.scoped(func() { *nested = f.block(*nested) })
	}
	f.known.forget(effects)
}

func (f *forwarder) branch(s *ir.If) ir.Block {
	switch s.Cond = f.decide(s.Cond); {
	case s.Cond.IsTrue():
		return f.block(s.Then)
	case s.Cond.IsFalse():
		return f.block(s.Else)
	case !ir.Terminates(s.Then) && (ir.Terminates(s.Else) || len(s.Then) == 0):
		s.Cond, s.Then, s.Else = f.Not(s.Cond), s.Else, s.Then
	}
	side := func(block ir.Block, cond *ir.Value) ir.Block {
		f.known.scoped(func() {
			f.known.assume(cond)
			f.branchDepth++
			block = f.block(block)
			f.branchDepth--
		})
		return block
	}
	s.Then = side(s.Then, s.Cond)
	if ir.Terminates(s.Then) {
		// What follows runs only if the branch was not taken.
		rest := s.Else
		s.Else = nil
		f.known.assume(f.Not(s.Cond))
		return append(f.asCheck(s), f.block(rest)...)
	}
	s.Else = side(s.Else, f.Not(s.Cond))
	f.known.forget(analysis.EffectsOf(s))
	if flat, ok := f.flatten(s); ok {
		// An enclosing branch can then be flattened in this round too.
		for set := range ir.Find[*ir.Set](flat...) {
			f.set(set)
		}
		return flat
	}
	return ir.Block{s}
}

func (f *forwarder) loop(s *ir.Loop) {
	f.known.forget(analysis.EffectsOf(s))
	f.known.scoped(func() { f.iteration(s) })
}

func (f *forwarder) iteration(s *ir.Loop) {
	if s.Hi != nil && !s.Inclusive {
		if s.Step == 1 && s.Lo.IsConst() && s.Lo.Int() >= 0 {
			f.known.assume(f.Binary(ir.OpBelow, s.Index, s.Hi))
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
	s.Body = f.block(s.Body)
}

func (f *forwarder) fits(v *ir.Value, t *ir.Type) bool {
	return v.Op == ir.OpConvert && v.Args[0].Type == t || v.IsConst() && f.Const(t, v.Bits).Int() == v.Int()
}
