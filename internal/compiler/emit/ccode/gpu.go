package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// The gpu files write kernels for CUDA and OpenCL. Both get the same text: what differs between them
// is in macros, which the runtime's prelude and each driver's dialect define.

// A GPUKernel is a kernel in each form that the runtime may choose.
type GPUKernel struct {
	Forms []GPUForm
	// Locals are the bytes in each array that the kernel makes, or nil where the data decides.
	// Like Width, which estimates a team's work, they do not vary in the kernel.
	Locals   []*ir.Value
	Width    *ir.Value
	Fallible bool
	// Barriers counts those that dependences need in a team.
	Barriers int
	// Notes tell the user how loads are shared or cached.
	Notes []string
}

// A GPUForm is the runtime's Form, and Name its field in the runtime's GPUKernel.
type GPUForm struct {
	Name, Source   string
	Homes          []Home
	Exchange, Step int
	Block          []int
	Marches, Tiles int
}

// The forms.
const (
	Threads    = "Threads"
	Privatised = "Privatised"
	Teams      = "Teams"
	Spilled    = "Spilled"
	Blocked    = "Blocked"
	Gathered   = "Gathered"
)

var anyGPU = InstructionSet{Name: "gpu"}

// maxDirectWords is how many arguments fit in a launch's parameters on any device. More go through memory.
const maxDirectWords = 96

// headWords are the arguments that every kernel starts with. The prelude says what they are.
var headWords = []string{"status", "call", "results", "partials", "arena", "arena_step"}

// A gpuPrinter writes one form of one kernel.
type gpuPrinter struct {
	*printer
	*gpuPlan
	form GPUForm
	// team is nil where a thread takes a whole point.
	team *analysis.Team
	// blocking is set in the Blocked form. Its part of shared memory starts at tiles, and holds the flag that a check has failed.
	blocking    *blocking
	tiles, flag string
	// box holds the start and the end of each axis.
	box [][2]string
	// arguments counts the words that have been read, and far is set if they lie in memory.
	arguments int
	far       bool
	storage   map[*ir.Value]*storage
	locals    map[*ir.Alloc]*local
	// escape is the label that a failing thread goes to.
	escape string
	// position numbers the current iteration, from 1, for the reductions that depend on their order.
	position string
	// spreading is set inside a loop that a team's threads share.
	spreading bool
}

// A gpuPlan is what the forms of a kernel have in common.
type gpuPlan struct {
	nest *analysis.Nest
	axes []*ir.Loop
	// views are those that the launch keeps apart, by their parameters.
	views    []ir.View
	allocs   []*ir.Alloc
	families *analysis.Families
	// fenced is set if iterations may use atomics to hand one another plain data.
	fenced   bool
	readOnly map[*ir.Load]bool
	// end stands for the end of a group's parents, if a point is the first of several.
	end *ir.Value
}

// ForGPU writes k for GPUs, or returns nil if it must run on the host.
func ForGPU(b *ir.Builder, sites *emit.Sites, k *emit.Kernel) *GPUKernel {
	if k.Launch.HostOnly != "" {
		return nil
	}
	plan := planForGPU(b, k, k.Loop)
	gpu := &GPUKernel{Width: b.Int(1), Fallible: ir.Has[*ir.Check](k.Loop)}
	for _, alloc := range plan.allocs {
		bytes := sizeOf(b, alloc)
		if gpu.Fallible = gpu.Fallible || !bytes.IsConst() || alloc.OnHeap(); plan.nest.Varies(bytes) || alloc.OnHeap() {
			bytes = nil
		}
		gpu.Locals = append(gpu.Locals, bytes)
	}
	var blocks *blocking
	write := func(name string, team *analysis.Team) GPUForm {
		p := &gpuPrinter{printer: newPrinter(b, sites, k, anyGPU), gpuPlan: plan, team: team, form: GPUForm{Name: name, Step: 1}}
		if name == Blocked {
			p.blocking, p.form.Block, p.form.Marches = blocks, blocks.extents, blocks.marches
		}
		if name == Gathered {
			p.form.Step = pass.GatheredParents
		}
		p.function()
		p.form.Source = p.String()
		gpu.Forms = append(gpu.Forms, p.form)
		return p.form
	}
	if write(Threads, nil); len(k.Accumulators) > 0 {
		write(Privatised, nil)
	}
	if team := plan.nest.TeamOf(plan.point(), plan.views); team != nil {
		if gpu.Width, gpu.Barriers = team.Width, team.UsualBarriers(plan.point().Body); slices.Contains(write(Teams, team).Homes, Scratchpad) {
			write(Spilled, team)
		}
	} else if blocks = planBlocks(b, k, plan); blocks != nil {
		write(Blocked, nil)
		gpu.Notes = append(gpu.Notes, blocks.note)
	}
	if !k.Off.Has(technique.ReadOnly) && ir.Any(plan.gathers, plan.axes[0]) {
		gpu.Notes = append(gpu.Notes, "on a GPU its indirect reads go through the read-only cache")
	}
	end := b.Result(ir.Int)
	if gathered := pass.Gather(b, k.Loop, end); gathered != nil {
		// Only this form has arrays of its own.
		plan = planForGPU(b, k, gathered)
		plan.end = end
		for _, alloc := range plan.allocs {
			gpu.Locals = append(gpu.Locals, sizeOf(b, alloc))
		}
		write(Gathered, plan.nest.TeamOf(plan.point(), plan.views))
		gpu.Notes = append(gpu.Notes, fmt.Sprintf("on a GPU with many parents, a warp or a team takes up to %d of them and shares all their children", pass.GatheredParents))
	}
	return gpu
}

func planForGPU(b *ir.Builder, k *emit.Kernel, kernel *ir.Loop) *gpuPlan {
	loop := b.Clone(ir.Block{kernel}, ir.Substitution{})[0].(*ir.Loop)
	lowerContests(b, loop)
	plan := &gpuPlan{nest: analysis.NestOf(b, loop), axes: loop.Axes(), allocs: slices.Collect(ir.Find[*ir.Alloc](loop)), families: analysis.FamiliesOf(b, loop)}
	plan.readOnly = map[*ir.Load]bool{}
	for _, view := range k.Launch.Views {
		if at := slices.IndexFunc(k.Pointers, func(arg emit.Argument) bool { return arg.Value == view.Base }); at >= 0 {
			if isAlone(view, k.Launch.Views) {
				view.Class = 0
			}
			view.Base = k.Pointers[at].Param
			plan.views = append(plan.views, view)
		}
	}
	isPlain := func(s ir.Stmt) bool { return !ir.Has[*ir.Atomic](s) }
	plan.fenced = !isPlain(loop) && slices.ContainsFunc(plan.nest.Accesses, func(a *analysis.Access) bool {
		return !a.Write && plan.nest.Races(a, plan.views, func(l *ir.Loop) bool { return l.Parallel }, isPlain)
	})
	return plan
}

// isAlone reports whether a view and all others of its class are arrays that the host has made apart, which the kernel cannot see.
func isAlone(view ir.View, views []ir.View) bool {
	others := slices.DeleteFunc(slices.Clone(views), func(v ir.View) bool {
		return v.Class != view.Class || v.Base.Op == ir.OpFresh && v.Base != view.Base
	})
	return view.Base.Op == ir.OpFresh && len(others) == 1
}

func (plan *gpuPlan) point() *ir.Loop { return plan.axes[len(plan.axes)-1] }

// lowerContests turns the updates of memory that depend on their order into plain code, in loops that keep that order.
func lowerContests(b *ir.Builder, kernel *ir.Loop) {
	for loop := range ir.Find[*ir.Loop](kernel) {
		loop.Parallel = loop.Parallel && (loop.Axis > 0 || !ir.Any(func(s *ir.Best) bool { return s.Key.Addr != nil }, loop) &&
			!ir.Any(func(s *ir.Update) bool { return s.Addr != nil && s.Op == ir.OpAssign }, loop))
	}
	kernel.Body = ir.Rewrite(kernel.Body, func(s ir.Stmt) ir.Block {
		if update, ok := s.(*ir.Update); ok && update.Addr != nil && update.Op == ir.OpAssign {
			return ir.Block{&ir.Store{Addr: update.Addr, Value: update.Value}}
		}
		best, ok := s.(*ir.Best)
		if !ok || best.Key.Addr == nil {
			return ir.Block{s}
		}
		key := &ir.Load{Result: b.Result(best.Value.Type), Addr: best.Key.Addr}
		return ir.Block{key, &ir.If{Cond: b.Beats(best.Order, best.Value, key.Result), Then: append(ir.Block{&ir.Store{Addr: key.Addr, Value: best.Value}}, best.Body...)}}
	})
}
