package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file writes a form's function: its arguments, and the statements of one thread.

// function reads its arguments in the order in which the runtime packs them.
func (p *gpuPrinter) function() {
	k := p.kernel
	words := len(headWords) + 2*len(p.axes) + k.Slots + k.Deferred + len(k.Views) + 2*len(p.allocs)
	if p.form.Name == Privatised {
		words += 3 * len(k.Accumulators)
	}
	if p.blocking != nil {
		words++
	}
	if p.far = words > maxDirectWords; p.far {
		words = 1
	}
	head := "KERNEL"
	if p.blocking != nil && ir.Size(p.blocking.fast...) > crowdedSize {
		head = "PAIRED_KERNEL"
	}
	p.Braces(fmt.Sprintf("%s(%d)", head, words), func() {
		p.Line("PROLOGUE();")
		for _, name := range headWords {
			p.Line("const u64 %s = %s;", name, p.argument())
		}
		var box [][2]string
		for range p.axes {
			box = append(box, [2]string{p.define("i64", p.argument()), p.define("i64", p.argument())})
		}
		p.box = box
		slots := p.scalars()
		p.pointers()
		p.chooseHomes()
		copies := p.privatise()
		for _, r := range k.Results {
			p.start(r.Reduction)
		}
		p.escapable(func() {
			if p.blocking != nil {
				p.blocks(box)
			} else {
				p.grid(box)
			}
		})
		p.mergePrivate(copies)
		if k.Words > 0 {
			p.finishReductions(slots)
		}
	})
}

func (p *gpuPrinter) argument() string {
	p.arguments++
	return fmt.Sprintf("%s(%d)", map[bool]string{false: "ARGUMENT", true: "FAR_ARGUMENT"}[p.far], p.arguments-1)
}

// scalars binds the scalar parameters, and returns the text of every slot.
func (p *gpuPrinter) scalars() []string {
	slots := make([]string, p.kernel.Slots)
	for i := range slots {
		if slots[i] = p.argument(); i < p.kernel.Deferred {
			slots[i] = call("DEFERRED", slots[i], p.argument())
		}
	}
	for _, arg := range p.kernel.Scalars {
		p.Bind(arg.Param, emit.Scalar, p.define(scalarType(arg.Param.Type), fromBits(arg.Param.Type, slots[arg.Slot])))
	}
	p.derive()
	return slots
}

func (p *gpuPrinter) pointers() {
	bases := make([]string, len(p.kernel.Views))
	for i := range bases {
		bases[i] = p.argument()
	}
	for _, arg := range p.kernel.Pointers {
		p.Bind(arg.Param, emit.Scalar, p.define("ptr", bases[arg.Slot]))
		p.address(arg.Param)
	}
}

// escapable writes code that a failing thread leaves.
func (p *gpuPrinter) escapable(write func()) {
	outer := p.escape
	p.escape = p.NewName()
	p.Braces("", write)
	p.Line("%s:;", p.escape)
	p.escape = outer
}

func (p *gpuPrinter) block(block ir.Block) {
	for _, s := range block {
		p.stmt(s, p.block)
	}
}

// stmt writes s for one thread, with nested writing the blocks inside it.
func (p *gpuPrinter) stmt(s ir.Stmt, nested func(ir.Block)) {
	switch s := s.(type) {
	case *ir.Load:
		p.Bind(s.Result, emit.Scalar, p.define(scalarType(s.Result.Type), p.load(s)))
	case *ir.Store:
		p.Line("%s = %s;", p.cell(s.Addr, s.Value.Type), p.value(s.Value))
	case *ir.Alloc:
		p.alloc(s, "0", "1")
	case *ir.Check:
		values := make([]string, len(s.Values))
		p.Braces("if (RARELY(!"+p.value(s.Cond)+"))", func() {
			for i, v := range s.Values {
				values[i] = toBits(v.Type, p.value(v))
			}
			p.fail(fmt.Sprint(p.sites.Number(s)), values...)
		})
	case *ir.Update:
		p.update(s)
	case *ir.Atomic:
		p.Bind(s.Result, emit.Scalar, p.atomic(s))
	case *ir.Best:
		p.Braces(fmt.Sprintf("if (%s %s %s)", p.value(s.Value), emit.Beats(s.Order), p.vars[s.Key.Var]), func() {
			p.update(&ir.Update{Op: ir.OpAssign, Place: s.Key, Value: s.Value})
			nested(s.Body)
		})
	case *ir.Loop:
		p.serialLoop(s, nested, p.tick)
	default:
		p.printer.stmt(s, nested)
	}
}

// fail records a fault, unless there has been one, and leaves.
func (p *gpuPrinter) fail(site string, values ...string) {
	p.Braces("if (CLAIM_FAULT("+site+"))", func() {
		for i, value := range values {
			p.Line("FAULT_VALUE(%d) = %s;", i, value)
		}
	})
	p.Line("goto %s;", p.escape)
}
