package compiler

import (
	"fmt"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/tune"
)

// Explain says, by source line, what became of each loop and why.
func (p *Package) Explain() string {
	e := explainer{Package: p}
	for _, fn := range p.program.Funcs {
		e.fn, e.launches = fn, 0
		e.line(0, "%s: func %s", p.report.Place(fn.Pos), fn.Name)
		if e.block(1, fn.Body); e.launches == 0 && !ir.Any(standsForLoops, fn.Body...) {
			e.line(1, "no par loop: it runs as plain Go")
		}
	}
	return e.out.String()
}

func standsForLoops(s *ir.Go) bool { return s.Compiled || s.Note != "" }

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
		for _, nested := range usualBlocks(s) {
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
			case n == 0 && s.Sources[0].Library != "":
			case s.Scaffold && regionIn(s) != nil:
				e.region(depth, regionIn(s))
				continue
			case s.Scaffold:
				e.block(depth, s.Body)
				continue
			case n == 0:
				e.line(depth, "%s: plain loop, on the host", at)
			case ir.Any(func(l *ir.Loop) bool { return !l.Scaffold && launchesIn(l.Body) > 0 }, s.Body...):
				e.line(depth, "%s: plain loop, on the host, around these launches", at)
			default:
				e.line(depth, "%s: plain loop, on the host, %s per iteration", at, count(n, "launch", "launches"))
			}
			if inner++; launchesIn(s.Body) > 0 && s.Sources[0].Library == "" {
				e.line(inner, "%s", e.timeTiling(s))
			}
			if s.StaysOnHost != "" {
				e.line(inner, "on an accelerator it is not one launch: %s", s.StaysOnHost)
			}
		case *ir.Go:
			if at := e.report.Place(s.Pos); s.Compiled {
				e.line(depth, "%s: calls %s, which is compiled on its own because it is deferred, defers, recurses or is very large", at, s.Callee)
			} else if s.Callee != "" {
				e.line(depth, "%s: calls %s as plain Go, on one core%s", at, s.Callee, strings.TrimSuffix(": "+s.Note, ": "))
			} else if s.Note != "" {
				e.line(depth, "%s: %s", at, s.Note)
			}
		}
		for _, nested := range usualBlocks(s) {
			e.block(inner, *nested)
		}
	}
}

func (e *explainer) launch(depth int, launch *ir.Launch) {
	e.launches++
	k := emit.KernelOf(e.program, e.fn, launch)
	summary := []string{"1 loop"}
	if n := len(k.Loop.Sources); n > 1 {
		summary[0] = fmt.Sprint(n, " loops fused")
	}
	if rank := len(launch.Axes()); rank > 1 {
		summary = append(summary, fmt.Sprintf("%d-d", rank))
	}
	tuned := tune.For(e.program.Builder, k)
	usual := tuned.Usual(e.program.Builder)
	details, vectorised := e.vectorisation(usual)
	summary = append(summary, vectorised, map[bool]string{true: "threaded", false: "not threaded"}[launch.Ordered == ""])
	first := k.Loop.Sources[0]
	if first.Library != "" && len(k.Loop.Sources) == 1 {
		summary[0] = "for " + first.Library
	}
	e.line(depth, "%s: launch %d: %s", e.report.Place(first.Outermost()), e.launches, strings.Join(summary, ", "))
	if !slices.ContainsFunc(k.Loop.Sources, func(s ir.Source) bool { return s.Library == "" }) {
		// There is nothing in it that the user could change.
		return
	}
	var loops []string
	for _, source := range k.Loop.Sources {
		loops = append(loops, e.report.Place(source.Pos)+": "+e.describe(source))
	}
	for len(loops) > 0 {
		same := 1
		for same < len(loops) && loops[same] == loops[0] {
			same++
		}
		e.line(depth+1, "%s%s", loops[0], map[bool]string{true: fmt.Sprintf(" (%d times)", same)}[same > 1])
		loops = loops[same:]
	}
	said, tiling := map[string]bool{"": true}, emit.TilingOf(e.program.Builder, k)
	for _, note := range slices.Concat(details, launch.Notes, e.tuning(tuned, tiling), []string{e.remainingChecks(usual.Loop.Body)}, e.onGPU(k), e.onMembers(k, tiling)) {
		if !said[note] {
			said[note] = true
			e.line(depth+1, "%s", note)
		}
	}
}

func (e *explainer) describe(source ir.Source) string {
	text := "loop"
	if source.Library != "" {
		text += " of " + source.Library
	} else if len(source.Calls) > 0 {
		text += " in " + source.Func
	}
	for i, call := range source.Calls {
		text += map[bool]string{true: ", called from ", false: ", from "}[i == 0] + e.report.Place(call)
	}
	return text
}

// usualBlocks leaves out the side of a guard that is taken only on the way to an error, or with little to do.
func usualBlocks(s ir.Stmt) []*ir.Block {
	if branch, ok := s.(*ir.If); ok && branch.Guard {
		return s.Blocks()[:1]
	}
	return s.Blocks()
}

func usualStatements(block ir.Block) iter.Seq[ir.Stmt] {
	var visit func(ir.Block, func(ir.Stmt) bool) bool
	visit = func(block ir.Block, yield func(ir.Stmt) bool) bool {
		return !slices.ContainsFunc(block, func(s ir.Stmt) bool {
			return !yield(s) || slices.ContainsFunc(usualBlocks(s), func(nested *ir.Block) bool { return !visit(*nested, yield) })
		})
	}
	return func(yield func(ir.Stmt) bool) { visit(block, yield) }
}

// aboutEach fills one of two sentences with a list of places, or returns "" if there are none.
func (e *explainer) aboutEach(positions []token.Pos, one, many string) string {
	slices.Sort(positions)
	var places []string
	lastFile := ""
	for _, pos := range positions {
		if !pos.IsValid() {
			continue
		}
		place := e.report.Place(pos)
		if cut := strings.LastIndex(place, ":"); place[:cut] != lastFile {
			lastFile, places = place[:cut], append(places, place)
		} else if line := place[cut+1:]; places[len(places)-1] != place && places[len(places)-1] != line {
			places = append(places, line)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return fmt.Sprintf(map[bool]string{true: one, false: many}[len(places) == 1], strings.Join(places, ", "))
}

// remainingChecks notes the checks on a kernel's usual path.
func (e *explainer) remainingChecks(block ir.Block) string {
	var places []token.Pos
	for s := range usualStatements(block) {
		if check, ok := s.(*ir.Check); ok {
			places = append(places, check.Pos)
		}
	}
	return e.aboutEach(places, "the check at %s stays in the loop: it depends on the data or on a condition",
		"the checks at %s stay in the loop: they depend on the data or on a condition")
}

// onGPU notes what is not simply a thread for each iteration.
func (e *explainer) onGPU(k *emit.Kernel) []string {
	if k.Launch.Processor {
		return []string{"a GPU runs these loops apart, and stores their temporaries"}
	}
	gpu := ccode.ForGPU(e.program.Builder, &emit.Sites{Fset: e.program.Fset}, k)
	if gpu == nil {
		return []string{"with a GPU it still runs on the host: " + k.Launch.HostOnly}
	}
	notes := gpu.Notes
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
