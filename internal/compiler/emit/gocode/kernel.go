package gocode

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/tune"
)

// describe returns the name of the variable that describes k. Kernels that come out the same share one.
func (f *File) describe(k *emit.Kernel, gpu *ccode.GPUKernel) string {
	l := k.Launch
	fields := fmt.Sprintf("Rank: %d, Scalars: %d, Deferred: %d, Results: %d,\nIrregular: %t, Ordered: %t, Fused: %t, Untraced: %t,\nViews: []%s{\n%s},\n",
		len(l.Axes()), k.Slots, k.Deferred, k.Words, l.Irregular, l.Ordered != "", len(k.Loop.Sources) > 1, l.Untraced,
		f.rt("ViewShape"), f.viewShapes(k))
	tiling := emit.TilingOf(f.Builder, k)
	if fields += f.tilingFields(tiling); l.Optional {
		fields += "Optional: true,\n"
	} else if l.Direct {
		fields += "Direct: true,\n"
	}
	if k.Loop.Strands {
		fields += fmt.Sprintf("Strands: true, Resumes: %t,\n", l.Resumes)
	}
	if !l.Direct && (!l.Optional || tiling.Skewed) {
		fields += "Go: " + f.kernelFunction(k) + ",\n"
	}
	if gpu != nil {
		fields += "GPU: " + f.gpuKernel(gpu) + ",\n"
	}
	if k.Words > 0 {
		fields += "Combine: " + f.combineFunction(k) + ",\n"
	}
	tuned := tune.For(f.Builder, k)
	fields += tuningFields(tuned)
	// The Go text does not show all that the machine code depends on.
	key := fmt.Sprint(fields, k.Contract, k.Launch.Portable == "")
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		key += fmt.Sprint(loop.Parallel)
	}
	if f.kernels[key] == "" {
		if l.Portable == "" && !l.Optional {
			f.Native = append(f.Native, tuned.Kernel)
			fields += fmt.Sprintf("Native: %d,\n", len(f.Native))
		}
		f.kernels[key] = fmt.Sprintf("_sinterKernel%d", len(f.kernels)+1)
		f.decls = append(f.decls, fmt.Sprintf("var %s = %s{\n%s}", f.kernels[key], f.rt("Kernel"), fields))
	}
	return f.kernels[key]
}

func (f *File) gpuKernel(gpu *ccode.GPUKernel) string {
	text := fmt.Sprintf("&%s{\nFallible: %t,\n", f.rt("GPUKernel"), gpu.Fallible)
	for _, form := range gpu.Forms {
		homes := ""
		for _, home := range form.Homes {
			homes += fmt.Sprint(int(home), ", ")
		}
		blocks := ""
		if form.Block != nil {
			blocks = fmt.Sprintf("Block: %#v, Marches: %d, Tiles: %d, ", form.Block, form.Marches, form.Tiles)
		}
		text += fmt.Sprintf("%s: %s{Exchange: %d, Step: %d, %sHomes: []%s{%s}, Source: `\n%s`},\n",
			form.Name, f.rt("Form"), form.Exchange, form.Step, blocks, f.rt("Home"), homes, form.Source)
		f.GPUSources = append(f.GPUSources, "\n"+form.Source)
	}
	return text + "}"
}

func (f *File) accumulator(a emit.Accumulator) string {
	p := f.newPrinter(nil)
	element := func(base string) string {
		return fmt.Sprintf("*(*%s)(%s(%s, _i))", f.typeName(a.Type), f.unsafe("Add"), base)
	}
	each := fmt.Sprintf("for _i := uintptr(0); _i < _bytes; _i += %s", f.sizeOf(a.Type))
	identity := p.value(f.Identity(a.Op, a.Type))
	// An element that this thread left alone may belong to another goroutine.
	return fmt.Sprintf(`&%[1]s{
Settles: %[11]t,
Fill: func(_at %[2]s, _bytes uintptr) { %[3]s { %[4]s = %[5]s } },
Merge: func(_into, _from %[2]s, _bytes uintptr) { %[3]s { if _v := %[6]s; %[7]s != %[8]s { %[9]s = %[10]s } } },
}`, f.rt("Accumulator"), f.unsafe("Pointer"), each, element("_at"), identity, element("_from"),
		f.toBits(a.Type, "_v"), f.toBits(a.Type, call(f.rt("Dynamic"), identity)), element("_into"), f.binary(a.Op, a.Type, element("_into"), "_v"),
		a.Op != ir.OpAdd && a.Op != ir.OpMul && a.Op != ir.OpXor)
}

func (f *File) viewShapes(k *emit.Kernel) string {
	text := ""
	for i, v := range k.Views {
		hops := ""
		for _, hop := range v.Hops {
			hops += f.hop(hop) + ", "
		}
		if hops != "" {
			hops = fmt.Sprintf(", Hops: []%s{%s}", f.rt("Hop"), hops)
		}
		text += fmt.Sprintf("{ElemSize: %s, Written: %t, Class: %d%s", f.sizeOf(v.Elem), v.Written, v.Class, hops)
		if v.Idle {
			text += ", Idle: true"
		}
		for _, a := range k.Accumulators {
			if a.Slot == i {
				text += ", Accumulator: " + f.accumulator(a)
			}
		}
		text += "},\n"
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
	p.kernel = k
	p.Braces("func(_task *"+f.rt("Task")+")", func() {
		for _, arg := range k.Scalars {
			p.Bind(arg.Param, emit.Scalar, p.define(p.fromBits(arg.Param.Type, fmt.Sprintf("_task.Scalar(%d)", arg.Slot))))
		}
		for _, arg := range k.Derived {
			p.Bind(arg.Param, emit.Scalar, p.value(arg.Value))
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
		p.keepBuffers(k.Loop)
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
