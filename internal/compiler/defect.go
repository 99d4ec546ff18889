package compiler

import (
	"fmt"
	"go/types"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
)

// This file words the failures that no stage has words for.

// refuseDefect reports that the compiler failed on fn, or on the package as a whole if fn is nil.
func (p *Package) refuseDefect(fn *types.Func, defect error) {
	refusal := diag.Refusal{
		Cause:  fmt.Sprintf("internal error in package %s: %v", p.source.PkgPath, defect),
		Advice: "this is a bug in Sinter; please report it with the source",
	}
	if fn != nil {
		refusal.Pos, refusal.Cause = fn.Pos(), fmt.Sprintf("internal error compiling %s: %v", fn.Name(), defect)
	}
	p.report.Refuse(refusal)
}

// panicPlace names the code that raised the panic which its caller is recovering from.
// That is below the earliest of the panics on the stack, because the front end recovers and panics again.
func panicPlace() (place string) {
	var pcs [4096]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs[:])])
	for wanted, more := false, true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "runtime.gopanic":
			wanted = true
		case wanted && strings.Contains(frame.Function, "/internal/compiler"):
			place, wanted = fmt.Sprintf(" (%s/%s:%d)", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line), false
		}
	}
	return place
}

// blameDeclarations reports the type errors outside functions, and whether there are any.
// The stages do not expect what has no type, so these take the place of what they then say.
func (p *Package) blameDeclarations() bool {
	broken := p.world.BrokenDeclarations(p.source)
	if len(broken) == 0 {
		return false
	}
	p.report.Refusals = slices.DeleteFunc(p.report.Refusals, func(r diag.Refusal) bool {
		return r.Pos == p.source.Syntax[0].Package || slices.ContainsFunc(broken, func(e types.Error) bool { return e.Pos == r.Pos })
	})
	for _, e := range broken {
		p.report.Refuse(diag.Refusal{Pos: e.Pos, Cause: strings.TrimSpace(e.Msg), Advice: "the package must compile as plain Go first"})
	}
	return true
}

// explainMissingTwins rewords the type errors of compiled code that calls a twin.
func (p *Package) explainMissingTwins() {
	for i, refusal := range p.report.Refusals {
		if name := p.world.MissingTwin(refusal.Cause); name != "" {
			p.report.Refusals[i].Cause = "compiled code cannot use the twin " + name + "On"
			p.report.Refusals[i].Advice = "call " + name + ", which then runs on the same device"
		}
	}
}
