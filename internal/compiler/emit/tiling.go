package emit

import (
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// Tiling says how the processor's runtime may cut a kernel's box, when its arrays outgrow the caches.
type Tiling struct {
	// Blocked allows blocks in place of whole rows, and Skewed tiles that pass through several launches.
	Blocked, Skewed bool
	// Reach is set if either is, and Obstacle if the kernel itself rules both out.
	Reach    *Reach
	Obstacle string
}

// TilingOf analyses k.
func TilingOf(b *ir.Builder, k *Kernel) (t Tiling) {
	if k.Loop.Strands || k.Launch.Pauses {
		return Tiling{Obstacle: "the data decides how its work is shared out"}
	}
	if t.Reach, t.Obstacle = reachOf(b, k); t.Reach == nil {
		return t
	}
	t.Blocked = !k.Off.Has(technique.Blocking) && len(k.Launch.Axes()) > 1 && !k.Launch.Optional
	// A launch that stands for launches would be far slower than they are.
	t.Skewed = !k.Off.Has(technique.Temporal) && (!k.Launch.Optional || !ir.Has[*ir.Launch](k.Launch.Fallback...))
	if !t.Blocked && !t.Skewed {
		t.Reach = nil
	}
	return t
}
