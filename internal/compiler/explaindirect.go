package compiler

import "github.com/sinter-go/sinter/internal/compiler/ir"

// region is for the launch of a whole host loop. The loop as it runs otherwise comes after it.
func (e *explainer) region(depth int, launch *ir.Launch) {
	at := e.report.Place(launch.Loop().Pos())
	if launch.HostOnly != "" {
		e.line(depth, "%s: on an accelerator this loop is not one launch: %s", at, launch.HostOnly)
		return
	}
	e.line(depth, "%s: on an accelerator this whole loop is one launch, with a team for each instance, unless the instances are few and large", at)
	for _, note := range launch.Notes {
		e.line(depth+1, "%s", note)
	}
}

// regionIn returns the launch of a whole host loop, if rounds is the loop that repeats that, and otherwise nil.
func regionIn(rounds *ir.Loop) *ir.Launch {
	for _, s := range rounds.Body {
		if launch, ok := s.(*ir.Launch); ok && launch.Direct {
			return launch
		}
	}
	return nil
}
