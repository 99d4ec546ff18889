package gocode

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// kernel returns the name of the variable that describes k. Kernels that come out the same share one.
func (f *File) kernel(k *emit.Kernel) string {
	fields := fmt.Sprintf("Rank: %d, Scalars: %d, Results: %d, Irregular: %t, Ordered: %t,\nViews: []%s{\n%s},\nGo: %s,\n",
		len(k.Launch.Axes()), len(k.Scalars), k.Words, k.Launch.Irregular, k.Launch.Ordered != "",
		f.rt("ViewShape"), f.viewShapes(k.Views), f.kernelFunction(k))
	if k.Words > 0 {
		fields += "Combine: " + f.combineFunction(k) + ",\n"
	}
	// The Go text does not show all that the machine code depends on.
	key := fmt.Sprint(fields, k.Contract, k.Launch.Portable == "")
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		key += fmt.Sprint(loop.Parallel)
	}
	if f.kernels[key] == "" {
		if k.Launch.Portable == "" {
			f.Native = append(f.Native, k)
			fields += fmt.Sprintf("Native: %d,\n", len(f.Native))
		}
		f.kernels[key] = fmt.Sprintf("_sinterKernel%d", len(f.kernels)+1)
		f.decls = append(f.decls, fmt.Sprintf("var %s = %s{\n%s}", f.kernels[key], f.rt("Kernel"), fields))
	}
	return f.kernels[key]
}

func (f *File) viewShapes(views []ir.View) string {
	text := ""
	for _, v := range views {
		hops := ""
		for _, hop := range v.Hops {
			hops += f.hop(hop) + ", "
		}
		if hops != "" {
			hops = fmt.Sprintf(", Hops: []%s{%s}", f.rt("Hop"), hops)
		}
		text += fmt.Sprintf("{ElemSize: %s, Written: %t, Class: %d%s},\n", f.sizeOf(v.Elem), v.Written, v.Class, hops)
	}
	return text
}

func (f *File) hop(hop ir.Hop) string {
	offset, repeats := "0", ""
	for _, member := range hop.Path {
		if member.Of.Kind == ir.KindArray {
			repeats += fmt.Sprintf("{Count: %d, Stride: %s}, ", member.Of.Len, f.sizeOf(member.Of.Elem))
		} else {
			offset += " + " + f.offsetOf(member.Of, member.Field)
		}
	}
	count := map[int64]string{ir.ToLen: f.rt("ToLen"), ir.ToCap: f.rt("ToCap")}[hop.Count]
	if count == "" {
		count = fmt.Sprint(hop.Count)
	}
	return fmt.Sprintf("{Offset: %s, Repeats: []%s{%s}, Count: %s, ElemSize: %s}", offset, f.rt("Repeat"), repeats, count, f.sizeOf(hop.Elem))
}

func (f *File) kernelFunction(k *emit.Kernel) string {
	p := f.newPrinter(nil)
	p.inKernel = true
	p.Braces("func(_task *"+f.rt("Task")+")", func() {
		for _, arg := range k.Scalars {
			p.Bind(arg.Param, emit.Scalar, p.define(p.fromBits(arg.Param.Type, fmt.Sprintf("_task.Scalar(%d)", arg.Slot))))
		}
		for _, arg := range k.Pointers {
			p.Bind(arg.Param, emit.Scalar, p.define(fmt.Sprintf("_task.Pointer(%d)", arg.Slot)))
		}
		for _, r := range k.Results {
			p.declare(r.Var, r.Start(p.Builder))
			if r.HitWord > 0 {
				p.hits[r.Var] = p.NewName()
				p.Line("var %s uint64", p.hits[r.Var])
			}
		}
		p.loop(k.Loop)
		for _, r := range k.Results {
			p.Line("_task.SetResult(%d, %s)", r.Word, p.toBits(r.Type, p.vars[r.Var]))
			if r.HitWord > 0 {
				p.Line("_task.SetResult(%d, %s)", r.HitWord, p.hits[r.Var])
			}
		}
	})
	return strings.TrimSpace(p.String())
}

func (f *File) combineFunction(k *emit.Kernel) string {
	p := f.newPrinter(nil)
	p.Braces("func(_into, _from []uint64)", func() {
		for _, r := range k.Results {
			p.vars[r.Var] = p.define(p.fromBits(r.Type, fmt.Sprintf("_into[%d]", r.Word)))
			if r.HitWord > 0 {
				p.hits[r.Var] = fmt.Sprintf("_into[%d]", r.HitWord)
			}
		}
		p.applyResults(k, "_from")
		for _, r := range k.Results {
			p.Line("_into[%d] = %s", r.Word, p.toBits(r.Type, p.vars[r.Var]))
		}
	})
	return strings.TrimSpace(p.String())
}
