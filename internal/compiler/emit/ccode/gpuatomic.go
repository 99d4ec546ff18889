package ccode

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (p *gpuPrinter) update(s *ir.Update) {
	switch {
	case s.Var != nil:
		if p.Line("%s = %s;", p.vars[s.Var], p.combined(s.Op, p.vars[s.Var], s.Value)); p.hits[s.Var] != "" {
			p.Line("%s = %s;", p.hits[s.Var], p.position)
		}
	case (s.Atomic || p.spreading) && p.spaceOf(s.Addr) != "PRIVATE":
		// An update that is still one after binding may be shared by iterations of an inner loop.
		p.accumulate(s.Op, p.spaceOf(s.Addr), p.address(s.Addr), s.Value)
	default:
		target := p.cell(s.Addr, s.Value.Type)
		p.Line("%s = %s;", target, p.combined(s.Op, target, s.Value))
	}
}

// nativeAtomic spells an operation that every device has, or returns "".
func nativeAtomic(op ir.Op, t *ir.Type, space, address, value string) string {
	name, word := strings.ToUpper(op.String()), unsigned(t)
	switch {
	case !t.IsInteger() || t.Size < 4 || op == ir.OpMul || t.Size == 8 && op != ir.OpAdd && op != ir.OpAssign:
		return ""
	case op == ir.OpMin || op == ir.OpMax:
		word = t
	}
	return call(fmt.Sprintf("ATOMIC_%s%d", name, 8*t.Size), cast(space+" "+scalarType(word)+" *", address), cast(scalarType(word), value))
}

func (p *gpuPrinter) accumulate(op ir.Op, space, address string, v *ir.Value) {
	t, value := v.Type, p.value(v)
	if native := nativeAtomic(op, t, space, address, value); native != "" {
		p.Line("%s;", native)
	} else if t.IsFloat() && op == ir.OpAdd {
		p.Braces("if (!"+call("ADDED_ATOMICALLY", cast(space+" "+scalarType(t)+" *", address), value)+")", func() { p.swapUntilDone(op, space, address, v) })
	} else {
		p.swapUntilDone(op, space, address, v)
	}
}

// swapUntilDone makes any update by compare-and-swap, and returns the word as it was before.
// A narrow scalar is swapped as part of its word.
func (p *gpuPrinter) swapUntilDone(op ir.Op, space, address string, v *ir.Value) string {
	t, bits, shift := v.Type, 8*max(v.Type.Size, 4), "0"
	word := fmt.Sprint("u", bits)
	if t.Size < 4 {
		offset := p.define("u32", "(u32)(u64)"+address+" & 3")
		address, shift = "("+address+" - "+offset+")", p.define("u32", "8 * "+offset)
	}
	target := cast(space+" "+word+" *", address)
	old := p.variable(word, call(fmt.Sprint("ATOMIC_LOAD", bits), target))
	p.Braces("for (;;)", func() {
		own := scalarType(unsigned(t))
		before := p.define(own, cast(own, "("+old+" >> "+shift+")"))
		after := p.define(own, cast(own, toBits(t, p.combined(op, fromBits(t, before), v))))
		p.Line("if (%s == %s) break;", after, before)
		next := fmt.Sprintf("%s ^ (%s)(%s ^ %s) << %s", old, word, before, after, shift)
		seen := p.define(word, call(fmt.Sprint("ATOMIC_CAS", bits), target, old, next))
		p.Line("if (%[1]s == %[2]s) break;", seen, old)
		p.Line("%s = %s;", old, seen)
	})
	return old
}

// atomic returns the name of the result.
func (p *gpuPrinter) atomic(s *ir.Atomic) string {
	t, space, value := s.Value.Type, p.spaceOf(s.Addr), p.value(s.Value)
	if space == "PRIVATE" {
		target, cond := p.cell(s.Addr, t), "1"
		old := p.variable(scalarType(t), target)
		if s.Expected != nil {
			cond = old + " == " + p.value(s.Expected)
		}
		p.Line("if (%s) %s = %s;", cond, target, p.combined(s.Op, old, s.Value))
		return old
	}
	if p.fenced {
		p.Line("FENCE();")
		defer p.Line("FENCE();")
	}
	word := scalarType(unsigned(t))
	target, text := p.pointerTo(s.Addr, unsigned(t)), nativeAtomic(s.Op, t, space, p.address(s.Addr), value)
	switch {
	case s.OnlyLoads():
		text = call(fmt.Sprint("ATOMIC_LOAD", 8*t.Size), target)
	case s.Expected != nil:
		text = call(fmt.Sprint("ATOMIC_CAS", 8*t.Size), target, cast(word, p.value(s.Expected)), cast(word, value))
	case text == "":
		text = p.swapUntilDone(s.Op, space, p.address(s.Addr), s.Value)
	}
	return p.variable(scalarType(t), cast(scalarType(t), text))
}

// A privateCopy is a group's copy of the bytes from lo up to hi of an accumulator.
type privateCopy struct {
	emit.Accumulator
	global, lo, hi string
}

// privatise points the accumulators at copies in shared memory, if this is the form that has them.
func (p *gpuPrinter) privatise() []privateCopy {
	if p.form.Name != Privatised {
		return nil
	}
	var copies []privateCopy
	for _, a := range p.kernel.Accumulators {
		c := privateCopy{a, p.define("GLOBAL char *", call("RESOLVE", p.value(a.Param))), p.define("u64", p.argument()), p.define("u64", p.argument())}
		p.Bind(a.Param, typed, p.define("LOCAL char *", call("SHARED", p.argument())+" - "+c.lo))
		p.eachElement(c, func(cell, _ string) { p.Line("%s = %s;", cell, p.value(p.Identity(a.Op, a.Type))) })
		copies = append(copies, c)
	}
	p.Line("BARRIER();")
	return copies
}

func (p *gpuPrinter) eachElement(c privateCopy, write func(cell, offset string)) {
	at := p.NewName()
	p.Braces(fmt.Sprintf("for (u64 %[1]s = %[2]s + THREAD * %[4]d; %[1]s < %[3]s; %[1]s += THREADS * %[4]d)", at, c.lo, c.hi, c.Type.Size), func() {
		write(fmt.Sprintf("*(LOCAL %s *)(%s + %s)", storedType(c.Type), p.address(c.Param), at), at)
	})
}

func (p *gpuPrinter) mergePrivate(copies []privateCopy) {
	if len(copies) > 0 {
		p.Line("BARRIER();")
	}
	for _, c := range copies {
		p.eachElement(c, func(cell, offset string) {
			part := p.Result(c.Type)
			held := p.Bind(part, emit.Scalar, p.define(scalarType(c.Type), cell))
			p.Braces(fmt.Sprintf("if (%s != %s)", toBits(c.Type, held), toBits(c.Type, p.value(p.Identity(c.Op, c.Type)))), func() {
				p.accumulate(c.Op, "GLOBAL", p.define("GLOBAL char *", c.global+" + "+offset), part)
			})
		})
	}
}
