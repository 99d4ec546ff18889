// Package arrange rearranges a kernel's loops for the processor's machine code. Each file holds one step.
//
// The steps work on a copy in which the axes are ordinary loops over the task's box, and whose checks are
// back where the source has them. The iterations of par loops are independent, so any order of them is right.
package arrange

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// A Kernel is the arranged form of one, with what the runtime and the user need to know of it.
type Kernel struct {
	*emit.Kernel
	// Shortest lists the views whose least row lengths follow the scalars.
	Shortest []int
	// Together is how many indices of each axis a task should have. Order lists the axes, from 1, if they have been moved.
	Together, Order [maxAxes]int
	Notes           []Note
	// described, unless nil, is the kernel to tell the user about, because this one has two forms that are both usual.
	described *emit.Kernel
}

// A Note says what was done, with a %s for the place.
type Note struct {
	Format string
	Pos    token.Pos
}

const maxAxes = 5

// maxSize, in statements, keeps very long kernels from being copied several times over.
const maxSize = 700

type arranger struct {
	*ir.Builder
	Kernel
	original *emit.Kernel
	// axes gives the axis of each loop index that has one, and whole its range in the launch.
	axes  map[*ir.Value]int
	whole map[*ir.Value][2]*ir.Value
	// guard is what the rearranged loops need. It does not vary in the kernel.
	guard *ir.Value
	// plainSuffices is set while the guard can fail only on the way to an error, or with nothing to do.
	plainSuffices bool
}

// For arranges k. If there is nothing to do, the result holds k itself.
func For(b *ir.Builder, k *emit.Kernel) Kernel {
	if k.Launch.Ordered != "" || k.Launch.Portable != "" || k.Launch.Optional {
		return Kernel{Kernel: k}
	}
	arranged := rearrange(b, k)
	// Each task gets its own arrays from the system, so a few long tasks beat many short ones.
	if makesArrays(k) && !k.Launch.Irregular && canReorder(ir.Block{k.Loop}) {
		arranged.Together[0] = max(arranged.Together[0], 1)
	}
	return arranged
}

func makesArrays(k *emit.Kernel) bool {
	return ir.Any(func(s *ir.Alloc) bool { return s.Count != nil && !s.Count.IsConst() }, k.Loop)
}

func rearrange(b *ir.Builder, k *emit.Kernel) Kernel {
	t := arranger{
		Builder: b, Kernel: Kernel{Kernel: new(*k)}, original: k, guard: b.Bool(true), plainSuffices: true,
		axes: map[*ir.Value]int{}, whole: map[*ir.Value][2]*ir.Value{},
	}
	t.Scalars = slices.Clone(k.Scalars)
	top := t.overTask(k.Loop)
	if ir.Size(top) > maxSize {
		return Kernel{Kernel: k}
	}
	checked := t.copyOf(top)
	body := ir.Block{top}
	if !t.Off.Has(technique.Aggregation) {
		body = t.separateEvenRows(t.batchAppends(body))
	}
	if k.Loop.Strands || len(body) > 1 {
		// The other steps expect one loop, and would not keep to the order that stacks and batches need.
		return t.finish(pass.GuardLoops(b, body), top)
	}
	t.checkGrids(top)
	body = t.step(technique.Interchange, body, t.interchange)
	body = t.step(technique.Registers, body, t.tabulate)
	body = t.step(technique.Recomputation, body, t.keepRings)
	body = t.step(technique.Peeling, body, t.unflatten)
	body = t.step(technique.Peeling, body, t.peel)
	body = t.step(technique.Registers, body, t.holdElements)
	body = t.step(technique.Layout, body, t.stage)
	body = t.step(technique.Prefetch, body, t.markLeaders)
	body = t.step(technique.Registers, body, t.jam)
	// The last steps need loops without checks. Tidying would not respect their guards.
	if body = pass.GuardLoops(b, body); !t.Off.Has(technique.Interchange) {
		body = t.sweepRows(body)
	}
	if !t.Off.Has(technique.InFlight) {
		body = t.splitAtGathers(body)
	}
	if makesArrays(k) {
		prefetchInTeams(body)
	}
	if !t.guard.IsTrue() {
		otherwise := ir.Block{checked}
		if t.plainSuffices {
			checked.Serialise()
		} else {
			otherwise = pass.GuardLoops(b, otherwise)
		}
		body = ir.Block{&ir.If{Cond: t.guard, Then: body, Else: otherwise, Guard: true}}
	}
	return t.finish(body, top)
}

func (t *arranger) finish(body ir.Block, top *ir.Loop) Kernel {
	t.SetLoop(t.Builder, t.scaffold(t.Int(0), t.Int(1), 1, top, func(*ir.Value) ir.Block { return body }))
	if (top.Strands || !t.addressByRows(t.Loop.Body)) && len(t.Notes) == 0 {
		return Kernel{Kernel: t.original}
	}
	t.verify()
	return t.Kernel
}

// step runs one unless it is switched off, and tidies up if it did anything.
func (t *arranger) step(name technique.Set, body ir.Block, run func(ir.Block) ir.Block) ir.Block {
	if t.Off.Has(name) {
		return body
	}
	notes := len(t.Notes)
	if body = run(body); len(t.Notes) > notes {
		body = pass.Tidy(t.Builder, body)
	}
	return body
}

// overTask returns a copy of a kernel's loop without guards or axes.
func (t *arranger) overTask(kernel *ir.Loop) *ir.Loop {
	top := t.Clone(ir.Block{kernel}, t.relatedScalars())[0].(*ir.Loop).Unguarded()
	for axis, loop := range top.Axes() {
		t.Bounds = append(t.Bounds, [2]*ir.Value{t.Result(ir.Int), t.Result(ir.Int)})
		t.axes[loop.Index], t.whole[loop.Index] = axis, [2]*ir.Value{loop.Lo, loop.Hi}
		loop.Lo, loop.Hi, loop.Axis = t.Bounds[axis][0], t.Bounds[axis][1], 0
	}
	return top
}

// relatedScalars spells each int that is made of the kernel's other ints, as a plane's size is, in terms of those.
func (t *arranger) relatedScalars() ir.Substitution {
	params, related := ir.Substitution{}, ir.Substitution{}
	for _, arg := range t.Scalars {
		params[arg.Value] = arg.Param
	}
	var spell func(v *ir.Value) *ir.Value
	spell = func(v *ir.Value) *ir.Value {
		if v.IsConst() {
			return v
		} else if v.Type == ir.Int && (v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpMul) && v.Depth < 8 {
			if x, y := spell(v.Args[0]), spell(v.Args[1]); x != nil && y != nil {
				return t.Binary(v.Op, x, y)
			}
		}
		return params[v]
	}
	for _, arg := range t.Scalars {
		related[arg.Param] = spell(arg.Value)
	}
	return related
}

// Usual returns the kernel without its guards, edges and remainders, for telling the user about.
func (k Kernel) Usual(b *ir.Builder) *emit.Kernel {
	if k.described != nil || !k.Loop.Scaffold {
		return cmp.Or(k.described, k.Kernel)
	}
	usual := *k.Kernel
	usual.Loop = new(*k.Loop)
	usual.Loop.Body = ir.Rewrite(b.Clone(k.Loop.Body, ir.Substitution{}), func(s ir.Stmt) ir.Block {
		switch s := s.(type) {
		case *ir.If:
			if s.Guard {
				return s.Then
			}
		case *ir.Loop:
			if s.Rare {
				return nil
			} else if s.Scaffold {
				return b.Clone(s.Body, ir.Substitution{s.Index: s.Lo})
			}
		}
		return ir.Block{s}
	})
	if body := usual.Loop.Body; len(body) == 1 && lastLoop(body) != nil {
		usual.Loop = lastLoop(body)
	}
	return &usual
}

// verify panics if a step has left the kernel malformed.
func (t *arranger) verify() {
	body := ir.Block{&ir.Go{Defines: t.given()}}
	for _, r := range t.Results {
		body = append(body, &ir.Decl{Var: r.Var})
	}
	if err := ir.Verify(&ir.Func{Body: append(body, t.Loop)}); err != nil {
		panic(fmt.Errorf("after arranging: %w", err))
	}
}
