package technique

import (
	"cmp"
	"fmt"
	"strings"
)

// A Choice is how one marked function is compiled. The zero value leaves all to the compiler.
type Choice struct {
	Off Set `json:"off,omitzero"`
	// Tiles, unless 0, scales the caches for which blocks and tiles are cut.
	Tiles float64 `json:"tiles,omitzero"`
	// Unfused gives each outermost loop a launch of its own.
	Unfused bool `json:"unfused,omitzero"`
}

// With returns c with the departures of d added.
func (c Choice) With(d Choice) Choice {
	return Choice{c.Off | d.Off, cmp.Or(d.Tiles, c.Tiles), c.Unfused || d.Unfused}
}

func (c Choice) String() string {
	var parts []string
	if c.Off != 0 {
		parts = append(parts, "without "+c.Off.String())
	}
	if c.Tiles != 0 {
		parts = append(parts, fmt.Sprintf("tiles of %g times the usual size", c.Tiles))
	}
	if c.Unfused {
		parts = append(parts, "a launch for each loop")
	}
	return cmp.Or(strings.Join(parts, ", "), "as usual")
}
