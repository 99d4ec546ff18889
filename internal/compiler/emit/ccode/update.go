package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file writes accumulations and atomics on the processor.

// combined returns op applied to what the text old holds, and v.
func (p *printer) combined(op ir.Op, old string, v *ir.Value) string {
	if op == ir.OpAssign {
		return p.value(v)
	}
	before := p.Result(v.Type)
	p.Bind(before, emit.Scalar, p.define(scalarType(v.Type), old))
	return p.value(p.Binary(op, before, v))
}

func (p *printer) update(s *ir.Update) {
	target := p.place(s.Place, s.Value.Type)
	plainly := func() { p.Line("%s = %s;", target, p.combined(s.Op, target, s.Value)) }
	if s.Atomic && !p.isExclusive {
		p.value(s.Value)
		p.Braces(fmt.Sprintf("if ((exclusive & %#[1]xu) == %#[1]xu)", p.kernel.ExclusiveBits(s)), plainly)
		p.Else(func() { p.updateAtomically(s) })
	} else {
		plainly()
	}
	if hit := p.hits[s.Var]; hit != "" {
		p.Line("%s = 1;", hit)
	}
}

func (p *printer) updateAtomically(s *ir.Update) {
	t := s.Value.Type
	if t.IsInteger() && slices.Contains([]ir.Op{ir.OpAdd, ir.OpAnd, ir.OpOr, ir.OpXor}, s.Op) {
		p.Line("__atomic_fetch_%s(&%s, %s, __ATOMIC_RELAXED);", s.Op, memory(t, p.value(s.Addr)), p.value(s.Value))
		return
	}
	word := unsigned(t)
	target := memory(word, p.value(s.Addr))
	old := p.variable(scalarType(word), call("__atomic_load_n", "&"+target, "__ATOMIC_RELAXED"))
	p.Braces("for (;;)", func() {
		next := p.define(scalarType(word), toBits(t, p.combined(s.Op, fromBits(t, old), s.Value)))
		p.Line("if (%[1]s == %[2]s || __atomic_compare_exchange_n(&%[3]s, &%[2]s, %[1]s, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) break;", next, old, target)
	})
}

func (p *printer) atomic(s *ir.Atomic) {
	const order = "__ATOMIC_SEQ_CST"
	target, value := "&"+memory(s.Value.Type, p.value(s.Addr)), p.value(s.Value)
	text := call("__atomic_fetch_"+s.Op.String(), target, value, order)
	switch {
	case s.OnlyLoads():
		text = call("__atomic_load_n", target, order)
	case s.Expected != nil:
		text = call("__sync_val_compare_and_swap", target, p.value(s.Expected), value)
	case s.Op == ir.OpAssign:
		text = call("__atomic_exchange_n", target, value, order)
	}
	p.Bind(s.Result, emit.Scalar, p.variable(scalarType(s.Result.Type), text))
}
