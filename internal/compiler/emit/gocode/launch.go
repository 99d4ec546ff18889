package gocode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func (p *printer) launch(s *ir.Launch) {
	if (s.Optional || s.Direct) && s.HostOnly != "" {
		p.block(s.Fallback)
		return
	}
	k := emit.KernelOf(p.Program, p.fn, s)
	ran, guard := p.NewName(), p.value(s.Guard)
	if s.Optional {
		guard += " && _call.IsBehind()"
	} else if s.Processor {
		guard += " && !_call.OnGPU()"
	}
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
				for _, r := range k.Results {
					p.Line("%s, %s = %s, %s.Pending[%d]", p.vars[r.Var], p.pending[r.Var], p.fromBits(r.Type, fmt.Sprintf("%s.Scalars[%d]", data, r.Word)), data, r.Word)
				}
				p.block(s.Body[i+1:])
			})
			return
		}
	})
	p.Braces("if !"+ran, func() {
		if p.serial = s.Serial; s.Serial {
			p.Line("_call.TakeBack()")
		}
		outer := p.standingIn
		p.standingIn = outer || !s.Optional && !s.Direct && !s.Processor
		p.block(s.Fallback)
		if p.serial, p.standingIn = false, outer; s.Serial && !ir.Terminates(s.Fallback) {
			p.Line("_call.RanSerially()")
		}
	})
}

// prepare fills in the launch, and returns its name.
func (p *printer) prepare(k *emit.Kernel) string {
	data, gpu, tiling := p.NewName(), ccode.ForGPU(p.Builder, p.Sites, k), emit.TilingOf(p.Builder, k)
	p.Line("%s := _call.Prepare(&%s, %s)", data, p.describe(k, gpu, tiling), p.addPlace(k, tiling))
	for axis, loop := range k.Launch.Axes() {
		p.Line("%[1]s.Box.Lo[%[2]d], %[1]s.Box.Hi[%[2]d] = %[3]s, %[4]s", data, axis, p.value(loop.Lo), p.value(loop.Hi))
	}
	p.Line("%[1]s.Cost, %[1]s.Flops, %[1]s.Accessed = %[2]s, %[3]s, %[4]s", data, p.value(k.Launch.Cost), p.count(k.Launch.Counts.Flops), p.count(k.Launch.Counts.Bytes))
	deferred := func(slot int, bits, pending string) {
		p.Line("%[1]s.Scalars[%[2]d], %[1]s.Pending[%[2]d] = %[3]s, %[4]s", data, slot, bits, pending)
	}
	for _, r := range k.Results {
		if deferred(r.Word, p.toBits(r.Type, p.vars[r.Var]), p.pending[r.Var]); r.HitWord > 0 {
			deferred(r.HitWord, "0", "nil")
		}
	}
	for _, arg := range k.Scalars {
		if t := arg.Value.Type; arg.Slot < k.Deferred {
			deferred(arg.Slot, p.toBits(t, p.Lookup(arg.Value, staleForm)), p.Lookup(arg.Value, pendingForm))
		} else {
			p.Line("%s.Scalars[%d] = %s", data, arg.Slot, p.toBits(t, p.value(arg.Value)))
		}
	}
	for i, v := range k.Views {
		p.Line("%s.Views[%d] = %s{Base: %s, Lo: %s, Hi: %s}", data, i, p.rt("View"), p.value(v.Base), p.value(v.Lo), p.value(v.Hi))
	}
	if slices.ContainsFunc(k.Views, func(v ir.View) bool { return len(v.Hops) > 0 }) {
		var lens []string
		for _, v := range k.Views {
			lens = append(lens, p.size(v.Len))
		}
		p.refill(data+".Lens", lens)
	}
	if gpu != nil {
		p.Braces("if _call.NeedsSizes()", func() { p.sizes(data+".Sizes", k, gpu) })
	}
	return data
}

func (p *printer) sizes(name string, k *emit.Kernel, gpu *ccode.GPUKernel) {
	var extents, locals []string
	for _, v := range k.Views {
		extents = append(extents, fmt.Sprintf("%s{Len: %s, Overwritten: %s}", p.rt("Extent"), p.size(v.Len), p.size(v.Overwritten)))
	}
	for _, bytes := range gpu.Locals {
		if bytes == nil {
			locals = append(locals, p.rt("Unknown"))
		} else {
			locals = append(locals, p.size(k.OnHost(p.Builder, bytes)))
		}
	}
	p.refill(name+".Views", extents)
	p.refill(name+".Locals", locals)
	p.Line("%s.Width = %s", name, p.size(k.OnHost(p.Builder, gpu.Width)))
}

// refill gives a slice new elements, in the memory that it has.
func (p *printer) refill(slice string, elements []string) {
	value := slice + "[:0]"
	if len(elements) > 0 {
		value = call(p.rt("Append"), append([]string{value}, elements...)...)
	}
	p.Line("%s = %s", slice, value)
}

// size spells the size of something, so that it also compiles where an int has 32 bits.
func (p *printer) size(v *ir.Value) string {
	if v.IsConst() && v.Int() != int64(int32(v.Int())) {
		return call("int", call(p.rt("Dynamic")+"[int64]", fmt.Sprint(v.Int())))
	}
	return p.value(v)
}
