package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Explain says, by source line, what became of each loop and why.
func (p *Package) Explain() string {
	e := explainer{Package: p}
	for _, fn := range p.program.Funcs {
		e.fn, e.launches = fn, 0
		e.line(0, "%s: func %s", p.report.Place(fn.Pos), fn.Name)
		if e.block(1, fn.Body); e.launches == 0 && !ir.Any(isCompiledCall, fn.Body...) {
			e.line(1, "no par loop: it runs as plain Go")
		}
	}
	return e.out.String()
}

func isCompiledCall(s *ir.Go) bool { return s.Compiled }

type explainer struct {
	*Package
	out      strings.Builder
	fn       *ir.Func
	launches int
}

func (e *explainer) line(depth int, format string, args ...any) {
	// A library function that is inlined gives all its loops the line of its call.
	if text := fmt.Sprintf(strings.Repeat("  ", depth)+format+"\n", args...); !strings.HasSuffix(e.out.String(), "\n"+text) {
		e.out.WriteString(text)
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// launchesIn counts the launches in block, leaving out their fallbacks.
func launchesIn(block ir.Block) int {
	n := 0
	for _, s := range block {
		if launch, ok := s.(*ir.Launch); ok && !launch.Optional {
			n++
			continue
		} else if ok {
			n += launchesIn(launch.Fallback)
			continue
		}
		for _, nested := range s.Blocks() {
			n += launchesIn(*nested)
		}
	}
	return n
}

func (e *explainer) block(depth int, block ir.Block) {
	for _, s := range block {
		inner := depth
		switch s := s.(type) {
		case *ir.Launch:
			if !s.Optional {
				e.launch(depth, s)
				continue
			}
			if e.block(depth, s.Fallback); s.HostOnly == "" {
				e.line(depth, "%s: runs as one launch instead when its arrays are on a GPU", e.report.Place(s.Loop().Pos()))
			}
			continue
		case *ir.Loop:
			at := e.report.Place(s.Pos())
			switch n := launchesIn(s.Body); {
			case n == 0:
				e.line(depth, "%s: plain loop, on the host", at)
			case ir.Any(func(l *ir.Loop) bool { return launchesIn(l.Body) > 0 }, s.Body...):
				e.line(depth, "%s: plain loop, on the host, around these launches", at)
			default:
				e.line(depth, "%s: plain loop, on the host, %s per iteration", at, count(n, "launch", "launches"))
			}
			inner++
		case *ir.Go:
			if at := e.report.Place(s.Pos); s.Compiled {
				e.line(depth, "%s: calls %s, which is compiled on its own because it recurses, defers or is very large", at, s.Callee)
			} else if s.Callee != "" {
				e.line(depth, "%s: calls %s as plain Go, on one core%s", at, s.Callee, strings.TrimSuffix(": "+s.Note, ": "))
			} else if s.Note != "" {
				e.line(depth, "%s: %s", at, s.Note)
			}
		}
		for _, nested := range s.Blocks() {
			e.block(inner, *nested)
		}
	}
}

func (e *explainer) launch(depth int, launch *ir.Launch) {
	e.launches++
	k := emit.KernelOf(e.program.Builder, e.fn, launch)
	summary := []string{"1 loop"}
	if n := len(k.Loop.Sources); n > 1 {
		summary[0] = fmt.Sprint(n, " loops fused")
	}
	if rank := len(launch.Axes()); rank > 1 {
		summary = append(summary, fmt.Sprintf("%d-d", rank))
	}
	details, vectorised := e.vectorisation(k)
	summary = append(summary, vectorised, map[bool]string{true: "threaded", false: "not threaded"}[launch.Ordered == ""])
	first := k.Loop.Sources[0]
	e.line(depth, "%s: launch %d: %s", e.report.Place(cmp.Or(first.Call, first.Pos)), e.launches, strings.Join(summary, ", "))
	for _, source := range k.Loop.Sources {
		if source.Call.IsValid() {
			e.line(depth+1, "%s: loop in %s, called from %s", e.report.Place(source.Pos), source.Func, e.report.Place(source.Call))
		} else {
			e.line(depth+1, "%s: loop", e.report.Place(source.Pos))
		}
	}
	said := map[string]bool{}
	for _, note := range slices.Concat(details, launch.Notes, e.remainingChecks(k.Loop.Body), e.onGPU(k)) {
		if !said[note] {
			said[note] = true
			e.line(depth+1, "%s", note)
		}
	}
}

func (e *explainer) vectorisation(k *emit.Kernel) (details []string, summary string) {
	if k.Launch.Portable != "" {
		return []string{"runs as generated Go: " + k.Launch.Portable}, "not vectorised"
	}
	vector, scalar := 0, 0
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		if !loop.Parallel || ir.HasParallel(loop.Body...) {
			continue
		}
		at := e.report.Place(loop.Pos())
		if why := ccode.WhyScalar(k, loop); why != "" {
			scalar++
			details = append(details, "the loop at "+at+" is not vectorised: "+why)
			continue
		}
		vector++
		if loop != k.Loop {
			details = append(details, fmt.Sprintf("lanes run along the inner loop at %s%s", at,
				map[bool]string{true: fmt.Sprintf(" (%d loops fused)", len(loop.Sources))}[len(loop.Sources) > 1]))
		}
		details = append(details, libraryCalls(loop)...)
	}
	if vector == 0 {
		return details, "not vectorised"
	}
	var widths []string
	for at, lanes := range slices.Backward(ccode.Lanes(e.program.Builder, &emit.Sites{Fset: e.program.Fset}, k)) {
		widths = append(widths, fmt.Sprint(lanes, " ", ccode.InstructionSets[at].Name))
	}
	return details, map[bool]string{true: "partly "}[scalar > 0] + "vectorised (lanes: " + strings.Join(widths, ", ") + ")"
}

func libraryCalls(loop *ir.Loop) []string {
	var notes []string
	scope, seen := ir.ScopeOf(loop), map[*ir.Value]bool{}
	for s := range ir.Walk(loop) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.IsLibraryCall() && scope.Varies(v) {
					notes = append(notes, "math."+v.Name+" is computed one lane at a time")
				}
				return true
			})
		}
	}
	return notes
}

// remainingChecks notes the checks on a kernel's usual path.
func (e *explainer) remainingChecks(block ir.Block) []string {
	var notes []string
	for _, s := range block {
		blocks := s.Blocks()
		switch s := s.(type) {
		case *ir.Check:
			notes = append(notes, "the check at "+e.report.Place(s.Pos)+" stays in the loop: it depends on the data or on a condition")
		case *ir.If:
			if s.Guard {
				blocks = blocks[:1]
			}
		}
		for _, nested := range blocks {
			notes = append(notes, e.remainingChecks(*nested)...)
		}
	}
	return notes
}

// onGPU notes what is not simply a thread for each iteration.
func (e *explainer) onGPU(k *emit.Kernel) []string {
	gpu := ccode.ForGPU(e.program.Builder, &emit.Sites{Fset: e.program.Fset}, k)
	if gpu == nil {
		return []string{"with a GPU it still runs on the host: " + k.Launch.HostOnly}
	}
	var notes []string
	for _, form := range gpu.Forms {
		switch form.Name {
		case ccode.Privatised:
			notes = append(notes, "threads accumulate into private copies where the array is small for the work")
		case ccode.Teams:
			scratch := len(slices.DeleteFunc(slices.Clone(form.Homes), func(h ccode.Home) bool { return h != ccode.Scratchpad }))
			notes = append(notes, fmt.Sprintf("on a GPU a team shares the inner loops, with %s in scratchpad and %s",
				count(scratch, "array", "arrays"), count(gpu.Barriers, "barrier", "barriers")))
		}
	}
	if slices.Contains(gpu.Locals, nil) {
		notes = append(notes, "on a GPU the host waits for it and saves what it writes, because the data decides the size of an array that it makes")
	}
	return notes
}
