package explain

import "github.com/sinter-go/sinter/internal/compiler/ir"

// region is for the launch of a whole host loop. The loop as it runs otherwise comes after it.
func (e *explainer) region(parent *Note, launch *ir.Launch) {
	pos := launch.Loop().Pos()
	if launch.HostOnly != "" {
		e.add(parent, HostLoop, pos, "on an accelerator this loop is not one launch: %s", launch.HostOnly)
		return
	}
	note := e.add(parent, HostLoop, pos, "on an accelerator this whole loop is one launch, with a team for each instance, unless the instances are few and large")
	for _, text := range launch.Notes {
		e.detail(note, "%s", text)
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
