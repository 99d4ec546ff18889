package compiler

import "github.com/sinter-go/sinter/internal/compiler/pass"

// EmitWatched is Emit for twins that look for conflicts between iterations, in place of running them in parallel.
// It starts again from the source, so that the usual passes alone decide what is refused.
func (p *Package) EmitWatched() error {
	p.world, p.trace = p.world.Tracing(p.trace.Only)
	p.program = p.world.Lower(p.source, nil, p.report)
	if err := pass.WatchConflicts(p.program, p.report, p.world.Line); err != nil {
		return err
	}
	return p.Emit()
}
