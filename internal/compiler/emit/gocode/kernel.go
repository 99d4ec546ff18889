package gocode

import (
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/arrange"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// describe returns the name of the variable that describes k. Kernels that come out the same share one.
func (f *File) describe(k *emit.Kernel, gpu *ccode.GPUKernel, tiling emit.Tiling) string {
	l := k.Launch
	fields := fmt.Sprintf("Rank: %d, Scalars: %d, Deferred: %d, Results: %d,\nIrregular: %t, Ordered: %t, Fused: %t, Untraced: %t,\nViews: []%s{\n%s},\n",
		len(l.Axes()), k.Slots, k.Deferred, k.Words, l.Irregular, l.Ordered != "", len(k.Loop.Sources) > 1, l.Untraced,
		f.rt("ViewShape"), f.viewShapes(k))
	if fields += f.tilingFields(tiling); l.Optional {
		fields += "Optional: true,\n"
	} else if l.Direct {
		fields += "Direct: true,\n"
	} else if l.Processor {
		fields += "Windows: true,\n"
	}
	if k.HasAtomics() {
		fields += "Atomics: true,\n"
	}
	if k.Loop.Strands {
		fields += fmt.Sprintf("Strands: true, Resumes: %t,\n", l.Resumes)
	}
	portable := ""
	if k.SuitsProcessor() {
		portable = f.kernelFunction(k)
	}
	if gpu != nil {
		fields += "GPU: " + f.gpuKernel(gpu) + ",\n"
	}
	if k.Words > 0 {
		fields += fmt.Sprintf("Rounds: %t, KeepsOrder: %t,\nStart: %s,\nCombine: %s,\n", k.Rounds(), k.KeepsOrder(), f.startFunction(k), f.combineFunction(k))
	}
	arranged := arrange.For(f.Builder, k)
	fields += arrangementFields(arranged)
	// The Go text does not show all that the machine code depends on.
	key := fmt.Sprint(fields, portable, k.Contract, k.Off, k.Launch.Portable == "")
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		key += fmt.Sprint(loop.Parallel)
	}
	if known := f.kernels[key+k.Name()]; known != "" {
		return known
	}
	// Profilers show the names of these functions, so those of different user's functions stay apart.
	number := len(f.kernels) + 1
	if portable != "" {
		name := fmt.Sprintf("_sinterGo%d_%s", number, k.Name())
		fields, f.decls = fields+"Go: "+name+",\n", append(f.decls, "func "+name+strings.TrimPrefix(portable, "func"))
	}
	if l.Portable == "" && !l.Optional {
		if f.natives[key] == 0 {
			f.Native = append(f.Native, arranged.Kernel)
			f.natives[key] = len(f.Native)
		}
		name := fmt.Sprintf("_sinterSIMD%d_%s", number, k.Name())
		fields, f.decls = fields+"Native: "+name+",\n", append(f.decls, f.nativeCaller(name, f.natives[key], k))
	}
	name := fmt.Sprint("_sinterKernel", number)
	f.kernels[key+k.Name()], f.decls = name, append(f.decls, fmt.Sprintf("var %s = %s{\n%s}", name, f.rt("Kernel"), fields))
	return name
}

// nativeCaller is the frame under which pprof, which cannot see into C, counts the time of a kernel's machine code.
func (f *File) nativeCaller(name string, number int, k *emit.Kernel) string {
	p := f.newPrinter(nil)
	p.Braces(fmt.Sprintf("func %s(_module *%s, _set int, _task uintptr)", name, f.rt("Module")), func() {
		p.attributed(k.Launch.Loop().Sources[0].Pos, func() { p.Line("_module.Native(%d, _set, _task)", number) })
	})
	return p.String()
}

// KernelSource returns the Go form of a kernel of p, to be read.
func KernelSource(p *ir.Program, k *emit.Kernel) string {
	return "func kernel_" + k.Name() + strings.TrimPrefix(newFile(p).kernelFunction(k), "func") + "\n"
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

func (f *File) startFunction(k *emit.Kernel) string {
	p := f.newPrinter(nil)
	p.Braces("func(_into []uint64)", func() {
		for _, r := range k.Results {
			p.Line("_into[%d] = %s", r.Word, p.toBits(r.Type, call(p.rt("Dynamic"), p.value(r.Start(p.Builder)))))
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
