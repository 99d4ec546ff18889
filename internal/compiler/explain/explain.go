// Package explain says, by source line, what became of each loop of a compiled program, and why.
package explain

import (
	"fmt"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/arrange"
	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
)

// Options are what an explanation holds besides the program's own notes.
type Options struct {
	// Form asks for each kernel's code.
	Form Form
	// Tuned holds the choices in use, and Lapsed names the functions whose choices are not.
	Tuned  tuning.Choices
	Lapsed []string
}

// Program returns a note for each host function.
func Program(p *ir.Program, report *diag.Report, options Options) []*Note {
	e, top := explainer{program: p, report: report, Options: options}, new(Note)
	for _, fn := range p.Funcs {
		e.fn, e.launches = fn, 0
		note := e.add(top, Function, fn.Pos, "func %s", fn.Name)
		name, _, _ := strings.Cut(fn.Name, "[")
		if entry, tuned := e.Tuned[name]; tuned {
			e.detail(note, "tuned on %s: %s", entry.Device, entry.Choice)
		} else if slices.Contains(e.Lapsed, name) {
			e.detail(note, "its tuning is not used, because it was edited since")
		}
		if e.block(note, fn.Body); e.launches == 0 && !ir.Any(standsForLoops, fn.Body...) {
			e.detail(note, "no par loop: it runs as plain Go")
		}
	}
	return top.Notes
}

func standsForLoops(s *ir.Go) bool { return s.Compiled || s.Note != "" }

type explainer struct {
	Options
	program  *ir.Program
	report   *diag.Report
	fn       *ir.Func
	launches int
}

// add puts a note below parent, and returns it.
func (e *explainer) add(parent *Note, kind Kind, pos token.Pos, format string, args ...any) *Note {
	n := &Note{Kind: kind, Text: fmt.Sprintf(format, args...)}
	if at := e.report.Fset.Position(pos); at.IsValid() {
		place := e.report.Place(pos)
		n.File, n.Path, n.Line = place[:strings.LastIndex(place, ":")], at.Filename, at.Line
	}
	// A library function that is inlined gives all its loops the line of its call.
	if len(parent.Notes) > 0 {
		if last := parent.Notes[len(parent.Notes)-1]; last.Notes == nil && last.Text == n.Text && last.Path == n.Path && last.Line == n.Line {
			return last
		}
	}
	parent.Notes = append(parent.Notes, n)
	return n
}

func (e *explainer) detail(parent *Note, format string, args ...any) {
	e.add(parent, Detail, token.NoPos, format, args...)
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

func (e *explainer) block(parent *Note, block ir.Block) {
	for _, s := range block {
		inner := parent
		switch s := s.(type) {
		case *ir.Launch:
			if !s.Optional {
				e.launch(parent, s)
			} else if e.block(parent, s.Fallback); s.HostOnly == "" {
				e.add(parent, HostCode, s.Loop().Pos(), "runs as one launch instead when its arrays are on a GPU")
			}
			continue
		case *ir.Loop:
			if s.Scaffold && regionIn(s) != nil {
				e.region(parent, regionIn(s))
				continue
			} else if !s.Scaffold && (launchesIn(s.Body) > 0 || s.Sources[0].Library == "") {
				inner = e.hostLoop(parent, s)
			}
		case *ir.Go:
			if s.Compiled {
				e.add(parent, HostCode, s.Pos, "calls %s, which is compiled on its own because it is deferred, defers, recurses or is very large", s.Callee)
			} else if s.Callee != "" {
				e.add(parent, HostCode, s.Pos, "calls %s as plain Go, on one core%s", s.Callee, strings.TrimSuffix(": "+s.Note, ": "))
			} else if s.Note != "" {
				e.add(parent, HostCode, s.Pos, "%s", s.Note)
			}
		}
		for _, nested := range usualBlocks(s) {
			e.block(inner, *nested)
		}
	}
}

func (e *explainer) hostLoop(parent *Note, loop *ir.Loop) *Note {
	text, n := "plain loop, on the host", launchesIn(loop.Body)
	if ir.Any(func(l *ir.Loop) bool { return !l.Scaffold && launchesIn(l.Body) > 0 }, loop.Body...) {
		text += ", around these launches"
	} else if n > 0 {
		text += ", " + count(n, "launch", "launches") + " per iteration"
	}
	note := e.add(parent, HostLoop, loop.Pos(), "%s", text)
	if n > 0 && loop.Sources[0].Library == "" {
		e.detail(note, "%s", e.timeTiling(loop))
	}
	if loop.StaysOnHost != "" {
		e.detail(note, "on an accelerator it is not one launch: %s", loop.StaysOnHost)
	}
	return note
}

func (e *explainer) launch(parent *Note, launch *ir.Launch) {
	e.launches++
	k := emit.KernelOf(e.program, e.fn, launch)
	arranged := arrange.For(e.program.Builder, k)
	usual, first := arranged.Usual(e.program.Builder), k.Loop.Sources[0]
	facts := &Kernel{Launch: e.launches, Loops: len(k.Loop.Sources), Dimensions: len(launch.Axes()), Threaded: launch.Ordered == "", Code: e.code(k, arranged.Kernel)}
	details := e.vectorisation(usual, facts)
	note := e.add(parent, Launch, first.Outermost(), "launch %d: %s", e.launches, facts.summary(first.Library))
	if note.Kernel = facts; !slices.ContainsFunc(k.Loop.Sources, func(s ir.Source) bool { return s.Library == "" }) {
		// There is nothing in it that the user could change.
		return
	}
	for loops := k.Loop.Sources; len(loops) > 0; {
		text, same := e.describe(loops[0]), 1
		for same < len(loops) && e.report.Place(loops[same].Pos) == e.report.Place(loops[0].Pos) && e.describe(loops[same]) == text {
			same++
		}
		e.add(note, Loop, loops[0].Pos, "%s%s", text, map[bool]string{true: fmt.Sprintf(" (%d times)", same)}[same > 1])
		loops = loops[same:]
	}
	said, tiling := map[string]bool{"": true}, emit.TilingOf(e.program.Builder, k)
	for _, text := range slices.Concat(details, launch.Notes, e.arrangement(arranged, tiling), []string{e.remainingChecks(usual.Loop.Body)}, e.onGPU(k), e.onMembers(k, tiling)) {
		if !said[text] {
			said[text] = true
			e.detail(note, "%s", text)
		}
	}
}

// summary takes the name of the library function that the first loop belongs to, if any.
func (k *Kernel) summary(library string) string {
	text := "1 loop"
	if k.Loops > 1 {
		text = fmt.Sprint(k.Loops, " loops fused")
	} else if library != "" {
		text = "for " + library
	}
	if k.Dimensions > 1 {
		text += fmt.Sprintf(", %d-d", k.Dimensions)
	}
	text += ", " + map[string]string{"no": "not ", "partly": "partly "}[k.Vectorised] + "vectorised"
	var widths []string
	for _, set := range slices.Backward(ccode.InstructionSets) {
		widths = append(widths, fmt.Sprint(k.Lanes[set.Name], " ", set.Name))
	}
	if k.Lanes != nil {
		text += " (lanes: " + strings.Join(widths, ", ") + ")"
	}
	return text + map[bool]string{true: ", threaded", false: ", not threaded"}[k.Threaded]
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
