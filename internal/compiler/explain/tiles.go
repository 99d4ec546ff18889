package explain

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/arrange"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// arrangement notes how a kernel is arranged for the processor's registers and caches.
func (e *explainer) arrangement(k arrange.Kernel, tiling emit.Tiling) (notes []string) {
	for _, note := range k.Notes {
		notes = append(notes, fmt.Sprintf(note.Format, e.report.Place(note.Pos)))
	}
	if tiling.Blocked {
		notes = append(notes, "it is cut into blocks where that saves traffic to the caches")
	} else if tiling.Obstacle != "" && len(k.Launch.Axes()) > 1 {
		notes = append(notes, "it is not cut into blocks for the caches: "+tiling.Obstacle)
	}
	return notes
}

// timeTiling says whether the processor can run several iterations of a host loop tile by tile.
func (e *explainer) timeTiling(loop *ir.Loop) string {
	obstacle := e.firstWait(loop.Body)
	switch {
	case e.fn.Off.Has(technique.Temporal):
		obstacle = "that is switched off"
	case ir.Any(func(s *ir.Go) bool { return s.Deferred }, e.fn.Body...):
		obstacle = "the function defers a call"
	case obstacle == "":
		return "its iterations are tiled in time when their arrays outgrow the cache, as far as host code leaves the arrays alone"
	}
	return "its iterations are not tiled in time: " + obstacle
}

// firstWait returns why every run of block must wait for the launches so far, or "".
func (e *explainer) firstWait(block ir.Block) (why string) {
	for i := 0; i < len(block) && why == ""; i++ {
		switch s := block[i].(type) {
		case *ir.Launch:
			if s.Optional {
				why = e.firstWait(s.Fallback)
			} else if t := emit.TilingOf(e.program.Builder, emit.KernelOf(e.program, e.fn, s)); t.Obstacle != "" {
				why = "the loop at " + e.report.Place(s.Loop().Pos()) + " runs on its own, because " + t.Obstacle
			}
		case *ir.Go:
			if !s.Contained || !s.Compiled && !s.Silent {
				why = "the host code at " + e.report.Place(s.Pos) + " runs in each"
			}
		case *ir.Labeled, *ir.Loop:
			why = e.firstWait(*s.Blocks()[0])
		}
	}
	return why
}
