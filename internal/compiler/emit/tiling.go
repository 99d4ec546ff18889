package emit

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// Tiling says how the runtime may cut a kernel's box: for the processor's caches, and for the members of a device.
type Tiling struct {
	// Reach is nil if any point may use all of each view, and NoReach then says why.
	Reach   *Reach
	NoReach string
	// Blocked allows blocks in place of whole rows, and Skewed tiles that pass through several launches.
	Blocked, Skewed bool
	// Obstacle is set if the kernel itself rules both out.
	Obstacle string
}

// TilingOf analyses k.
func TilingOf(b *ir.Builder, k *Kernel) (t Tiling) {
	t.Reach, t.NoReach = reachOf(b, k)
	switch l := k.Launch; {
	case k.Loop.Strands || l.Pauses:
		t.Obstacle = sharedByData
	case k.Words > 0:
		t.Obstacle = "it has a reduction"
	case t.Reach == nil:
		t.Obstacle = t.NoReach
	case slices.ContainsFunc(l.Views, func(v ir.View) bool { return !v.IsPlain() }):
		t.Obstacle = followsPointers
	case k.HasAtomics():
		t.Obstacle = "it has atomic updates"
	default:
		t.Blocked = !k.Off.Has(technique.Blocking) && len(l.Axes()) > 1 && !l.Optional
		t.Skewed = !k.Off.Has(technique.Temporal) && k.SuitsProcessor()
	}
	return t
}

// SuitsProcessor is false for a launch that stands for launches, which would be far slower there than they are.
func (k *Kernel) SuitsProcessor() bool {
	return !k.Launch.Direct && (!k.Launch.Optional || !ir.Has[*ir.Launch](k.Launch.Fallback...))
}

// HasAtomics reports whether the order of k's iterations may show in what it leaves in memory.
func (k *Kernel) HasAtomics() bool { return ir.Any(isAtomic, k.Loop) }

func isAtomic(s ir.Stmt) bool {
	update, _ := s.(*ir.Update)
	_, atomic := s.(*ir.Atomic)
	return atomic || update != nil && update.Atomic
}
