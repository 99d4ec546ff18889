// Package ccode emits the cpu device's kernels as C, vectorised once for each instruction set.
//
// The C compiler is not asked to find any parallelism. Iterations are mapped to lanes here, with
// masks for control flow, and written with the vector types that GCC and Clang share.
package ccode

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

//go:embed prelude.h
var prelude string

// An InstructionSet is a target for vector code.
type InstructionSet struct {
	Name string
	// Bytes is the width of its vector registers.
	Bytes int64
	// Registers is how many of them it has, at least.
	Registers int
}

// InstructionSets are in the order in which the runtime numbers them. All but the first are x86-64's.
var InstructionSets = []InstructionSet{baseline, avx2, avx512}

var (
	baseline = InstructionSet{"baseline", 16, 16}
	avx2     = InstructionSet{"avx2", 32, 16}
	avx512   = InstructionSet{"avx512", 64, 32}
)

// Source returns a C file that defines void symbol(int kernel, int instructionSet, uintptr_t task).
// Defining SINTER_ONLY as the number of an instruction set leaves out the others, which tests use to build faster.
func Source(b *ir.Builder, sites *emit.Sites, kernels []*emit.Kernel, symbol string) string {
	bySet := make([]strings.Builder, len(InstructionSets))
	var sections, rows strings.Builder
	for i, k := range kernels {
		rows.WriteString("\t{")
		for at, set := range InstructionSets {
			bySet[at].WriteString("\n" + Definition(b, sites, k, set, functionName(i+1, k, set)))
			fmt.Fprintf(&rows, "ON_%s(%s), ", set.Name, functionName(i+1, k, set))
		}
		rows.WriteString("},\n")
	}
	for at, set := range InstructionSets {
		wanted := fmt.Sprintf("(!defined(SINTER_ONLY) || SINTER_ONLY == %d)", at)
		if set != baseline {
			wanted += " && defined(__x86_64__)"
		}
		fmt.Fprintf(&sections, "\n#if %s\n#define ON_%s(kernel) kernel\n%s#else\n#define ON_%[2]s(kernel) 0\n#endif\n", wanted, set.Name, &bySet[at])
	}
	return fmt.Sprintf(`%s%s
static void (*const kernels[][%d])(task *) = {
%s};

void %s(int kernel, int instruction_set, uintptr_t t) {
	run_chunks(kernels[kernel - 1][instruction_set], (task *)t);
}
`, prelude, &sections, len(InstructionSets), &rows, symbol)
}

// Definition returns the C function for k in one instruction set.
func Definition(b *ir.Builder, sites *emit.Sites, k *emit.Kernel, set InstructionSet, name string) string {
	p := newPrinter(b, sites, k, set)
	text := p.function(name)
	if set != baseline || !p.wantsFusing {
		return text
	}
	p = newPrinter(b, sites, k, set)
	p.forNEON = true
	return "#ifdef __aarch64__\n" + p.function(name) + "#else\n" + text + "#endif\n"
}

// Lanes reports how k's loops are vectorised for an instruction set.
func Lanes(b *ir.Builder, sites *emit.Sites, k *emit.Kernel, set InstructionSet) map[*ir.Loop]*LaneReport {
	p := newPrinter(b, sites, k, set)
	p.function("")
	return p.reports
}

// WhyScalar says why a loop of k that holds no parallel loop is not vectorised, or returns "".
func WhyScalar(b *ir.Builder, k *emit.Kernel, loop *ir.Loop) string {
	if k.Launch.Ordered != "" {
		return "it runs in order"
	}
	if loop.Ragged && analysis.GathersLittle(loop) {
		return "it is short, and mostly waits for elements that lie anywhere"
	}
	if !loop.Strands && ir.Has[*ir.Alloc](loop) && interleaves(b, loop) {
		return analysis.NeedsTurns(loop)
	}
	return analysis.Unvectorisable(loop)
}

func functionName(number int, k *emit.Kernel, set InstructionSet) string {
	// Older C compilers take only ASCII.
	name := strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: '_'}[r < utf8.RuneSelf] }, k.Name())
	return fmt.Sprintf("kernel%d_%s_%s", number, name, set.Name)
}

func (p *printer) function(name string) string {
	k := p.kernel
	p.Braces(fmt.Sprintf("TARGET_%s KERNEL %s(task *t)", p.set.Name, name), func() {
		var releases []string
		for alloc := range ir.Find[*ir.Alloc](k.Loop) {
			if _, onStack := stackSize(alloc); !onStack {
				p.buffers[alloc] = p.NewName()
				p.Line("buffer %s[%d] = {0};", p.buffers[alloc], len(alloc.Avoids)+1)
				for i := range len(alloc.Avoids) + 1 {
					release := map[bool]string{true: "free(%s[%d].base);", false: "release_added(%s + %d);"}[alloc.With == nil]
					releases = append(releases, fmt.Sprintf(release, p.buffers[alloc], i))
				}
			}
		}
		for s := range ir.Walk(k.Loop) {
			if leads(s) {
				p.paces[s] = p.Define(func(name string) string { return "pace " + name + " = {0};" })
			}
		}
		p.Line("const u32 *const stop = t->stop;")
		p.Line("const u64 cached = t->traffic == IN_CACHE, streams = t->traffic == WRITE_AROUND, exclusive = t->exclusive;")
		for _, arg := range k.Scalars {
			t := arg.Param.Type
			p.Bind(arg.Param, emit.Scalar, p.define(scalarType(t), fromBits(t, fmt.Sprintf("t->scalars[%d]", arg.Slot))))
		}
		p.derive()
		for axis, ends := range k.Bounds {
			p.Bind(ends[0], emit.Scalar, p.define("i64", fmt.Sprintf("t->lo[%d]", axis)))
			p.Bind(ends[1], emit.Scalar, p.define("i64", fmt.Sprintf("t->hi[%d]", axis)))
		}
		for _, arg := range k.Pointers {
			p.Bind(arg.Param, emit.Scalar, p.define("ptr", fmt.Sprintf("t->views[%d].base", arg.Slot)))
		}
		for _, r := range k.Results {
			p.vars[r.Var] = p.variable(scalarType(r.Type), p.value(r.Start(p.Builder)))
			if r.HitWord > 0 {
				p.hits[r.Var] = p.variable("u64", "0")
			}
		}
		p.loop(k.Loop)
		for _, r := range k.Results {
			p.Line("t->partial[%d] = %s;", r.Word, toBits(r.Type, p.vars[r.Var]))
			if r.HitWord > 0 {
				p.Line("t->partial[%d] = %s;", r.HitWord, p.hits[r.Var])
			}
		}
		p.Line("done: __attribute__((unused));")
		p.Line("(void)stop, (void)cached, (void)streams, (void)exclusive;")
		for _, release := range releases {
			p.Line("%s", release)
		}
	})
	if p.interleaved {
		return "IN_WRITTEN_ORDER " + p.String()
	}
	return "AS_WRITTEN " + p.String()
}
