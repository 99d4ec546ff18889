package compiler

import (
	"fmt"
	"go/types"
	"path"
	"runtime"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
)

// This file words the failures that no stage has words for.

// refuseDefect reports that the compiler failed on fn, or on the package as a whole if fn is nil.
func (p *Package) refuseDefect(fn *types.Func, defect error) {
	// The stages do not expect what has no type.
	if broken := p.world.BrokenDeclarations(p.source); len(broken) > 0 {
		for _, e := range broken {
			p.report.Refuse(diag.Refusal{Pos: e.Pos, Cause: e.Msg, Advice: "the package must compile as plain Go first"})
		}
		return
	}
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

// explainMissingTwins rewords the type errors of compiled code that calls a twin.
func (p *Package) explainMissingTwins() {
	for i, refusal := range p.report.Refusals {
		if name := p.world.MissingTwin(refusal.Cause); name != "" {
			p.report.Refusals[i].Cause = "compiled code cannot use the twin " + name + "On"
			p.report.Refusals[i].Advice = "call " + name + ", which then runs on the same device"
		}
	}
}
