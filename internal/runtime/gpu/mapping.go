package gpu

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// MappingVariable names the environment variable that forces a Mapping on the kernels that have its form.
const MappingVariable = "SINTER_MAPPING"

// A Mapping says who takes a point of a launch that has inner loops. The empty one leaves that to each launch.
type Mapping string

// The mappings.
const (
	// Threads take a point each, and so do Teams. A group that shares a block of points counts as a team.
	Threads Mapping = "threads"
	Teams   Mapping = "teams"
	// Warps and Gathered teams take a parent for each thread, and share all their children.
	Warps    Mapping = "warps"
	Gathered Mapping = "gathered"
)

func (m Mapping) check() error {
	if !slices.Contains([]Mapping{"", Threads, Teams, Warps, Gathered}, m) {
		return fmt.Errorf("%s=%s is not %s, %s, %s or %s", MappingVariable, m, Teams, Threads, Warps, Gathered)
	}
	return nil
}

// gatheredParents returns how many a group should take together, or 0. It is as many as leave enough groups to fill the device.
func (c *Call) gatheredParents(l *launch.Launch) int {
	form := &l.Kernel.GPU.Gathered
	if form.Source == "" || c.info.Processor {
		return 0
	}
	fills := func(parents int) bool {
		return c.mapping == "" && l.Points() >= float64(c.info.Units*residentGroups*parents)
	}
	switch {
	case c.mapping == Gathered || fills(form.Step):
		return form.Step
	case c.mapping == Warps || fills(leastTeam):
		return leastTeam
	}
	return 0
}

// wantsTeams weighs idle threads in a team against too few points to fill the device.
func (c *Call) wantsTeams(l *launch.Launch) bool {
	switch {
	case l.Kernel.GPU.Teams.Source == "" || c.info.Processor:
		// On a processor a group is one core whatever its size, and PoCL 3.1 gets some kernels with barriers wrong.
		return false
	case c.mapping == Teams || c.mapping == Threads:
		return c.mapping == Teams
	}
	return l.Sizes.Width >= leastTeam || l.Sizes.Width > 1 && l.Points() < float64(c.info.Units*leastTeam)
}
