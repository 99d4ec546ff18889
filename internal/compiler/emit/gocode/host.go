package gocode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// smallArray is the size in bytes up to which a fixed temporary is cheaper to make than to borrow.
const smallArray = 1024

func (f *File) hostFunction(fn *ir.Func) string {
	p := f.newPrinter(fn)
	inKernel := map[ir.Stmt]bool{}
	for launch := range ir.Find[*ir.Launch](fn.Body...) {
		for s := range ir.Walk(launch.Loop()) {
			inKernel[s] = true
		}
	}
	p.Braces(fn.Header, func() {
		for alloc := range ir.Find[*ir.Alloc](fn.Body...) {
			small := alloc.Count == nil || alloc.Count.IsConst() && alloc.Count.Int()*alloc.Elem.Size <= smallArray
			if alloc.Confined && !small && !alloc.Elem.HasPointers && !inKernel[alloc] {
				p.scratch[alloc] = p.NewName()
				p.Line("var %[1]s %[2]s\ndefer _call.Return(&%[1]s)", p.scratch[alloc], p.rt("Scratch"))
			}
		}
		p.rearranged()
		p.block(fn.Body)
		if !endsForGood(fn.Body) {
			p.Line("return")
		}
	})
	return p.String()
}

// endsForGood reports whether go vet would call a statement after block unreachable.
func endsForGood(block ir.Block) bool {
	if len(block) == 0 {
		return false
	}
	loop, ok := block[len(block)-1].(*ir.Loop)
	return ok && loop.Hi == nil
}

// rearranges reports whether s writes a pointer, or a slice's length or capacity, to memory.
func rearranges(s ir.Stmt) bool {
	place, value := ir.Writes(s)
	return place.Addr != nil && (value.Type == ir.Pointer || place.Addr.Op == ir.OpField && place.Addr.Mem == ir.SliceHeader)
}

// rearranged tells the runtime to follow the rows of nested arrays afresh.
func (p *printer) rearranged() {
	if !p.inKernel {
		p.Line("_call.Rearranged()")
	}
}

func (p *printer) verbatim(s *ir.Go) {
	// Every hole is computed first: the text may put one where no statement can go.
	for _, operand := range s.Operands() {
		p.value(*operand)
	}
	text := ""
	flush := func() {
		p.attributed(s.Pos, func() { p.Line("%s", text) })
		text = ""
	}
	for _, part := range s.Parts {
		text += part.Text
		if part.Value != nil {
			hole := p.value(part.Value)
			if part.Value.IsConst() {
				// As a constant it could make the Go compiler reject what would only panic.
				hole = call(p.rt("Dynamic"), hole)
			}
			text += hole
		}
		if part.Body != nil {
			flush()
			p.Scoped(func() {
				p.rearranged()
				p.block(*part.Body)
			})
		}
	}
	flush()
	if s.Callee != "panic" {
		p.rearranged()
	}
}

func (p *printer) launch(s *ir.Launch) {
	k := emit.KernelOf(p.Builder, p.fn, s)
	ran, guard := p.NewName(), p.value(s.Guard)
	p.Line("%s := %s", ran, guard)
	p.Braces("if "+ran, func() {
		for i, stmt := range s.Body {
			if stmt != ir.Stmt(s.Loop()) {
				p.stmt(stmt)
				continue
			}
			data := p.prepare(k)
			p.Braces(fmt.Sprintf("if %[1]s = _call.Run(); %[1]s", ran), func() {
				if ir.Any(rearranges, k.Loop) {
					p.rearranged()
				}
				p.applyResults(k, data+".Results")
				p.block(s.Body[i+1:])
			})
			return
		}
	})
	p.Braces("if !"+ran, func() {
		p.block(s.Fallback)
		if s.Serial && !ir.Terminates(s.Fallback) {
			p.Line("_call.RanSerially()")
		}
	})
}

// prepare fills in the launch, and returns its name.
func (p *printer) prepare(k *emit.Kernel) string {
	data := p.NewName()
	p.Line("%s := _call.Prepare(&%s)", data, p.kernel(k))
	for axis, loop := range k.Launch.Axes() {
		p.Line("%[1]s.Box.Lo[%[2]d], %[1]s.Box.Hi[%[2]d] = %[3]s, %[4]s", data, axis, p.value(loop.Lo), p.value(loop.Hi))
	}
	p.Line("%s.Cost = %s", data, p.value(k.Launch.Cost))
	for _, arg := range k.Scalars {
		p.Line("%s.Scalars[%d] = %s", data, arg.Slot, p.toBits(arg.Value.Type, p.value(arg.Value)))
	}
	for i, v := range k.Views {
		p.Line("%s.Views[%d] = %s{Base: %s, Lo: %s, Hi: %s}", data, i, p.rt("View"), p.value(v.Base), p.value(v.Lo), p.value(v.Hi))
	}
	return data
}

// applyResults folds the reductions in words into their variables.
func (p *printer) applyResults(k *emit.Kernel, words string) {
	valueOf := map[ir.Place]string{}
	for _, r := range k.Results {
		valueOf[r.Place] = p.fromBits(r.Type, fmt.Sprintf("%s[%d]", words, r.Word))
	}
	for _, r := range k.Results {
		target := p.vars[r.Var]
		if r.Op != ir.OpAssign {
			p.Line("%s = %s", target, p.binary(r.Op, r.Type, target, valueOf[r.Place]))
		}
		if r.HitWord == 0 {
			continue
		}
		cond := fmt.Sprintf("if %s[%d] != 0", words, r.HitWord)
		if r.Order != nil {
			cond += fmt.Sprintf(" && %s %s %s", valueOf[r.Place], emit.Beats(*r.Order), target)
		}
		p.Braces(cond, func() {
			for _, place := range append([]ir.Place{r.Place}, r.With...) {
				p.Line("%s = %s", p.vars[place.Var], valueOf[place])
			}
			if hit := p.hits[r.Var]; hit != "" {
				p.Line("%s = 1", hit)
			}
		})
	}
}
