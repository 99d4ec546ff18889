package gocode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file tells the runtime where each launch comes from, for profiles.

const placesVariable = "_sinterPlaces"

type place struct {
	fn     *ir.Func
	launch *ir.Launch
	// standsIn is set for a launch that runs only if a fused one cannot, and tiled for one that may be cut for the caches.
	standsIn, tiled bool
}

// addPlace adds that of a kernel's launch, and returns its address.
func (p *printer) addPlace(k *emit.Kernel, tiling emit.Tiling) string {
	p.places = append(p.places, place{p.fn, k.Launch, p.standingIn, tiling.Blocked || tiling.Skewed})
	return fmt.Sprintf("&%s[%d]", placesVariable, len(p.places)-1)
}

// placesDeclaration adds sites, so it comes before their table.
func (f *File) placesDeclaration() string {
	text := fmt.Sprintf("var %s = []%s{\n", placesVariable, f.rt("Place"))
	for _, p := range f.places {
		sources := p.launch.Loop().Sources
		var loops []int
		for _, source := range sources {
			if site := f.Sites.OfLine(source.Pos); !slices.Contains(loops, site) {
				loops = append(loops, site)
			}
		}
		text += fmt.Sprintf("{Func: %q, At: %d, Loops: %#v", p.fn.Name, f.Sites.OfLine(sources[0].Outermost()), loops)
		for _, flag := range []struct {
			name string
			set  bool
		}{{"StandsIn", p.standsIn}, {"Single", p.launch.Counts.Single}, {"Unfused", p.fn.Unfused && len(sources) > 1}} {
			if flag.set {
				text += ", " + flag.name + ": true"
			}
		}
		if p.tiled && p.fn.Tiles != 0 {
			text += fmt.Sprint(", Tiles: ", p.fn.Tiles)
		}
		text += "},\n"
	}
	return text + "}"
}

// count spells one of a launch's counts.
func (p *printer) count(v *ir.Value) string {
	if v == nil {
		return p.rt("Unknown")
	}
	return p.value(v)
}
